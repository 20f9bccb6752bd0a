import functools
import importlib
import json
import signal
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_admul.cli import app
from spacy_admul.errors import AdmulError
from spacy_admul.jobs import tagging


@pytest.fixture(scope="session")
def detector():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parent)
        yield importlib.import_module("word_list_detector")


@pytest.fixture(scope="session")
def cached_pipeline(detector):
    load = functools.cache(lambda settings: detector.load_pipeline(dict(settings)))
    return lambda settings: load(tuple(settings.items()))


class Predict:
    """Runs the command in this process, in the test's own folder."""

    def invoke(self, *arguments, stdin=None):
        return CliRunner().invoke(app, ["predict", *map(str, arguments)], input=stdin)

    def __call__(self, *arguments, stdin=None):
        """The records that it printed. Its messages are kept in `messages`."""
        result = self.invoke(*arguments, stdin=stdin)
        if result.exception:
            raise result.exception
        self.messages = result.stderr
        return [json.loads(line) for line in result.stdout.splitlines()]

    def error(self, *arguments, stdin=None):
        with pytest.raises(AdmulError) as caught:
            self(*arguments, stdin=stdin)
        return str(caught.value)


@pytest.fixture
def predict(detector, cached_pipeline, monkeypatch, tmp_path):
    monkeypatch.setattr(tagging, "load_pipeline", cached_pipeline)
    monkeypatch.setattr(tagging, "BATCH_CHARACTERS", detector.SMALL_BATCH)
    monkeypatch.chdir(tmp_path)
    return Predict()


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def posts(write):
    """A table of many batches, with the word that can stop a process in the middle."""
    words = {200: "Halt"}
    rows = [
        f'{n:04},"Prices soared {n} times.\n{words.get(n, "Then")} a flood.",{"ab"[n % 2]}'
        for n in range(400)
    ]
    return write("posts.csv", "\n".join(["id,text,group", *rows, ""]))


@pytest.fixture
def halt_with(detector, monkeypatch, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "halt"
    monkeypatch.setenv(detector.HALT_FILE, str(path))
    # A shell's background job inherits an ignored SIGINT.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield path.write_text
    signal.signal(signal.SIGINT, inherited)
    assert not path.exists(), "No process got the signal."
