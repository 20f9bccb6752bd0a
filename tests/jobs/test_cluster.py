import socket
from pathlib import Path

import pytest
from distributed import LocalCluster


@pytest.fixture(scope="module")
def cluster(detector, tmp_path_factory):
    with LocalCluster(
        host="127.0.0.1",
        dashboard_address=None,
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        n_workers=2,
        threads_per_worker=1,
        preload=[detector.__name__],
        env={detector.HALT_FILE: str(tmp_path_factory.getbasetemp() / "halt")},
        local_directory=str(tmp_path_factory.mktemp("dask")),
    ) as cluster:
        yield cluster.scheduler_address


@pytest.mark.parametrize("suffix", [".jsonl", ".conllu", ".spacy"])
def test_the_same_records_as_a_plain_run(predict, posts, write, cluster, suffix):
    predict(posts, "-o", f"tagged{suffix}")
    write("speech.txt", b"Prices\xffsoared.")
    write("meta.csv", "id,party\nspeech,D\n")
    options = [
        f"tagged{suffix}",
        "speech.txt",
        "--encoding-errors",
        "replace",
        "--text-column",
        "text",
        "--meta",
        "meta.csv",
    ]
    plain, messages = predict(*options), predict.messages
    assert predict(*options, "--cluster", cluster) == plain
    assert predict.messages == messages


def test_a_broken_row_is_reported_from_a_worker(predict, write, cluster):
    write("a.jsonl", '{"text": "Fine"}\noops\n')
    assert predict.error("a.jsonl", "--cluster", cluster).startswith("a.jsonl, line 2")


def test_no_record_is_lost_or_doubled_when_a_worker_is_killed(predict, posts, cluster, halt_with):
    predict(posts, "-o", "plain.jsonl")
    halt_with("SIGKILL")
    predict(posts, "-o", "out.jsonl", "--cluster", cluster)
    assert Path("out.jsonl").read_bytes() == Path("plain.jsonl").read_bytes()


def test_a_scheduler_that_cannot_be_reached(predict, monkeypatch):
    monkeypatch.setattr("spacy_admul.jobs.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for scheme in ("tcp", "http"):
            address = f"{scheme}://127.0.0.1:{closed.getsockname()[1]}"
            assert "Can't reach a Dask" in predict.error("--text", "a", "--cluster", address)


def test_workers_paraphrase(predict, cluster):
    (record,) = predict("--text", "Prices soared.", "--paraphrase", "--cluster", cluster)
    assert record["metaphors"][0]["paraphrases"] == ["rose", "grew"]
