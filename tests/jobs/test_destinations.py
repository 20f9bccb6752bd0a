import csv
import json
import zlib
from pathlib import Path

import conllu
import openpyxl
import pytest
import spacy
import srsly
from spacy.tokens import Doc, DocBin, Span

from spacy_admul.errors import AdmulError
from spacy_admul.jobs.destinations import OUTPUT_SUFFIXES
from spacy_admul.reading import docbin_parts
from spacy_admul.reading.entries import Text
from spacy_admul.records.record import read_records

TREEBANK = """\
# newdoc id = d1
# sent_id = s1
# a remark
# text = Storms don't flood.
1\tStorms\tSTORM\tNOUN\tNNS\tNumber=Plur\t4\tnsubj\t4:nsubj\tGloss=x=y
2-3\tdon't\t_\t_\t_\t_\t_\t_\t_\t_
2\tdo\tdo\tAUX\t_\t_\t4\taux\t_\tMetaphor=Yes
3\tn't\tnot\tPART\t_\t_\t4\tadvmod\t_\t_
3.1\tgone\t_\t_\t_\t_\t_\t_\t_\t_
4\tflood\t_\tVERB\t_\t_\t0\troot\t_\tSpaceAfter=No
5\t.\t.\tPUNCT\t_\t_\t4\tpunct\t_\t_

1-2\tdel\t_\t_\t_\t_\t_\t_\t_\t_
1\tde\t_\t_\t_\t_\t_\t_\t_\t_
2\tel\t_\t_\t_\t_\t_\t_\t_\t_

"""


def read_csv(name):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("name", ["out.jsonl", "out.parquet"])
def test_results_read_back_as_they_were_printed(predict, posts, tmp_path, name):
    assert predict(posts, "-o", name) == []
    assert "Found 800 metaphors in 2,800 words of 400 texts." in predict.messages
    assert list(read_records(Path(name))) == predict(posts)
    assert {path.name for path in tmp_path.iterdir()} == {"posts.csv", name, f"{name}.run.json"}
    run = json.loads(Path(f"{name}.run.json").read_text())
    assert run["versions"]["spacy"] == spacy.__version__
    assert (run["settings"]["weights_hash"], run["settings"]["threshold"]) == ("0", 0.5)


def test_parquet_holds_any_meta(predict, write):
    rows = [{"n": 1, "big": 2**60, "mixed": 1, "tags": ["é"]}, {"n": 0.5, "mixed": "x", "ok": True}]
    write("a.jsonl", "\n".join(json.dumps({"text": "Hi"} | row) for row in rows))
    predict("a.jsonl", "-o", "out.parquet")
    assert [record["meta"] for record in read_records(Path("out.parquet"))] == [
        {"n": 1, "big": 2**60, "mixed": "1", "tags": '["é"]', "ok": None},
        {"n": 0.5, "big": None, "mixed": "x", "tags": None, "ok": True},
    ]
    with pytest.raises(AdmulError, match=r"a.jsonl, line 1: not a result"):
        list(read_records(Path("a.jsonl")))


def test_the_concordance(predict, write):
    text = "First. =Café prices\nsoared " + "up " * 100
    write("a.jsonl", json.dumps({"id": "007", "text": text, "Score": 5, "reply_to": 10**18 + 1}))
    predict("a.jsonl", "-o", "out.csv")
    expected = {
        "id": "007",
        "left_context": "=Café prices",
        "word": "soared",
        "right_context": "up " * 66 + "…",
        "lemma": "soar",
        "pos": "VERB",
        "score": 0.901,
        "novelty": 0.25,
        "start": 20,
        "end": 26,
        "meta_Score": 5,
        "reply_to": "1000000000000000001",
        "vividness": 0.8,
        "vivid": 1,
        "metaphor_domain": "HEIGHT",
    }
    as_csv = {key: str(x or "") for key, x in expected.items()} | {"left_context": "'=Café prices"}
    assert read_csv("out.csv") == [as_csv]
    predict("a.jsonl", "-o", "out.xlsx")
    header, row = openpyxl.load_workbook("out.xlsx").active.values
    assert dict(zip(header, row, strict=True)) == expected


def test_conllu_changes_in_misc_only(predict, write):
    write("in.conllu", TREEBANK.replace("\n", "\r\n"))
    first, second = predict("in.conllu")
    assert (first["id"], first["text"]) == ("s1", "Storms don't flood.")
    assert [m["lemma"] for m in first["metaphors"]] == ["STORM", "flood"]
    assert (second["id"], second["text"], second["meta"]) == (
        "in.conllu:2",
        "de el",
        {"doc_id": "d1"},
    )
    predict("in.conllu", "-o", "out.conllu")
    marks = "|Metaphor=Yes|MetaphorScore=0.92|MetaphorNovelty=0.25"
    marks += "|MetaphorVividness={}|MetaphorVivid=Yes|MetaphorDomain={}"
    expected = TREEBANK.replace("Metaphor=Yes", "_").replace(
        "x=y", "x=y" + marks.format(0.6, "WEATHER")
    )
    assert Path("out.conllu").read_text() == expected.replace(
        "After=No", "After=No" + marks.format(0.7, "WATER")
    )


def test_raw_text_as_conllu(predict, write):
    write("a.csv", 'id,text,note\nx 1,"Prices\n  soared. Fine.\n\n","a\nb"\ny,,\n')
    predict("a.csv", "-o", "out.conllu")
    first, second = conllu.parse(Path("out.conllu").read_text())
    assert first.metadata == {
        "newdoc id": "x 1",
        "meta::note": "a b",
        "sent_id": "x_1-1",
        "text": "Prices soared.",
    }
    assert [(t["id"], t["form"], list(t["misc"] or ())) for t in first] == [
        (1, "Prices", []),
        (
            2,
            "soared",
            [
                "SpaceAfter",
                "Metaphor",
                *(f"Metaphor{key}" for key in ("Score", "Novelty", "Vividness", "Vivid", "Domain")),
            ],
        ),
        (3, ".", []),
    ]
    assert second.metadata["text"] == "Fine."


def test_a_docbin_holds_every_text_with_its_id_and_columns(predict, posts):
    predict(posts, "-o", "out.spacy")
    docs = list(DocBin().from_disk("out.spacy").get_docs(spacy.blank("en").vocab))
    assert [span.text for span in docs[-1].spans["metaphors"]] == ["soared", "flood"]
    assert predict("out.spacy") == predict(posts)


def test_the_report_and_the_summary(predict, posts):
    predict(posts, "-o", "out.html", "--summary", "rates.csv", "--by", "group")
    assert Path("out.html").read_text(encoding="utf-8").startswith("<!doctype html>")
    rates = [(row["group"], row["n_docs"], row["n_metaphors"]) for row in read_csv("rates.csv")]
    assert rates == [("a", "200", "400"), ("b", "200", "400")]
    assert len(predict(posts, "--summary", "each.csv")) == len(read_csv("each.csv")) == 400


@pytest.mark.parametrize("suffix", OUTPUT_SUFFIXES)
@pytest.mark.parametrize("options", [[], ["--match", "nothing"]])
def test_a_run_without_metaphors_still_writes_its_output(predict, suffix, options):
    predict("--text", "", "-o", f"out{suffix}", *options)
    assert Path(f"out{suffix}").exists()
    assert "Found 0 metaphors in 0 words" in predict.messages


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-o", "posts.csv"], "is an input"),
        (["-o", "link.csv"], "is an input"),
        (["--summary", "posts.csv"], "is an input"),
        (["-o", "out.doc"], "picks the format"),
        (["-o", "missing/out.csv"], "no folder missing"),
        (["-o", "out.csv", "--summary", "out.csv"], "different files"),
        (["--summary", "out.json"], "writes a table"),
        (["--by", "group"], "Add --summary"),
        (["-o", "out.html", "--by", "party"], "no column 'party'"),
        (["--resume"], "needs the -o"),
        (["-o", "out.csv", "--resume", "--restart"], "Choose one"),
        (["-", "--resume", "-o", "out.csv"], "needs files"),
    ],
)
def test_a_wrong_output_is_refused_and_leaves_nothing(predict, posts, tmp_path, options, cause):
    (tmp_path / "link.csv").symlink_to(posts)
    before = posts.read_bytes()
    assert cause in predict.error(posts, *options)
    assert {path.name for path in tmp_path.iterdir()} == {"posts.csv", "link.csv"}
    assert posts.read_bytes() == before


def test_users_text_cannot_steer_the_terminal(predict, write):
    write("a.csv", "text\x1b[2J,x\n1,2\n")
    assert "\x1b" not in predict.error("a.csv") + predict.error("\x1b[2J.txt")
    assert predict.invoke("--text", "\x1b\x9b\u2028").stdout.isascii()


def test_the_progress_bar_shows_rate_and_time_left(predict, posts, monkeypatch):
    monkeypatch.setattr("tqdm.std.time", iter(range(10**6)).__next__)
    predict(posts, "-o", "out.jsonl", "--progress")
    assert "100%|" in predict.messages and " left, " in predict.messages
    assert "words/s" in predict.messages


def lock(monkeypatch, name, method):
    """As Windows does to a file that Excel has open."""
    real = getattr(Path, method)

    def refusing(path, *arguments, **options):
        if name in (str(path), *map(str, arguments)):
            raise PermissionError(13, "Permission denied", name)
        return real(path, *arguments, **options)

    monkeypatch.setattr(Path, method, refusing)


def test_an_output_that_is_open_in_excel_is_refused_first(predict, write, monkeypatch):
    write("out.xlsx", "Earlier")
    lock(monkeypatch, "out.xlsx", "open")
    monkeypatch.setattr("spacy_admul.jobs.tagging.load_pipeline", None)
    assert "Excel. Close it" in predict.error("--text", "A flood.", "-o", "out.xlsx")


@pytest.mark.parametrize("name", ["out.csv", "rates.csv"])
def test_an_output_that_is_opened_meanwhile_costs_no_results(predict, write, monkeypatch, name):
    earlier, spare = write(name, "Earlier"), name.replace(".", " (2).")
    lock(monkeypatch, name, "replace")
    message = predict.error("-o", "out.csv", "--summary", "rates.csv", stdin="A flood.")
    assert f"saved as {spare}" in message and earlier.read_text() == "Earlier"
    assert read_csv(spare if name == "out.csv" else "out.csv")[0]["word"] == "flood"


def test_our_docbin_is_spacys(tmp_path):
    vocab = spacy.blank("en").vocab
    annotations = {"lemmas": ["be", "x"], "tags": ["VB", "NN"], "morphs": ["Tense=Past", ""]}
    annotations |= {"heads": [0, 0], "deps": ["ROOT", "own"], "ents": ["O", "B-THING"]}
    docs = [Doc(vocab, ["Was", "Ünique"], **annotations), spacy.blank("de")("z.B. gut"), Doc(vocab)]
    docs[0].spans["own"] = [Span(docs[0], 0, 1, "LABEL", kb_id="Q1", span_id="first")]
    docs[1].cats = {"good": 1.0}
    parts = (
        docbin_parts.to_part((Text("id", ""), d) for d in some) for some in (docs[:2], docs[2:])
    )
    (tmp_path / "parts").write_bytes(b"".join(parts))
    docbin_parts.merge_parts(tmp_path / "parts", tmp_path / "out.spacy")
    ours, theirs = (
        srsly.msgpack_loads(zlib.decompress(data))
        for data in (
            (tmp_path / "out.spacy").read_bytes(),
            DocBin(store_user_data=True, docs=docs).to_bytes(),
        )
    )
    assert set(ours.pop("strings")) - {"_"} == set(theirs.pop("strings"))
    assert ours == theirs
