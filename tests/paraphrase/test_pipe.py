import multiprocessing
import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_admul.errors import AdmulError
from spacy_admul.outputs import METAPHOR
from spacy_admul.paraphrase import masked_words
from spacy_admul.pipeline.detector import MetaphorDetector

TEXT = "Prices soared last year."
RISES = ["rose", "increased", "grew", "jumped", "climbed"]


def test_own_forms_pieces_opposites_and_other_inflections_are_left_out(paraphrasing, offered):
    assert offered(paraphrasing(TEXT)) == {"soared": RISES}
    assert offered(paraphrasing("Inflation soars every year."))["soars"] == ["rises"]


def test_capitals_and_articles_fit(paraphrasing, offered):
    assert offered(paraphrasing(TEXT.upper()))["SOARED"][0] == "ROSE"
    assert offered(paraphrasing(TEXT.title()))["Soared"][0] == "Rose"
    icy = offered(paraphrasing("She gave him an icy reply."))["icy"]
    assert "angry" in icy and all(word[0] in "aeiou" for word in icy)
    frosty = offered(paraphrasing("She gave him a frosty reply."))["frosty"]
    assert "hostile" in frosty and not {"angry", "warm"} & set(frosty)


def test_a_result_depends_on_its_sentence_alone(paraphrasing, offered, monkeypatch):
    # Only a forked worker has the stand-in encoder.
    monkeypatch.setattr("spacy.language.mp", multiprocessing.get_context("fork"))
    texts = [TEXT, "", " \n", "We got a flood of complaints.", "Rents soared. " + TEXT]
    alone = [offered(paraphrasing(text)) for text in texts]
    assert list(map(offered, paraphrasing.pipe(texts))) == alone
    assert list(map(offered, paraphrasing.pipe(texts, n_process=2, batch_size=2))) == alone


def test_the_end_of_a_very_long_sentence_is_reached(paraphrasing, offered):
    noise = ["🔥" * 29, "x" * 5000, "<mask>", "</s>"]
    text = "cats and dogs , " * 200 + " ".join([*noise, "and prices soared last year", *noise])
    assert offered(paraphrasing(text))["soared"][0] == "rose"


def test_by_default_only_vivid_words_are_paraphrased(paraphrasing, offered, monkeypatch):
    pipe = paraphrasing.get_pipe("admul_paraphrase")
    monkeypatch.setattr(pipe, "words", "vivid")
    doc = paraphrasing.get_pipe("admul")(paraphrasing.make_doc(TEXT))
    doc[1]._.metaphor_vividness = 0.99
    assert offered(pipe(doc)) == {"soared": RISES}
    doc[1]._.metaphor_vividness = 0.01
    assert offered(pipe(doc)) == {}


def test_paraphrases_are_stored_and_go_with_their_marks(paraphrasing, offered):
    doc = paraphrasing(TEXT)
    (stored,) = DocBin(docs=[doc], store_user_data=True).get_docs(paraphrasing.vocab)
    assert offered(stored) == {"soared": RISES}
    as_json = doc.to_json(underscore=["metaphor_paraphrases"])["underscore_token"]
    assert as_json["metaphor_paraphrases"][-1]["value"] == RISES
    assert offered(paraphrasing.get_pipe("admul")(doc)) == {}


def test_a_saved_pipeline_brings_its_encoder(paraphrasing, offered, tmp_path, monkeypatch):
    paraphrasing.to_disk(tmp_path)
    monkeypatch.delattr(masked_words, "load_encoder")
    loaded = spacy.load(tmp_path).from_bytes(paraphrasing.to_bytes())
    assert offered(pickle.loads(pickle.dumps(loaded))(TEXT)) == {"soared": RISES}


def test_it_says_what_is_missing(monkeypatch):
    nlp = spacy.blank("en")
    nlp.add_pipe("admul_paraphrase")
    with pytest.raises(AdmulError, match=r"add_pipe\('admul', before='admul_paraphrase'\)"):
        nlp(TEXT)
    nlp.add_pipe("admul", before="admul_paraphrase")
    with pytest.raises(AdmulError, match="no detector has tagged"):
        nlp(TEXT, disable=["admul"])
    monkeypatch.setattr(MetaphorDetector, "outputs", [METAPHOR])
    with pytest.raises(AdmulError, match="words='content'"):
        nlp(TEXT, disable=["admul"])
    with pytest.raises(AdmulError, match="only English"):
        spacy.blank("de").add_pipe("admul_paraphrase")
    with pytest.raises(AdmulError, match="'vivid' or 'content'"):
        spacy.blank("en").add_pipe("admul_paraphrase", config={"words": "all"})


def test_other_pipelines_import_none_of_it():
    code = "import sys, spacy_admul.factories; assert 'spacy_admul.paraphrase' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
