import gc
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.matcher import Matcher
from spacy.tokens import Doc, DocBin
from spacy.training import Example

TEXT = "The scandal rocked the government."


def test_saving_and_loading(nlp, scores, tmp_path):
    unused = spacy.blank("en")
    unused.add_pipe("metaphor_detector")
    unused.to_disk(tmp_path)
    from_bytes = spacy.blank("en")
    from_bytes.add_pipe("admul", config={"weights": "gone"})
    sourced = spacy.blank("en")
    sourced.add_pipe("admul", source=nlp)
    copies = [
        spacy.load(tmp_path),
        from_bytes.from_bytes(nlp.to_bytes()),
        pickle.loads(pickle.dumps(nlp)),
        sourced,
    ]
    assert [scores(copy(TEXT)) for copy in copies] == [scores(nlp(TEXT))] * 4
    strict = spacy.load(tmp_path, config={"components.metaphor_detector.threshold": 1.0})
    assert strict(TEXT)._.metaphor_rate == 0


def test_training_another_pipe_leaves_ours_alone(nlp, scores):
    both = spacy.blank("en")
    both.add_pipe("admul")
    both.add_pipe("textcat")
    examples = [Example.from_dict(both.make_doc(TEXT), {"cats": {"a": 1, "b": 0}})]
    optimiser = both.initialize(lambda: examples)
    with pytest.warns(UserWarning, match="no metaphor gold"):
        losses = both.update(examples, sgd=optimiser)
    assert losses["textcat"] > 0 and scores(both(TEXT)) == scores(nlp(TEXT))


def test_two_detectors_share_a_pipeline_and_leave_no_stale_marks(nlp, marks):
    both = spacy.blank("en")
    both.add_pipe("admul", config={"threshold": 0.0})
    both.add_pipe("admul", "other", config={"spans_key": "other", "extension_prefix": "other_"})
    doc = both(TEXT)
    assert (doc._.metaphor_rate, doc._.other_metaphor_rate) == (1, 1 / 5)
    assert marks(nlp(doc)) == ["rocked"] and doc[1]._.metaphor_novelty == 0
    assert doc.spans["other"][0].text == "rocked" and doc[2]._.other_is_metaphor


def test_results_survive_spacys_containers(nlp, marks, scores):
    doc = nlp(TEXT)
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    fields = ["is_metaphor", "metaphor_score", "metaphor_rate"]
    for copy in (
        next(DocBin().from_bytes(stored).get_docs(nlp.vocab)),
        Doc(nlp.vocab).from_json(doc.to_json(underscore=fields)),
    ):
        assert (marks(copy), scores(copy)) == (["rocked"], scores(doc))
    with pytest.warns(UserWarning, match="metaphor_rate"):
        assert marks(Doc.from_docs([doc, doc])) == ["rocked"] * 2
    matcher = Matcher(nlp.vocab)
    matcher.add("M", [[{"_": {"is_metaphor": True, "metaphor_score": {">": 0.5}}}]])
    assert [span.text for span in matcher(doc, as_spans=True)] == ["rocked"]


def test_merged_tokens_are_tagged(nlp, marks):
    doc = nlp(TEXT)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    for tagged in (Doc(nlp.vocab).from_bytes(doc.to_bytes()), doc.copy(), doc):
        assert marks(tagged) == [span.text for span in tagged.spans["metaphors"]] == ["rocked"]
    assert marks(nlp(doc)) == [span.text for span in doc.spans["metaphors"]] == ["rocked"]


def test_spans_can_be_counted_after_their_doc_is_gone(nlp):
    spans = nlp(TEXT).spans["metaphors"]
    gc.collect()
    assert len(spans) == 1


def test_a_memory_zone_forgets_new_words(marks):
    nlp = spacy.blank("en")
    nlp.add_pipe("admul")
    for word in ("zzyzx", "qwxyz"):
        with nlp.memory_zone():
            assert "rocked" in marks(nlp(f"{word}! {TEXT}"))
        assert word not in nlp.vocab.strings


def test_threads_share_one_pipeline(nlp, scores):
    shared = spacy.blank("en")
    shared.add_pipe("admul")
    texts = [f"{TEXT} It lasted {n} days." for n in range(40)]
    with ThreadPoolExecutor(4) as pool:
        found = list(map(scores, pool.map(shared, texts)))
    assert found == [scores(nlp(text)) for text in texts]


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_worker_processes_after_the_parent_has_predicted(tmp_path):
    script = tmp_path / "workers.py"
    script.write_text("""
import multiprocessing, numpy, spacy
if __name__ == "__main__":
    texts = [f"Prices soared for {'many ' * n}days." for n in range(8)]
    for method, precision in [("fork", "int8"), ("fork", "float32"), ("spawn", "int8")]:
        multiprocessing.set_start_method(method, force=True)
        nlp = spacy.blank("en")
        nlp.add_pipe("admul", config={"precision": precision, "device": "cpu"})
        alone, shared = (
            [t._.metaphor_score for d in nlp.pipe(texts, n_process=n, batch_size=2) for t in d]
            for n in (1, 2)
        )
        print(numpy.allclose(alone, shared, atol=1e-4) and max(shared) > 0.5)
""")
    printed = subprocess.check_output([sys.executable, script], text=True, timeout=300)
    assert printed.split() == ["True"] * 3
