import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_admul.lexical.language import guess_language

CASES = Path(__file__).parent / "cases"
SPANISH = "Los precios se dispararon y estamos ahogados en deudas."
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
    assert "with --weights" in predict.error(CASES / name, "--lang", lang)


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
