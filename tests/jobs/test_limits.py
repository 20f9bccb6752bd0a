"""Inputs past the real limits, given to the real command under a cap on memory and CPU time."""

import gzip
import subprocess
import sys
import zipfile

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")

# The cap is set once the libraries are loaded, since their size differs between builds.
CAPPED = """
import re, resource, sys
import openpyxl, spacy_admul.jobs.run, spacy_admul.pipeline.detector
from spacy_admul.cli import main
kilobytes = int(re.search(r"VmData:\\s*(\\d+)", open("/proc/self/status").read())[1])
resource.setrlimit(resource.RLIMIT_DATA, (1000 * kilobytes + 900_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (90, 90))
for name in sys.argv[1:]:
    sys.argv = ["spacy-admul", "predict", name, "-o", "out.jsonl", "--device", "cpu"]
    try:
        main()
    except SystemExit as stop:
        print(stop.code)
"""


def endless_line(path, start):
    with path.open("wb") as file:
        file.write(start)
        file.truncate(1_000_000_000)


def packed(path, megabytes):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("content.xml", "w") as entry,
    ):
        for _ in range(megabytes):
            entry.write(b" " * 1_000_000)


def test_what_is_past_a_limit_is_refused(tmp_path):
    for name, start in {"a.txt": b"", "a.csv": b'text\n"', "a.jsonl": b'{"text": "'}.items():
        endless_line(tmp_path / name, start)
    (tmp_path / "deep.jsonl").write_text("[" * 10_000_000)
    packed(tmp_path / "a.docx", 201)
    packed(tmp_path / "a.xlsx", 1001)
    packed(tmp_path / "a.zip", 100)
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress((b" " * 999 + b"\n") * 10_000) * 400)
    endless_line(tmp_path / "a.xml", b"<a>")
    (tmp_path / "deep.xml").write_text("<a>" * 1_000_000)
    (tmp_path / "many.xml").write_text("<a>" + "<b/>" * 6_000_000)
    (tmp_path / "entities.xml").write_text(
        f'<!DOCTYPE a [<!ENTITY a "{"a" * 200}">]><a>{"&a;" * 5_000_000}</a>'
    )
    causes = dict.fromkeys(["a.txt", "a.csv", "a.jsonl"], "limit of 20,000,000 characters") | {
        "deep.jsonl": "nested deeper",
        "a.zip": "100 times its size",
        "a.jsonl.gz": "100 times its size",
        "a.xml": "limit of 100,000,000 bytes",
        "deep.xml": "nested deeper",
        "many.xml": "limit of 5,000,000 elements",
        "entities.xml": "its entities add more",
        "a.docx": "the limit is 200,000,000",
        "a.xlsx": "the limit is 1,000,000,000",
    }
    command = [sys.executable, "-c", CAPPED, *causes]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout.split() == ["1"] * len(causes), result.stderr
    errors = [line for line in result.stderr.splitlines() if line.startswith("Error: ")]
    for error, (name, cause) in zip(errors, causes.items(), strict=True):
        assert name in error and cause in error
    assert not (tmp_path / "out.jsonl").exists()
