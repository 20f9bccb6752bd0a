import re

import pytest
import spacy
from spacy.tokens import Doc, Token

from spacy_admul.errors import AdmulError
from spacy_admul.report.notebook import show

PREFIX = "drawn_"
FIELDS = {"is_metaphor": False, "metaphor_score": 0, "metaphor_vividness": 0, "metaphor_domain": ""}


@pytest.fixture
def tagged():
    for name, default in FIELDS.items():
        Token.set_extension(PREFIX + name, default=default)
    Doc.set_extension(PREFIX + "metaphor_rate", default=None)

    def tag(words, **marks):
        doc = Doc(spacy.blank("en").vocab, words)
        doc._.set(PREFIX + "metaphor_rate", len(marks) / len(words))
        for token in doc:
            if token.text in marks:
                for name, value in zip(FIELDS, (True, 0.9, *marks[token.text]), strict=True):
                    token._.set(PREFIX + name, value)
        return doc

    yield tag
    for name in FIELDS:
        Token.remove_extension(PREFIX + name)
    Doc.remove_extension(PREFIX + "metaphor_rate")


def test_marks_are_shaded_by_vividness_and_name_their_domain(tagged):
    doc = tagged(["Rents", "soared", "in", "May"], soared=(0.8, "HEIGHT"), **{"in": (0, "")})
    drawing = show(doc, extension_prefix=PREFIX)
    assert repr(drawing) == "Rents [soared HEIGHT] [in] May "
    html = drawing._repr_html_()
    assert re.findall(r'title="(.*?)"', html) == ["score 0.90, vividness 0.80", "score 0.90"]
    vivid, faint = map(float, re.findall(r"rgba\(.*?,([.\d]+)\)", html))
    assert vivid > faint
    assert re.sub("<.*?>", "", html) == "Rents soaredHEIGHT in May "
    assert repr(show(doc[1:2], extension_prefix=PREFIX)) == "[soared HEIGHT] "


def test_markup_stays_text(tagged):
    doc = tagged(["<script>", "<img>"], **{"<img>": (0.5, "<b>")})
    html = show(doc, extension_prefix=PREFIX)._repr_html_()
    assert re.findall(r"<(\w+)", html) == ["div", "mark", "bdi"]
    assert all(f"&lt;{tag}&gt;" in html for tag in ("script", "img", "b"))


@pytest.mark.parametrize("untagged", ["Rents soared", spacy.blank("en")("Rents soared")])
def test_untagged_input_says_what_to_do(untagged):
    with pytest.raises(AdmulError, match=r"show\(nlp\(text\)\)"):
        show(untagged)
