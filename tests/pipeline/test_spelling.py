import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_admul.corpora.published.idioms_and_typos import Misspelling
from spacy_admul.doc.gold import Sentence
from spacy_admul.errors import AdmulError
from spacy_admul.evaluation.word_lists import misspell


@pytest.fixture(scope="module")
def speller():
    nlp = spacy.blank("en")
    nlp.add_pipe("admul_spelling")
    return nlp


def changes(doc):
    return {token.text: token._.corrected for token in doc if token._.corrected != token.text}


def test_errors_are_corrected_and_the_text_stays(speller):
    text = "Becuase the goverment spends alot."
    doc = speller(text)
    assert doc.text == text
    assert changes(doc) == {"Becuase": "Because", "goverment": "government", "alot": "a lot"}


def test_the_neighbours_choose(speller):
    assert changes(speller("I wnt to go")) == {"wnt": "want"}
    assert changes(speller("he wnt home")) == {"wnt": "went"}


@pytest.mark.parametrize(
    "text",
    [
        "The colour of the neighbour's theatre, and the color of the neighbor's theater.",
        "We met Obafemi and Xiomara in Tromsø.",
        "Erm, I'm gonna say we shan't, mhm.",
        "See https://exampel.org, @somone and COVID-19. 👩‍👩‍👧",
        "a" * 5000,
        "",
    ],
)
def test_correct_text_is_left_alone(speller, text):
    assert changes(speller(text)) == {}


def test_corrections_travel_with_the_doc(speller):
    docs = [speller("It is fine."), speller("The goverment fell.")]
    stored = DocBin(store_user_data=True, docs=docs).to_bytes()
    joined = Doc.from_docs(list(DocBin().from_bytes(stored).get_docs(speller.vocab)))
    assert changes(joined) == changes(joined[4:].as_doc(copy_user_data=True))
    assert changes(joined) == {"goverment": "government"}
    with joined.retokenize() as retokenizer:
        retokenizer.merge(joined[5:7])
    assert changes(joined) == {"goverment fell": "government fell"}


def test_the_detector_reads_the_corrected_form(nlp, speller, scores):
    typed, meant = "They atacked his argumant.", "They attacked his argument."
    assert scores(nlp(speller(typed))) == pytest.approx(scores(nlp(meant)), abs=1e-5)
    assert scores(nlp(typed)) != pytest.approx(scores(nlp(meant)), abs=1e-3)


def test_other_languages_are_refused():
    with pytest.raises(AdmulError, match="only English"):
        spacy.blank("es").add_pipe("admul_spelling")


def test_misspellings_go_in_at_the_rate():
    clean = [Sentence(["we", "left", "because", "of", "it", "."], [0] * 6)] * 20
    misspelt = misspell(clean, [Misspelling(1, "becuase", "because")], 0.05)
    assert sum(sentence.words.count("becuase") for sentence in misspelt) == 5
    assert clean[0].words[2] == "because"
