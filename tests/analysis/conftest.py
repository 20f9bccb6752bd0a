import importlib
import re
from pathlib import Path

import polars as pl
import pytest

from spacy_admul.analysis.question import Options
from spacy_admul.analysis.study import Study

DOMAINS = {"attack": "WAR", "fight": "WAR", "soar": "HEIGHT", "flood": "WATER", "in": ""}


def parse(marked):
    """In the text, *this* is a vivid metaphor, and _this_ one that isn't vivid."""
    text = re.sub(r"[*_]", "", marked)
    sentences = [
        [*found.span(), len(re.findall(r"\w+", found[0]))]
        for found in re.finditer(r"\S[^.]*\.?", text)
    ]
    metaphors = []
    for n, found in enumerate(re.finditer(r"([*_])(\w+)\1", marked)):
        start, word, vivid = found.start() - 2 * n, found[2], found[1] == "*"
        lemma = re.sub("(ed|s)$", "", word.lower())
        metaphors.append(
            {
                "start": start,
                "end": start + len(word),
                "text": word,
                "lemma": lemma,
                "pos": "ADP" if lemma == "in" else "VERB",
                "score": 0.9,
                "novelty": 0.25,
                "sentence": next(s[:2] for s in sentences if s[0] <= start < s[1]),
                "vividness": 0.8 if vivid else 0.1,
                "vivid": vivid,
                "domain": DOMAINS.get(lemma, "OTHER"),
            }
        )
    return text, metaphors, sentences


@pytest.fixture(scope="session")
def record(record_maker):
    return record_maker(parse)


@pytest.fixture(scope="session")
def simulation():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parent)
        yield importlib.import_module("simulation")


@pytest.fixture(scope="session")
def study():
    return lambda records, **options: Study(records, Options(**options))


@pytest.fixture(scope="session")
def lines():
    """Some columns of a study's concordance."""
    return lambda study, *columns: pl.concat(study.concordance()).select(columns).rows()
