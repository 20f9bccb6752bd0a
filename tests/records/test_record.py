import json
from pathlib import Path

import pytest

from spacy_admul.errors import AdmulError
from spacy_admul.records.record import read_records, write_records

STORED = Path(__file__).parents[1] / "stored/format-1"


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet"])
def test_results_of_the_release_open_whole_and_can_be_saved_again(suffix, tmp_path):
    expected = list(map(json.loads, (STORED / "results.jsonl").read_bytes().splitlines()))
    for record in expected:
        record |= {"lang": None, "sentences": None}
        for metaphor in record["metaphors"]:
            metaphor |= {"vividness": None, "vivid": None, "domain": None}
    assert list(read_records(STORED / f"results{suffix}")) == expected
    write_records(expected, tmp_path / f"again{suffix}")
    assert list(read_records(tmp_path / f"again{suffix}")) == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"id": "1", "text": "Pri', "not valid JSON"),
        (b'{"id": "1", "text": ""}', "lacks 'n_words'"),
        (b'{"id":"","text":"","n_words":0,"n_metaphors":1,"metaphors":[1]}', "damaged"),
    ],
)
def test_a_broken_line_is_named(tmp_path, line, message):
    path = tmp_path / "results.jsonl"
    path.write_bytes((STORED / "results.jsonl").read_bytes() + b"\n" + line)
    with pytest.raises(AdmulError, match=f"line 5: .*{message}"):
        list(read_records(path))
