"""What a run says of its inputs."""

import json
import zipfile
from pathlib import Path

import pytest

from spacy_admul.jobs import provenance

TESTS = Path(__file__).parents[1]


def test_one_account_ends_the_run(predict, write):
    write("data/a.txt", "A flood\n\n" + "Prices soared\n" * 200 + "\n?\n")
    write("data/b.jpg", "")
    predict("data", "--lines", "-o", "out.jsonl")
    found, *account = predict.messages.splitlines()
    assert found == "Found 201 metaphors in 402 words of 202 texts."
    assert account == [
        "1 .jpg file left out as this type can't be read (data/b.jpg).",
        "2 blank lines passed over (data/a.txt).",
        "1 text had no words (a.txt:204).",
    ]
    assert json.loads(Path("out.jsonl.run.json").read_text())["account"] == account


def test_each_line_is_a_text(predict):
    assert len(predict(TESTS / "reading/cases/headlines.txt", "--lines")) == 6


def test_a_zip_is_hashed_once(predict, monkeypatch):
    with zipfile.ZipFile("a.zip", "w") as archive:
        for name in "abc":
            archive.writestr(f"{name}.txt", "A flood.")
    hashed = []
    monkeypatch.setattr(provenance, "file_digest", hashed.append)
    predict("a.zip", "-o", "out.jsonl")
    assert hashed == [Path("a.zip")]


@pytest.mark.parametrize("name", ["out.jsonl", "out.parquet", "out.csv", "old.jsonl"])
def test_results_are_for_analyse(predict, write, name):
    if name == "old.jsonl":
        record = {"id": "1", "text": "Hi", "n_words": 1, "n_metaphors": 0, "metaphors": []}
        write(name, json.dumps(record | {"meta": {}}))
    else:
        predict("--text", "A flood.", "-o", name)
    assert "spacy-admul analyse" in predict.error(name)
    assert len(predict(name, "--text-column", "word" if name == "out.csv" else "text")) == 1


def test_wildcards_are_expanded_in_inputs_only(predict, write):
    for name in ("war [1]/b.txt", "war [1]/a.txt", "war [1]/~$a.txt", "warm.md"):
        write(name, "A war.")
    records = predict("war [1]/*.txt", "--text", "war*", "--match", "war*")
    assert [(r["id"], r["text"]) for r in records][::2] == [("text", "war*"), ("b.txt", "A war.")]
    assert "no file or folder *.pdf" in predict.error("*.pdf")
