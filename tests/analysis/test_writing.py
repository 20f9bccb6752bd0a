import polars as pl
import pytest

from spacy_admul.analysis.table_files import write_parts
from spacy_admul.tables.writing import write_table

CELLS = ["=1+1", " @x", "'=a", "-5", "-5 below", "\tx", "a\rb", 'a "b",\nc', "é😀", "", None]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_frames_are_written_as_any_table_is(tmp_path, suffix):
    frame = pl.DataFrame({"=text": CELLS, "*": pl.Series(CELLS, dtype=pl.Categorical)})
    frame = frame.with_columns(n=-1.5, flag=True, words=["a", "b"])
    write_parts(tmp_path / f"fast{suffix}", [frame[:3], frame[3:]])
    rows = [[cell, cell, -1.5, 1, "a; b"] for cell in CELLS]
    write_table(tmp_path / f"plain{suffix}", frame.columns, rows)
    assert (tmp_path / f"fast{suffix}").read_bytes() == (tmp_path / f"plain{suffix}").read_bytes()
