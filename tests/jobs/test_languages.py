import csv
import json
import sys
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin
from typer.testing import CliRunner

import spacy_admul
from spacy_admul.cli import app
from spacy_admul.errors import AdmulError
from spacy_admul.lexical.language import guess_language, name_language

CASES = Path(__file__).parent / "cases"
SPANISH = "Los precios se dispararon y estamos ahogados en deudas."
CHINESE = "物价飞涨，GDP被flood淹没了。"
JAPANESE = "物価が急騰して、借金に溺れている。"
ENGLISH = "Prices soared and we are all drowning in debt."


@pytest.fixture
def multilingual(detector, monkeypatch):
    describe = detector.WordListDetector.describe
    monkeypatch.setattr(
        detector.WordListDetector, "describe", lambda s: describe(s) | {"lang": "xx"}
    )


@pytest.mark.parametrize(("name", "lang"), [("german.txt", "de"), ("spanish.txt", "es")])
def test_a_foreign_text_stops_the_run(predict, tmp_path, name, lang):
    assert f"--lang {lang}" in predict.error(CASES / name, "-o", "out.jsonl")
    assert not list(tmp_path.iterdir())
    assert predict.invoke(CASES / name).stdout == ""
    [record] = predict(CASES / name, "--lang", "en-GB")
    assert record["lang"] == "en" and record["n_words"] > 15
    assert "--weights multilingual" in predict.error(CASES / name, "--lang", lang)


def test_a_foreign_table_stops_early_even_if_its_rows_are_short(predict, write):
    rows = ["muchas gracias", "qué bueno", "no hay dinero", "estamos cansados", "hasta mañana"]
    write("a.csv", "text\n" + "\n".join(rows * 200) + "\na,broken,row\n")
    assert "--lang es" in predict.error("a.csv")


@pytest.mark.parametrize("suffix", [".jsonl", ".spacy", ".conllu"])
def test_a_few_foreign_rows_are_counted_and_not_tagged(predict, write, suffix):
    write("a.csv", f"id,text\na,{SPANISH} flood\nb,{ENGLISH}\nc,\nd,A flood\n")
    predict("a.csv", "-o", f"out{suffix}")
    assert "Found 2 metaphors in 11 words of 4 texts." in predict.messages
    assert "1 text left untagged and out of the rates, being in another language (a: es)." in (
        predict.messages
    )
    assert "1 text had no words (c)." in predict.messages
    if suffix == ".jsonl":
        first = json.loads(Path("out.jsonl").read_text().partition("\n")[0])
        assert [first[k] for k in ("lang", "n_words", "sentences", "metaphors")] == [
            "es",
            0,
            [],
            [],
        ]
    elif suffix == ".spacy":
        docs = DocBin().from_disk("out.spacy").get_docs(spacy.blank("en").vocab)
        assert [len(doc.spans["metaphors"]) for doc in docs] == [0, 1, 0, 1]
    else:
        assert Path("out.conllu").read_text().count("Metaphor=Yes") == 2


def test_a_foreign_book_may_come_first_in_an_english_folder(predict, write):
    for name, text in {"a": SPANISH * 100, "b": ENGLISH, "c": ENGLISH}.items():
        write(f"data/{name}.txt", text)
    assert [record["lang"] for record in predict("data")] == ["es", "en", "en"]


def test_multilingual_weights_get_the_language_found(predict, multilingual):
    texts = ["--text", SPANISH, "--text", ENGLISH, "--text", "12"]
    found = [(record["lang"], record["n_words"]) for record in predict(*texts)]
    assert found == [("es", 9), ("en", 9), ("xx", 1)]
    assert [record["lang"] for record in predict(*texts, "--lang", "ES")] == ["es"] * 3
    assert "such as en or es" in predict.error(*texts, "--lang", "Spanish")


@pytest.mark.parametrize(
    "text",
    [
        "Selah!",
        "per my vm",
        "Giovanni Battista della Porta",
        "Juan Carlos de la Cruz Fernández y María del Carmen Rodríguez",
        "Los Angeles, San Diego, Santa Barbara, El Paso, Las Vegas, San Antonio",
        "spaghetti alla carbonara, tiramisu and panna cotta",
        "lol omg haha yaaas bae smh tbh idk",
        "RT @el_pais: We love you, NYC! #VamosTodosJuntos https://example.org/la/casa/de/papel",
        "PRICES SOARED AS WAGES COLLAPSED",
        "😀 12 …",
        f"{SPANISH * 3} {ENGLISH * 100}",
    ],
    ids=lambda text: text[:30],
)
def test_names_and_short_english_are_not_foreign(text):
    assert not guess_language(text, "en").is_sure


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("Les prix ont flambé cette année.", "fr"),
        ("物价飞涨，我们都被债务淹没了。", "zh"),
        ("Цены взлетели, и мы тонем в долгах.", "ru"),
        (SPANISH.upper(), "es"),
        (f"{ENGLISH * 3} {SPANISH * 100}", "es"),
    ],
    ids=lambda text: text[:30],
)
def test_other_languages_are_known(text, lang):
    assert guess_language(text, "en") == (lang, True)


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("经济", "zh"),
        ("東京の物価", "ja"),
        ("ราคาพุ่ง", "th"),
        ("물가가 치솟았다", "ko"),
        (f"{ENGLISH} 经济", "en"),
        ("Die Preise explodieren.", "de"),
        ("ok", "xx"),
        ("Maria", "xx"),
        ("😀", "xx"),
    ],
)
def test_a_short_text_gets_a_language_only_if_it_is_clear(text, lang):
    assert name_language(text) == lang


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def test_a_mixed_corpus_is_compared_by_language(predict, multilingual, write):
    write("a.txt", "\n".join([SPANISH, ENGLISH, CHINESE, ENGLISH]))
    predict("a.txt", "--lines", "-o", "out.jsonl", "--by", "lang", "--summary", "by.csv")
    found = [(row["lang"], row["n_words"], row["n_metaphors"]) for row in rows_of("by.csv")]
    assert found == [("en", "18", "2"), ("es", "9", "0"), ("zh", "6", "1")]
    said = "1 text with each word as its own lemma, for lack of a lemmatiser (zh)."
    assert said in predict.messages
    assert said in json.loads(Path("out.jsonl.run.json").read_text("utf-8"))["account"]
    options = ["--by", "lang", "--about", "a=gdp", "--about", "b=物价 飞涨", "-o", "lines.csv"]
    options += ["--summary", "topics.csv"]
    CliRunner().invoke(app, ["analyse", "out.jsonl", *options], catch_exceptions=False)
    assert [(x["word"], x["lang"], x["about"]) for x in rows_of("lines.csv")] == [
        ("flood", "zh", "a; b")
    ]


def test_a_tables_own_lang_column_goes_first(predict, write):
    write("a.csv", f"text,Lang\n{ENGLISH},L2\n")
    predict("a.csv", "--by", "lang", "--summary", "by.csv")
    assert [row["lang"] for row in rows_of("by.csv")] == ["L2"]


def test_all_uses_are_whole_words_in_every_script(predict, multilingual, write):
    write("a.txt", "\n".join([CHINESE, "कीमतें आसमान छू रही हैं, आस नहीं है।", ENGLISH]))
    lemmas = [x for lemma in ("淹没", "आस", "row", "gdp") for x in ("--all-uses", lemma)]
    predict("a.txt", "--lines", "-o", "uses.csv", *lemmas)
    assert [row["word"] for row in rows_of("uses.csv")] == ["GDP", "淹没", "आस"]


def test_a_link_hides_none_of_the_chinese_after_it(predict, multilingual, write):
    write("a.txt", f"https://t.co/flood{CHINESE}")
    predict("a.txt", "-o", "uses.csv", "--about", "a=物价", "--all-uses", "flood")
    assert [(row["start"], row["about"]) for row in rows_of("uses.csv")] == [("27", "a")]


def test_a_lacking_tokeniser_is_named_and_a_stray_text_loses_nothing(
    predict, multilingual, write, monkeypatch
):
    monkeypatch.setitem(sys.modules, "sudachipy", None)
    advice = "`pip install sudachipy sudachidict_core`"
    assert advice in predict.error("--text", JAPANESE, "--text", ENGLISH)
    assert "with their tokens" in predict.error("--text", "តម្លៃទំនិញឡើងខ្ពស់")
    assert "no language 'jp'" in predict.error("--text", JAPANESE, "--lang", "jp")
    write("a.txt", "\n".join([JAPANESE, *[ENGLISH] * 20]))
    records = predict("a.txt", "--lines")
    assert [(x["lang"], x["n_words"]) for x in records] == [("ja", 0), *[("en", 9)] * 20]
    assert advice in predict.messages and "1 text left untagged" in predict.messages
    predict("a.txt", "--lines", "-o", "out.jsonl")
    assert json.loads(Path("out.jsonl.run.json").read_bytes())["counts"]["untagged"] == 1
    write("a.conllu", "1\t物価\t_\t_\t_\t_\t_\t_\t_\t_\n2\tが\t_\t_\t_\t_\t_\t_\t_\t_\n\n")
    assert predict("a.conllu", "--lang", "ja")[0]["n_words"] == 2


def test_the_python_concordance_checks_languages_too(predict, caplog):
    with pytest.raises(AdmulError, match="multilingual"):
        spacy_admul.concordance([f"{SPANISH} flood"])
    assert len(spacy_admul.concordance([f"{SPANISH} flood"], lang="en")) == 1
    rows = spacy_admul.concordance([f"{SPANISH} flood", ENGLISH, "A flood"])
    assert [row["id"] for row in rows] == ["2", "3"]
    assert "being in another language (1: es)" in caplog.text
