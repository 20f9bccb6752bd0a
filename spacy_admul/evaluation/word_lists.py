"""What is measured on `admul_idioms` and `admul_spelling`.

Both were tuned on the even half of their corpus, so the odd half is the one to report.
"""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language

from spacy_admul.corpora.docbin import read_docbin
from spacy_admul.corpora.published.idioms_and_typos import Misspelling, read_epie, read_misspellings
from spacy_admul.doc.gold import Sentence
from spacy_admul.doc.scoring import collect_outcomes
from spacy_admul.doc.words import word_mask
from spacy_admul.evaluation.running import as_doc, as_examples, outcomes_on, tag
from spacy_admul.evaluation.suite import TEST_SETS
from spacy_admul.pipeline.idioms import IdiomFinder
from spacy_admul.pipeline.spelling import correct_spelling
from spacy_admul.reading.idiom_list import read_lexicon

ERROR_RATES = (0.02, 0.05)
# EPIE and SLIDE write placeholders differently, and differ on articles and a leading "be".
_NOT_THE_IDIOM = re.compile(
    r"\[.*?\]|\(.*?\)|\b(?:some(?:one|body|thing)|one(?:self)?|your(?:self)?|his|an?|the|be)\b('s)?"
)


def measure_idioms(nlp: Language, assets: Path) -> dict[str, Any]:
    """The share of EPIE's occurrences that a match of the same idiom overlaps."""
    slide = assets / "slide" / "slide.tsv"
    listed = set(map(_core, read_lexicon(slide)))
    finder = IdiomFinder(str(slide), "idioms")
    occurrences = read_epie(assets)
    found: dict[int, list[bool]] = defaultdict(list)
    for row, (idiom, words, inside) in enumerate(occurrences):
        if _core(idiom) in listed:
            doc = finder(as_doc(nlp, words))
            same = [span for span in doc.spans["idioms"] if _core(span.id_) == _core(idiom)]
            found[row % 2].append(any(span.start <= i < span.end for span in same for i in inside))
    return {"occurrences": len(occurrences)} | {
        half: {"listed": len(found[parity]), "recall": float(np.mean(found[parity]))}
        for parity, half in enumerate(("tuned", "held_out"))
    }


def _core(idiom: str) -> str:
    return " ".join(_NOT_THE_IDIOM.sub(" ", idiom.lower().replace("-", " ")).split())


def measure_spelling(nlp: Language, assets: Path, corpus: Path) -> dict[str, Any]:
    """Errors fixed, correct words changed, and the detector's F1 on text with errors put in."""
    held_out = [error for error in read_misspellings(assets) if error.essay % 2]
    alone = [correct_spelling(as_doc(nlp, [error.typed]))[0]._.corrected for error in held_out]
    fixed = [
        ours.lower() == error.meant.lower() for ours, error in zip(alone, held_out, strict=True)
    ]
    clean = read_docbin(corpus / f"{TEST_SETS['VUA All']}.spacy")
    docs = [correct_spelling(as_doc(nlp, sentence.words)) for sentence in clean]
    n_changed = sum(token._.corrected != token.text for doc in docs for token in doc)
    return {
        "errors": len(held_out),
        "fixed_alone": float(np.mean(fixed)),
        "correct_words_changed": n_changed / sum(int(word_mask(doc).sum()) for doc in docs),
        "by_error_rate": {
            str(rate): _score_misspelt(nlp, clean, misspell(clean, held_out, rate))
            for rate in (0, *ERROR_RATES)
        },
    }


def misspell(
    sentences: Sequence[Sentence], errors: Sequence[Misspelling], rate: float
) -> list[Sentence]:
    """Replace that share of the words with real misspellings of them, common ones more often."""
    typings = defaultdict(list)
    for error in errors:
        typings[error.meant.lower()].append(error.typed.lower())
    copies = [replace(sentence, words=list(sentence.words)) for sentence in sentences]
    words = [(s.words, i) for s in copies for i, word in enumerate(s.words) if word[0].isalnum()]
    places = defaultdict(list)
    for sentence, i in words:
        if sentence[i] in typings:
            places[sentence[i]].append((sentence, i))
    rng = random.Random(0)
    # Each error is as likely as it was among learners, while its word has occurrences left.
    queue = [
        (rng.expovariate(len(typings[word]) / len(found)), word, place)
        for word, found in places.items()
        for place in found
    ]
    for _, word, (sentence, i) in sorted(queue, key=lambda item: item[0])[
        : round(rate * len(words))
    ]:
        sentence[i] = rng.choice(typings[word])
    return copies


def _score_misspelt(
    nlp: Language, clean: Sequence[Sentence], misspelt: Sequence[Sentence]
) -> dict[str, float | None]:
    examples = as_examples(nlp, misspelt)
    docs = [correct_spelling(example.predicted) for example in examples]
    tag(nlp, docs)
    fixed = [
        token._.corrected == meant
        for doc, sentence in zip(docs, clean, strict=True)
        for token, meant in zip(doc, sentence.words, strict=True)
        if token.text != meant
    ]
    return {
        "errors": len(fixed),
        "fixed": float(np.mean(fixed)) if fixed else None,
        "f1_as_typed": outcomes_on(nlp, misspelt).metrics()["f1"],
        "f1_corrected": collect_outcomes(examples).metrics()["f1"],
    }
