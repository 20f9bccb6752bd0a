"""Made-up studies in which the truth is known. Run this file for the figures in the manual."""

import logging
import sys
from dataclasses import replace

import numpy as np
import polars as pl

from spacy_admul.analysis.comparison import KINDS, compare_groups, compare_topics
from spacy_admul.analysis.corpus import Corpus
from spacy_admul.analysis.summary import rates

# Per word, from 10 per 1,000 down to 0.5. Each domain has 30 lemmas, which follow Zipf's law.
RATES = np.geomspace(0.01, 0.0005, 12)
LEMMA_SHARES = 1 / np.arange(1, 31) / (1 / np.arange(1, 31)).sum()
PLANTED = 2


def corpus_of(generator, n_texts, *, effects=1.0, sentences_a_text=50):
    """Lengths are log-normal (σ = 0.8). Each text's rate of each domain is multiplied by its row of
    `effects`, and by a gamma variable of shape 4, which makes it bursty. Three marks in ten use
    the text's favourite lemma of their domain."""
    n_sentences = np.ceil(sentences_a_text * generator.lognormal(0, 0.8, n_texts)).astype(int)
    doc = np.repeat(np.arange(n_texts), n_sentences)
    words = generator.integers(5, 36, len(doc))
    own_rates = RATES * effects * generator.gamma(4, 1 / 4, (n_texts, len(RATES)))
    counts = generator.poisson(own_rates[doc] * words[:, None])
    sentence, domain = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), len(RATES))
    lemma = generator.choice(len(LEMMA_SHARES), len(domain), p=LEMMA_SHARES)
    favourite = generator.choice(len(LEMMA_SHARES), own_rates.shape, p=LEMMA_SHARES)
    is_favourite = generator.random(len(lemma)) < 0.3
    lemma = 100 * domain + np.where(is_favourite, favourite[doc[sentence], domain], lemma)
    start = np.arange(len(doc)) - (np.cumsum(n_sentences) - n_sentences)[doc]
    marks = pl.DataFrame(
        {"doc": doc[sentence], "start": start[sentence], "domain": domain, "lemma": lemma}
    ).with_columns(
        pl.col("domain", "lemma").cast(pl.String).cast(pl.Categorical),
        word=pl.lit(""),
        **dict.fromkeys(["end", "sentence_start", "sentence_end"], "start"),
        **dict.fromkeys(["vividness", "novelty", "score"], 1.0),
    )
    texts = pl.DataFrame(
        {"n_words": np.bincount(doc, words).astype(int), "id": "", "text": "", "lang": "en"}
    )
    sentences = pl.DataFrame({"doc": doc, "start": start, "end": start + 1, "n_words": words})
    return Corpus(texts, {}, {}, marks, [], sentences)


def named(numbers):
    return pl.Series(numbers).cast(pl.String)


def speaker_effects(generator, speakers):
    return generator.gamma(4, 1 / 4, (speakers.max() + 1, len(RATES)))[speakers]


def two_groups(generator, *, n_texts=60, share=0.5, effects=1.0, **settings):
    group = (np.arange(n_texts) < share * n_texts).astype(int)
    effects = np.where(group[:, None], effects, 1)
    corpus = corpus_of(generator, n_texts, effects=effects, **settings)
    return compare_groups(corpus, np.arange(n_texts), named(group), [])


def unequal_groups(generator):
    return two_groups(generator, share=0.1)


def unequal_lengths(generator):
    """One group's texts are four times as long, so the two aren't interchangeable."""
    return two_groups(generator, sentences_a_text=np.repeat([100, 25], 30))


def four_groups(generator):
    return compare_groups(corpus_of(generator, 60), np.arange(60), named(np.arange(60) % 4), [])


def many_short_texts(generator):
    return two_groups(generator, n_texts=3000, share=0.3, sentences_a_text=1)


def speakers_in_one_group(generator, *, with_unit=True):
    speakers = generator.integers(20, size=120)
    effects = speaker_effects(generator, speakers)
    corpus = corpus_of(generator, 120, effects=effects, sentences_a_text=25)
    units = speakers if with_unit else np.arange(120)
    return compare_groups(corpus, units, named(speakers % 2), [])


def speakers_without_unit(generator):
    return speakers_in_one_group(generator, with_unit=False)


def speakers_in_both_groups(generator):
    speakers = generator.integers(30, size=120)
    effects = speaker_effects(generator, speakers)
    corpus = corpus_of(generator, 120, effects=effects, sentences_a_text=25)
    return compare_groups(corpus, speakers, named(generator.integers(2, size=120)), [])


def confounded_strata(generator):
    """The second stratum has twice the metaphors, and most of one group."""
    stratum = np.arange(60) % 2
    group = (generator.random(60) < 0.2 + 0.6 * stratum).astype(int)
    corpus = corpus_of(generator, 60, effects=1 + stratum[:, None])
    return compare_groups(corpus, np.arange(60), named(group), [named(stratum)])


def small_topic(generator):
    """About one sentence in twenty, and more often a long one."""
    corpus = corpus_of(generator, 60)
    chosen = (
        generator.random(corpus.sentences.height) < corpus.sentences["n_words"].to_numpy() / 400
    )
    return compare_topics(replace(corpus, topics={"topic": chosen}), np.arange(60))


def false_alarms(study, n_studies):
    """For each kind, the share of studies with any q under 0.05."""
    alarms = np.zeros(len(KINDS))
    for seed in range(n_studies):
        found = study(np.random.default_rng(seed)).filter(pl.col("q") < 0.05)["kind"]
        alarms += [kind in found for kind in KINDS]
    return alarms / n_studies


def planted_doubling(n_studies, n_texts=60):
    """The shares of studies in which it has q under 0.05, is ranked first, and has its true log
    ratio in its interval."""
    outcomes = []
    effects = 1 + (np.arange(len(RATES)) == PLANTED)
    for seed in range(n_studies):
        table = two_groups(np.random.default_rng(seed), n_texts=n_texts, effects=effects)
        domains = table.filter(kind="domain", group="1")
        row = domains.row(by_predicate=pl.col("item") == str(PLANTED), named=True)
        is_first = domains["item"][0] == str(PLANTED)
        outcomes.append([row["q"] < 0.05, is_first, row["ci_low"] <= 1 <= row["ci_high"]])
    return np.mean(outcomes, axis=0)


def rate_coverage(n_groups):
    """For all marks, and then each domain from the commonest: the share of groups of 30 texts whose
    interval has the true rate."""
    corpus = corpus_of(np.random.default_rng(0), 30 * n_groups)
    texts = np.arange(30 * n_groups)
    table = rates(corpus, texts, {"group": named(texts // 30)}, by_domain=True)
    truths = {"": RATES.sum()} | {str(n): rate for n, rate in enumerate(RATES)}
    rows = ((table.filter(metaphor_domain=name), 1000 * rate) for name, rate in truths.items())
    return np.array([((t["ci_low"] <= rate) & (t["ci_high"] >= rate)).mean() for t, rate in rows])


NULL_STUDIES = [
    *(
        two_groups,
        unequal_groups,
        unequal_lengths,
        four_groups,
        many_short_texts,
        confounded_strata,
    ),
    *(speakers_in_one_group, speakers_in_both_groups, small_topic),
]

if __name__ == "__main__":
    logging.disable()
    n = int(sys.argv[1])
    for study in [*NULL_STUDIES, speakers_without_unit]:
        print(study.__name__, 100 * false_alarms(study, n), flush=True)
    print("planted_doubling", 100 * planted_doubling(3 * n))
    print("planted_doubling, 150 texts", 100 * planted_doubling(n, 150))
    print("rate_coverage", 100 * rate_coverage(5 * n))
