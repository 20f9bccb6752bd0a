import csv
from pathlib import Path

import openpyxl
import pytest
import spacy
from spacy.tokens import DocBin
from typer.testing import CliRunner

import spacy_admul
from spacy_admul.cli import app
from spacy_admul.jobs import tagging
from spacy_admul.records.record import read_records

TEXT = "Rents rose. Prices soared in storms."
FOUND = [[], ["rose", "grew"], []]


@pytest.fixture(autouse=True)
def word_list(detector, monkeypatch):
    monkeypatch.setattr("spacy_admul.paraphrase.masked_words.load_encoder", lambda _: None)
    monkeypatch.setattr(
        "spacy_admul.pipeline.paraphrases.Paraphraser", detector.WordListParaphraser
    )


def paraphrases(record):
    return [metaphor["paraphrases"] for metaphor in record["metaphors"]]


def test_records_have_them_only_if_asked(predict):
    assert "paraphrases" not in predict("--text", TEXT)[0]["metaphors"][0]
    assert paraphrases(predict("--text", TEXT, "--paraphrase")[0]) == FOUND
    (every,) = predict("--text", TEXT, "--paraphrase", "--words", "content")
    assert paraphrases(every)[0] == ["increased"]


def test_every_output_format(predict):
    for suffix in ("jsonl", "parquet", "csv", "xlsx", "conllu", "spacy"):
        predict("--text", "Rents rose.", "--text", TEXT, "--paraphrase", "-o", f"out.{suffix}")
    for name in ("out.jsonl", "out.parquet"):
        assert list(map(paraphrases, read_records(Path(name)))) == [[[]], FOUND]
    rows = csv.reader(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert [row[-1] for row in rows] == ["paraphrases", "", "", "rose; grew", ""]
    assert list(openpyxl.load_workbook("out.xlsx").active.values)[3][-1] == "rose; grew"
    treebank = Path("out.conllu").read_text("utf-8")
    assert treebank.count("MetaphorParaphrases") == treebank.count("Paraphrases=rose,grew") == 1
    *_, doc = DocBin().from_disk("out.spacy").get_docs(spacy.blank("en").vocab)
    assert doc[4]._.metaphor_paraphrases == ["rose", "grew"]
    predict("out.conllu", "-o", "again.conllu")
    assert "Paraphrases" not in Path("again.conllu").read_text("utf-8")


def test_results_with_and_without_them_are_analysed_together(predict, write):
    predict(write("a.txt", "Rents rose."), "-o", "a.jsonl")
    predict(write("b.txt", TEXT), "--paraphrase", "-o", "b.jsonl")
    write("fixes.csv", "id,start,end,keep\nb.txt,0,5,1\n")
    command = ["analyse", "a.jsonl", "b.jsonl", "--corrections", "fixes.csv", "-o", "both.parquet"]
    CliRunner().invoke(app, command, catch_exceptions=False)
    assert list(map(paraphrases, read_records(Path("both.parquet")))) == [[None], [None, *FOUND]]


def test_a_run_resumes_only_with_the_same_choice(predict, posts, halt_with, monkeypatch):
    monkeypatch.setattr("spacy_admul.jobs.paraphrasing.SLOWER", 1)
    predict(posts, "--paraphrase", "-o", "whole.jsonl")
    halt_with("SIGINT")
    assert predict.invoke(posts, "--paraphrase", "-o", "out.jsonl").exit_code
    assert "changed: paraphrase" in predict.error(posts, "-o", "out.jsonl")
    predict(posts, "--paraphrase", "-o", "out.jsonl")
    assert "Resuming" in predict.messages
    assert Path("out.jsonl").read_bytes() == Path("whole.jsonl").read_bytes()


def test_only_english_is_paraphrased(predict, detector, monkeypatch):
    describe = detector.WordListDetector.describe
    monkeypatch.setattr(
        detector.WordListDetector, "describe", lambda d: describe(d) | {"lang": "xx"}
    )
    english = "Prices soared while the government was away on its summer holidays."
    german = "Die Preise soared, während die Regierung im Sommer in den Ferien war."
    records = predict("--text", english, "--text", german, "--paraphrase")
    assert list(map(paraphrases, records)) == [[["rose", "grew"]], [None]]
    assert "1 text left without paraphrases, not being known to be in English" in predict.messages
    for lang in ("de", "xx"):
        assert "English only" in predict.error("--text", german, "--paraphrase", "--lang", lang)


def test_weights_without_vividness(predict):
    message = predict.error("--text", TEXT, "--paraphrase", "--weights", "no-novelty")
    assert "--words content" in message


@pytest.mark.usefixtures("predict")
def test_the_concordance_in_python():
    tagged = tagging.load_pipeline({})(TEXT)
    rows = spacy_admul.concordance([TEXT, tagged], paraphrase=True)
    assert [row["paraphrases"] for row in rows] == FOUND * 2
    assert "paraphrases" not in spacy_admul.concordance(tagged)[0]
    tagged[4]._.metaphor_paraphrases = ["doubled"]
    assert spacy_admul.concordance(tagged)[1]["paraphrases"] == ["doubled"]
    assert "paraphrases: doubled" in spacy_admul.show(tagged).html


@pytest.mark.usefixtures("predict")
def test_a_doc_from_a_pipeline_for_any_language_is_not_taken_for_english(caplog):
    german = "Die Preise soared, während die Regierung im Sommer in den Ferien war."
    docs = list(tagging.load_pipeline({}).pipe(spacy.blank("xx").pipe([german, "Prices soared."])))
    rows = spacy_admul.concordance(docs, paraphrase=True)
    assert [(x["lemma"], x["paraphrases"]) for x in rows] == [
        ("soared", None),
        ("soar", ["rose", "grew"]),
    ]
    assert "not being known to be in English (1: de)" in caplog.text
