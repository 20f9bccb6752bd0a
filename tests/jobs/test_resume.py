import multiprocessing
import signal
import sys
from pathlib import Path

import pytest

from spacy_admul.jobs.checkpoint import open_checkpoint

resource = pytest.importorskip("resource")


def run_apart(predict, *arguments, file_size_limit=None, stdin=None):
    """The exit code of the command in a process of its own."""

    def run():
        if file_size_limit:
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_size_limit, file_size_limit))
        sys.exit(predict.invoke(*arguments, stdin=stdin).exit_code)

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    process.join()
    return process.exitcode


def outputs(name):
    return Path(name).read_bytes(), Path(f"{name}.run.json").read_bytes()


@pytest.mark.parametrize(
    ("stop", "suffix"),
    [("SIGINT", ".csv"), *(("SIGKILL", s) for s in (".jsonl", ".xlsx", ".conllu", ".spacy"))],
)
def test_a_stopped_run_resumes_to_the_same_output(predict, posts, write, halt_with, stop, suffix):
    predict(posts, "-o", f"unbroken{suffix}")
    out = write(f"out{suffix}", "An earlier result")
    halt_with(stop)
    assert run_apart(predict, posts, "-o", out) == (130 if stop == "SIGINT" else -signal.SIGKILL)
    assert out.read_text() == "An earlier result"
    predict(posts, "-o", out)
    assert "Resuming after 1" in predict.messages
    assert outputs(out) == outputs(f"unbroken{suffix}")
    assert not Path(f"{out}.partial").exists()


def test_a_full_disk_leaves_no_half_written_record(predict, posts):
    predict(posts, "-o", "unbroken.jsonl")
    assert run_apart(predict, posts, "-o", "out.jsonl", file_size_limit=50_000) == 1
    assert Path("out.jsonl.partial/records.jsonl").stat().st_size == 50_000
    assert not Path("out.jsonl").exists()
    predict(posts, "-o", "out.jsonl", "--resume")
    assert "Resuming after" in predict.messages
    assert outputs("out.jsonl") == outputs("unbroken.jsonl")


def test_a_change_of_input_or_settings_is_refused(predict, posts, halt_with):
    halt_with("SIGINT")
    run_apart(predict, posts, "-o", "out.jsonl")
    resume = [posts, "-o", "out.jsonl"]
    assert "changed: threshold." in predict.error(*resume, "--threshold", "0.7")
    assert "changed: match." in predict.error(*resume, "--match", "flood")
    assert "changed: lines." in predict.error(*resume, "--lines")
    posts.write_text(posts.read_text().replace("Prices", "Profit"))
    assert "changed: input files." in predict.error(*resume)
    predict(*resume, "--restart")
    assert "Prices" not in Path("out.jsonl").read_text()


def test_resuming_past_a_broken_row(predict, posts):
    posts.write_text(posts.read_text().replace("0300,", "0300,extra,"))
    assert "line 602" in predict.error(posts, "-o", "out.jsonl")
    predict(posts, "-o", "out.jsonl", "--resume", "--skip-bad")
    assert "Resuming after" in predict.messages
    predict(posts, "-o", "unbroken.jsonl", "--skip-bad")
    assert outputs("out.jsonl") == outputs("unbroken.jsonl")


def test_a_summary_that_fails_costs_neither_the_work_nor_the_earlier_result(
    predict, write, monkeypatch
):
    monkeypatch.setattr("spacy_admul.jobs.foresight.AHEAD_CHARACTERS", 0)
    write("a.csv", "text,day\nA flood,01/02/2024\n")
    out = write("out.csv", "An earlier result")
    options = ["a.csv", "-o", out, "--summary", "rates.csv", "--by"]
    assert "day first or month first" in predict.error(*options, "day:month")
    assert out.read_text() == "An earlier result"
    predict(*options, "day:month:dmy", "--resume")
    assert "Resuming after 1 " in predict.messages
    assert "2024-02" in Path("rates.csv").read_text(encoding="utf-8")


def test_two_runs_cannot_write_one_output(predict, posts):
    with open_checkpoint(Path("out.jsonl.partial")):
        assert "Another run is writing out.jsonl" in predict.error(posts, "-o", "out.jsonl")


def test_the_account_of_a_resumed_run_is_whole(predict, posts, halt_with):
    posts.write_text("Title\n" + posts.read_text().replace("0003,", "0003,extra,"))
    options = [posts, "--skip-bad", "--summary", "rates.csv"]
    printed, account = predict(*options), predict.messages.splitlines()[-3:]
    assert "1 broken row skipped" in account[-1]
    halt_with("SIGKILL")
    run_apart(predict, *options)
    assert "Add --skip-bad" in predict.error(posts, *options[2:])
    assert predict(*options) == printed
    assert predict.messages.splitlines()[1:] == account


def test_damaged_work_is_not_thrown_away_in_silence(predict, posts, halt_with):
    halt_with("SIGINT")
    run_apart(predict, posts, "-o", "out.jsonl")
    Path("out.jsonl.partial/records.jsonl").write_text("")
    assert "missing or damaged" in predict.error(posts, "-o", "out.jsonl")


def test_a_pipe_is_never_resumed(predict, posts, halt_with):
    options = ["-o", "out.jsonl", "--input-format", "csv"]
    halt_with("SIGKILL")
    assert run_apart(predict, *options, stdin=posts.read_text()) == -signal.SIGKILL
    predict(*options, stdin="text\nAnother flood")
    assert "2 words of 1 text" in predict.messages
