import unicodedata
from pathlib import Path

import pytest

from spacy_admul.files.decoding import UTF8
from spacy_admul.reading.entries import Source, Text
from spacy_admul.reading.metadata import MetaTable, NamePattern


@pytest.mark.parametrize(("in_table", "on_disk"), [("NFC", "NFD"), ("NFD", "NFC")])
@pytest.mark.parametrize("name", ["talks/Dáil.txt", "talks/Dáil.txt.gz"])
def test_a_file_is_found_however_its_accents_are_stored(tmp_path, caplog, in_table, on_disk, name):
    path = tmp_path / "meta.csv"
    path.write_text(unicodedata.normalize(in_table, "file,year\nDáil,1961\n,1962\n"), "utf-8")
    name = unicodedata.normalize(on_disk, name)
    found = MetaTable(path, None, UTF8).find(Text(name, ""), Source(name, name, "text"))
    assert found == {"year": "1961"}
    assert "1 row of --meta left out for having no id" in caplog.text


@pytest.mark.parametrize(
    ("path", "member"),
    [("Fáil/1961.txt", None), ("Fáil/1961.txt.gz", None), ("Fáil.zip", "1961.md")],
)
def test_a_pattern_reads_the_unpacked_path_in_one_form(path, member):
    source = Source("", "", "text", Path(unicodedata.normalize("NFD", path)), member=member)
    assert NamePattern("{party}/{year:d}").read(source) == {"party": "Fáil", "year": "1961"}
