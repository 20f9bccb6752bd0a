import subprocess
import sys

import pytest
import spacy

import spacy_admul
from spacy_admul.errors import AdmulError

TEXT = "Prices soared. Birds soar."


def test_importing_the_package_loads_nothing():
    code = "import sys, spacy_admul; assert not {'spacy', 'numpy', 'polars'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_texts_pairs_and_docs_give_the_same_lines(nlp):
    untagged = spacy.blank("en")(TEXT)
    items = [TEXT, (TEXT, {"id": "b", "year": 1961}), nlp(TEXT), untagged]
    rows = spacy_admul.concordance(iter(items), all_uses="soar", about={"money": ["price*"]})
    assert [(row["id"], row["year"]) for row in rows] == [
        *[("1", None), ("b", 1961), ("3", None), ("4", None)]
    ]
    assert {(row["left_context"], row["word"], row["marked"]) for row in rows} == {
        ("Prices", "soared", True)
    }
    assert untagged._.metaphor_rate is None
    assert "soared" in spacy_admul.show(items[2]).html


def test_a_tagged_doc_keeps_its_marks(nlp):
    doc = nlp(TEXT)
    doc.spans["metaphors"] = [doc[0:1]]
    assert [row["word"] for row in spacy_admul.concordance(doc)] == ["Prices"]
    with pytest.raises(AdmulError, match="tagged already"):
        spacy_admul.concordance(doc, threshold=0.9)


def test_a_detector_with_a_prefix_is_read_under_it(nlp):
    settings = {"extension_prefix": "own_", "spans_key": "own"}
    prefixed = spacy.blank("en")
    prefixed.add_pipe("admul", config=settings)
    doc = prefixed(nlp(TEXT))
    doc[1]._.own_metaphor_score = 0.75
    (expected,) = spacy_admul.concordance(TEXT, about={"a": "prices"})
    rows = spacy_admul.concordance([TEXT, doc], about={"a": "prices"}, **settings)
    assert expected["score"] != 0.75 and expected["metaphor_domain"] == "HEIGHT"
    assert rows == [expected, expected | {"id": "2", "score": 0.75}]


def test_a_missing_value_is_refused():
    with pytest.raises(AdmulError, match="Item 2 is a float"):
        spacy_admul.concordance([TEXT, float("nan")])
