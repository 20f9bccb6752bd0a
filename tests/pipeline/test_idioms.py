import pickle

import pytest
import spacy

from spacy_admul.errors import AdmulError
from spacy_admul.reading.idiom_list import read_lexicon

IDIOMS = ["keep an eye on", "make up one's mind", "easy come, easy go", "butter up", "well-off"]


def finder(lexicon):
    nlp = spacy.blank("en")
    nlp.add_pipe("admul_idioms", config={"lexicon": str(lexicon)})
    return nlp


def found(doc):
    return [(span.text, span.id_) for span in doc.spans["idioms"]]


@pytest.fixture
def lexicon(tmp_path):
    path = tmp_path / "idioms.txt"
    path.write_text("\n".join(IDIOMS))
    return path


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She kept a close eye on it.", [("kept a close eye on", "keep an eye on")]),
        ("They MADE UP THEIR MINDS.", [("MADE UP THEIR MINDS", "make up one's mind")]),
        ("He is buttering her up.", [("buttering her up", "butter up")]),
        ("A well off man, a well-off son", [("well off", "well-off"), ("well-off", "well-off")]),
        ("Easy come easy go!", [("Easy come easy go", "easy come, easy go")]),
        ("Keep an\neye on it.", [("Keep an\neye on", "keep an eye on")]),
        ("What we keep\n\nAn eye on sale", []),
        ("They keep bees. An eye on the hive helps.", []),
        ("", []),
        (" \n", []),
    ],
)
def test_forms(lexicon, text, expected):
    assert found(finder(lexicon)(text)) == expected


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + "\r\n\r\n".join(IDIOMS),
        "Idiom\tURL\n" + "".join(f"{idiom}\tx\n" for idiom in IDIOMS),
        "Idioms\n\nn; IDIOM \n" + "".join(f"1;{idiom}\n;\n" for idiom in IDIOMS),
        "n,idiom\n" + "".join(f'1,"{idiom}"\n' for idiom in IDIOMS),
        "idiom\n" + "\n".join(IDIOMS),
        "".join(f"{idiom}\tpositive\n" for idiom in IDIOMS),
    ],
)
def test_lexicons_as_people_save_them(tmp_path, content):
    path = tmp_path / "list.csv"
    path.write_bytes(content.encode())
    assert read_lexicon(path) == IDIOMS


@pytest.mark.parametrize(
    ("content", "message"), [(None, "Can't read"), (b"\n", "no idioms"), (b"caf\xe9", "line 1")]
)
def test_bad_lexicons(tmp_path, content, message):
    path = tmp_path / "list.txt"
    if content:
        path.write_bytes(content)
    with pytest.raises(AdmulError, match=message):
        finder(path)("A text.")


def test_a_saved_pipeline_keeps_its_lexicon(lexicon, tmp_path):
    nlp = finder(lexicon)
    nlp.to_disk(tmp_path / "saved")
    pickled, as_bytes = pickle.dumps(nlp), nlp.to_bytes()
    lexicon.unlink()
    copies = spacy.load(tmp_path / "saved"), pickle.loads(pickled), finder("").from_bytes(as_bytes)
    for copy in copies:
        assert found(copy("Keep an eye on it.")) == [("Keep an eye on", "keep an eye on")]


def test_the_default_lexicon(assets, tmp_path, monkeypatch):
    from huggingface_hub import constants

    from spacy_admul.cli.fetch import idioms

    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("ADMUL_ASSETS")
    nlp = spacy.blank("en")
    nlp.add_pipe("admul_idioms")
    with pytest.raises(AdmulError, match="fetch idioms"):
        nlp("A text.")
    monkeypatch.setenv("ADMUL_ASSETS", str(assets))
    idioms()
    monkeypatch.delenv("ADMUL_ASSETS")
    assert found(nlp("He spilled the beans.")) == [("spilled the beans", "spill the beans")]


def test_spans_follow_merged_tokens(tmp_path):
    (tmp_path / "idioms.txt").write_text("spill the beans\n", "utf-8")
    nlp = spacy.blank("en")
    nlp.add_pipe("admul_idioms", config={"lexicon": str(tmp_path / "idioms.txt")})
    doc = nlp("The old man spilled the beans at last.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:3])
        retokenizer.merge(doc[4:6])
    assert [(s.text, s.id_) for s in doc.spans["idioms"]] == [
        ("spilled the beans", "spill the beans")
    ]
