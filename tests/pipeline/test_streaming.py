import threading

import pytest
import spacy

from spacy_admul.runtime import onnx_engine

TEXTS = [f"Prices soared {'again and ' * (i % 25)}by {i % 90} points." for i in range(120)]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("admul", config={"device": "cpu"}).predictor.engine._tokens_a_thread = 100
    return nlp


@pytest.fixture(autouse=True)
def two_threads(monkeypatch):
    monkeypatch.setattr(onnx_engine, "thread_count", lambda: 2)


def test_scores_are_those_of_each_text_alone(nlp, scores):
    texts = ["", *TEXTS[:40], " ", TEXTS[0]]
    assert list(map(scores, nlp.pipe(texts, batch_size=30))) == [scores(nlp(t)) for t in texts]


def test_the_stream_is_read_in_the_callers_thread_and_only_to_the_batchs_end(nlp):
    threads = []

    def texts():
        for text in TEXTS[:30]:
            threads.append(threading.get_ident())
            yield text

    n_read = [len(threads) for _ in nlp.pipe(texts(), batch_size=10)]
    assert n_read == [10] * 10 + [20] * 10 + [30] * 10
    assert set(threads) == {threading.get_ident()}


def test_a_repeated_sentence_is_encoded_once(nlp, monkeypatch):
    engine, encoded = nlp.get_pipe("admul").predictor.engine, []
    start = engine.start
    monkeypatch.setattr(engine, "start", lambda w, pool: encoded.extend(w) or start(w, pool))
    assert len(list(nlp.pipe(TEXTS[:20] * 3))) == 60 and len(encoded) == 20


def test_a_reader_that_stops_early_leaves_no_thread(nlp):
    before = threading.active_count()
    docs = nlp.get_pipe("admul").pipe(map(nlp.make_doc, TEXTS))
    next(docs)
    assert threading.active_count() > before
    docs.close()
    assert threading.active_count() == before


def test_the_error_handler_gets_the_docs_that_failed(nlp, monkeypatch):
    detector, failed = nlp.get_pipe("admul"), []
    annotate = detector.set_annotations

    def choosy(docs, values):
        if any(doc.text == TEXTS[20] for doc in docs):
            raise ValueError
        annotate(docs, values)

    monkeypatch.setattr(detector, "set_annotations", choosy)
    monkeypatch.setattr(detector, "get_error_handler", lambda: lambda *a: failed.extend(a[2]))
    passed = list(detector.pipe(map(nlp.make_doc, TEXTS[:40])))
    assert 0 < len(failed) < 20 and sorted(d.text for d in passed + failed) == sorted(TEXTS[:40])
