import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import srsly
from typer.testing import CliRunner

from spacy_admul.cli import app
from spacy_admul.corpora.docbin import write_docbin
from spacy_admul.training.project import project_folder

SETS = [
    *(f"vua/all_published_{part}" for part in ("train", "dev", "test")),
    *(f"vua/verb_published_{part}" for part in ("train", "dev", "test")),
    *("vua/shared_allpos_train", "vua/shared_allpos_test", "vua/shared_verbs_test"),
    *("mohx", "trofi", "auxiliary/lcc"),
]  # fmt: skip


@pytest.fixture(autouse=True)
def project(metaphors, senses, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(project_folder() / "configs", "configs")
    sentences = [
        replace(sentence, meta={"doc": f"text{i // 2}", "sentence": str(i)})
        for i, sentence in enumerate(metaphors * 4)
    ]
    for name in SETS:
        write_docbin(sentences, Path(f"corpus/{name}.spacy"))
    for name in ("semcor/senses", "auxiliary/senses_over_8", "auxiliary/idioms"):
        write_docbin(senses, Path(f"corpus/{name}.spacy"))


@pytest.fixture
def small_grid(encoder):
    def write(claims=(), **tables):
        settings = {
            "config": "ets.cfg",
            "epochs": 3,
            "training.batcher.size": 4,
            "training.optimizer.learn_rate": 3e-3,
            "initialize.components.admul.encoder": encoder,
            "paths.dev": "corpus/mohx.spacy",
        }
        srsly.write_yaml(
            "configs/experiments.yml", settings | {"tables": tables, "claims": list(claims)}
        )

    return write


@pytest.fixture
def experiment():
    def run(*arguments):
        return CliRunner().invoke(app, ["experiment", *arguments], catch_exceptions=False).stdout

    return run


@pytest.fixture
def records():
    return lambda: list(json.loads(Path("docs/results/cpu.json").read_text("utf-8")).values())
