import re

from typer.testing import CliRunner

from spacy_admul.benchmark import timing
from spacy_admul.cli import app


def test_contestants_take_turns_and_the_median_counts(monkeypatch):
    clock, turns = [0.0], []
    monkeypatch.setattr(timing, "perf_counter", lambda: clock[0])

    def contestant(name, durations):
        def work():
            turns.append(name)
            clock[0] += durations.pop()

        return lambda: (work, 100)

    race = timing.race("", "", contestant("a", [1, 50, 2]), contestant("b", [10, 10, 20]), 3)
    assert ("".join(turns), race.ours, race.peer, race.ratio) == ("ababab", 50, 10, 5)


def test_the_command_reports_each_part(encoder):
    parts = [
        word for part in ("fast", "command", "training", "profile") for word in ("--only", part)
    ]
    arguments = ["benchmark", *parts, "--rounds", "1", "--scale", "0.003", "--encoder", encoder]
    arguments += ["--format", "csv"]
    printed = CliRunner().invoke(app, arguments, catch_exceptions=False).stdout
    rows = re.findall(r"^\| (\w+).* \| [\d,]+ \| [\d.]+ \|$", printed, re.MULTILINE)
    assert rows == ["fast", "fast", "fast", "predict", "training"]
    assert "of nlp.pipe's time" in printed and "predict to csv" in printed
