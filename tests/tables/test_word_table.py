import pytest

from spacy_admul.errors import AdmulError
from spacy_admul.tables.word_table import read_word_labels


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "domains.csv").write_text(content, "utf-8")
        return read_word_labels(tmp_path / "domains.csv")

    return read


def test_the_lemma_goes_before_the_form_and_a_class_before_any(read):
    table = read("word,domain,pos\nfell,HARM,\nfall,HEIGHT,\nfall,WEATHER,NOUN\nfall,height,\n")
    assert table.get("fell", "fall", "VERB") == ["HEIGHT"]
    assert table.get("Falls", "fall", "NOUN") == ["WEATHER"]
    assert table.get("Fell", "unknown", "ADJ") == ["HARM"]
    assert table.get("rose", "rise", "VERB") == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,domain\nsoar,HEIGHT\nflood,\n", "row 3: the domain is missing"),
        ("word,domain\nsoar,HEIGHT\n,WATER\n", "row 3: the word is missing"),
        ("word,domain\nsoar,HEIGHT\nSoar,ANIMAL\n", "row 3: 'Soar' is ANIMAL here, and HEIGHT"),
        ("word,domain\ngive up,OBJECT\n", "row 2: 'give up' isn't one word"),
        ("word,domain,pos\nsoar,HEIGHT,VB2\n", "row 2: pos is one of .* not 'VB2'"),
        ("word,field\nsoar,HEIGHT\n", "no domain column"),
        ("word,domain\n", "no words"),
    ],
)
def test_a_bad_table_is_refused_with_its_row(read, content, message):
    with pytest.raises(AdmulError, match=message):
        read(content)
