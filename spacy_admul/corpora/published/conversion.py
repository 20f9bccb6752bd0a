"""The fetched corpora as DocBins under one folder."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, islice
from pathlib import Path

from spacy_admul.corpora.docbin import read_docbin, write_docbin
from spacy_admul.corpora.published import languages, vividness
from spacy_admul.corpora.published.auxiliary import mark_idioms, read_lcc
from spacy_admul.corpora.published.held_out import evaluation_text
from spacy_admul.corpora.published.semcor import read_semcor
from spacy_admul.corpora.published.unlabelled import read_gathered
from spacy_admul.corpora.published.verb_sets import read_verb_set
from spacy_admul.corpora.published.vua import read_vua
from spacy_admul.doc.gold import Sentence


def count(sentences: Iterable[Sentence]) -> dict[str, int]:
    labels = [[label for label in s.labels if label is not None] for s in sentences]
    return {
        "sentences": len(labels),
        "labelled": sum(map(len, labels)),
        "positive": sum(map(sum, labels)),
    }


def convert_corpora(assets: Path, corpus: Path, limit: int | None) -> dict[str, dict[str, int]]:
    """Write every set, with at most `limit` sentences each, and return their counts."""
    sets: dict[str, Iterable[Sentence]] = {
        f"vua/{name}": sentences for name, sentences in read_vua(assets / "vua").items()
    }
    sets["mohx"] = read_verb_set(assets / "mohx" / "MOH-X_formatted_svo_cleaned.csv")
    sets["trofi"] = read_verb_set(assets / "trofi" / "TroFi_formatted_all3737.csv")
    sets["semcor/senses"] = _senses(assets / "nltk_data", corpus)
    return _write(sets, corpus, limit)


def convert_vividness(
    assets: Path, labels: Path, corpus: Path, limit: int | None
) -> dict[str, dict[str, int]]:
    """What the shipped weights learn from and are scored on, besides `convert_corpora`'s sets."""
    meta4xnli = _meta4xnli(assets, "en")
    vua_train, vua_dev = (
        read_docbin(corpus / "vua" / f"{name}.spacy") for name in ("train", "dev")
    )
    # Once the recipe is chosen, a third of dev is enough to set a threshold.
    released = [sentence for i, sentence in enumerate(vua_dev) if i % 3]
    sets = {
        "vivid/train/meta4xnli": vividness.vivid_as_metaphors(meta4xnli["train"]),
        "vivid/train/matched": vividness.read_matched(labels / "matched"),
        "vivid/vua_train": vividness.vivid_by_novelty(vua_train),
        "vivid/train/vua_more": vividness.vivid_by_novelty(released),
        "vivid/dev/vua": vua_dev[::3],
        "vivid/dev/meta4xnli": meta4xnli["dev"],
        "vivid/meta4xnli_test": meta4xnli["test"],
        "vivid/nominal": vividness.read_nominal(assets / "nominal"),
        "vivid/lcc_domains": vividness.read_lcc_domains(
            assets / "lcc_domains" / "dev.csv", assets / "lcc", labels / "lcc-concepts.csv"
        ),
    }
    return _write(sets, corpus, limit)


def convert_languages(
    assets: Path, labels: Path, corpus: Path, limit: int | None
) -> dict[str, dict[str, int]]:
    """What `multilingual` learns from and is scored on, besides the English sets."""
    meta4xnli = _meta4xnli(assets, "es")
    cometa = vividness.read_noticed(assets / "cometa" / "cometa_train.tsv", "es")
    written = partial(languages.read_model_labelled, labels / "languages")
    sets = {
        "languages/meta4xnli": vividness.mostly_marked(meta4xnli["train"]),
        "languages/cometa": vividness.mostly_marked(cometa),
        "languages/written": chain(written("matched"), written("running")),
        "languages/check": written("check"),
        "languages/meta4xnli_dev": meta4xnli["dev"],
        "languages/meta4xnli_test": meta4xnli["test"],
        "languages/komet_test": languages.read_komet(assets / "komet/komet_test_sentences.json"),
    }
    return _write(sets, corpus, limit)


def convert_auxiliary(
    assets: Path, corpus: Path, text: Path, limit: int | None
) -> dict[str, dict[str, int]]:
    """The sets that only the papers' experiments use. `text` is what `gather` wrote."""
    sets = {
        "auxiliary/senses_over_8": _senses(assets / "nltk_data", corpus, more_senses_than=8),
        "auxiliary/lcc": read_lcc(assets / "lcc" / "train.csv"),
        "auxiliary/idioms": mark_idioms(
            (words for _, words in read_gathered(text)), assets / "slide" / "slide.tsv"
        ),
    }
    return _write(sets, corpus, limit)


def _write(
    sets: Mapping[str, Iterable[Sentence]], corpus: Path, limit: int | None
) -> dict[str, dict[str, int]]:
    counts = {}
    for name, sentences in sets.items():
        kept = list(islice(sentences, limit))
        write_docbin(kept, corpus / f"{name}.spacy")
        counts[name] = count(kept)
    return counts


def _meta4xnli(assets: Path, lang: str) -> dict[str, list[Sentence]]:
    return {
        split: vividness.read_noticed(assets / "meta4xnli" / lang / f"meta4xnli_{split}.tsv", lang)
        for split in ("train", "dev", "test")
    }


def _senses(nltk_folder: Path, corpus: Path, more_senses_than: int = 3) -> Iterator[Sentence]:
    # A generator, so that the evaluation sets are written by the time it starts.
    held_out = evaluation_text(nltk_folder, corpus)
    for sentence in read_semcor(nltk_folder, more_senses_than):
        labelled = any(label is not None for label in sentence.labels)
        if labelled and not held_out.overlaps(sentence.words):
            yield sentence
