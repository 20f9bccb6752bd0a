"""What spaCy lets users do with a pipeline and its Docs, on all components and both models."""

import gc
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.matcher import Matcher
from spacy.tokens import Doc, DocBin
from spacy.training import Example

PLAIN = "The scandal rocked the government."
TEXT = f"{PLAIN} He spiled the beans."


def test_saving_and_loading(add_all, full, results, tmp_path):
    add_all().to_disk(saved := tmp_path / "never used")
    sourced = spacy.blank("en")
    for name in full.pipe_names:
        sourced.add_pipe(name, source=full)
    expected = results(full(TEXT))
    assert results(sourced(TEXT)) == expected
    assert results(spacy.load(saved)(TEXT)) == expected
    assert results(add_all(weights="gone").from_bytes(full.to_bytes())(TEXT)) == expected
    assert results(pickle.loads(pickle.dumps(full))(TEXT)) == expected
    changes = {"components.admul.threshold": 1.0, "components.admul.device": "cpu"}
    strict = spacy.load(saved, config=changes)
    assert strict(TEXT)._.metaphor_rate == 0 and strict.get_pipe("admul").device.type == "cpu"
    shutil.rmtree(saved)


def test_the_second_factory_name_saves_and_loads(nlp, scores, tmp_path):
    unused = spacy.blank("en")
    unused.add_pipe("metaphor_detector")
    unused.to_disk(tmp_path)
    assert scores(spacy.load(tmp_path)(PLAIN)) == scores(nlp(PLAIN))
    strict = spacy.load(tmp_path, config={"components.metaphor_detector.threshold": 1.0})
    assert strict(PLAIN)._.metaphor_rate == 0


def test_training_another_pipe_leaves_ours_alone(add_all, full, results):
    both = add_all()
    both.add_pipe("textcat")
    examples = [Example.from_dict(both.make_doc(TEXT), {"cats": {"a": 1, "b": 0}})]
    optimiser = both.initialize(lambda: examples)
    with pytest.warns(UserWarning, match="no metaphor gold"):
        losses = both.update(examples, sgd=optimiser)
    assert losses["textcat"] > 0 and results(both(TEXT)) == results(full(TEXT))


def test_two_detectors_share_a_pipeline_and_leave_no_stale_marks(add_all, full, results):
    both = add_all(threshold=0.0)
    both.add_pipe("admul", "other", config={"spans_key": "other", "extension_prefix": "other_"})
    doc = both(PLAIN)
    assert (doc._.metaphor_rate, doc._.other_metaphor_rate) == (1, 1 / 5)
    assert results(full(doc)) == results(full(PLAIN)) and doc[1]._.metaphor_novelty == 0
    assert doc.spans["other"][0].text == "rocked" and doc[2]._.other_is_metaphor
    assert results(full(full(TEXT))) == results(full(TEXT))


def test_results_survive_spacys_containers(full, results):
    doc = full(TEXT)
    expected = results(doc)
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    assert results(next(DocBin().from_bytes(stored).get_docs(full.vocab))) == expected
    assert results(pickle.loads(pickle.dumps(doc))) == expected
    with pytest.warns(UserWarning, match="metaphor_rate"):
        assert results(Doc.from_docs([doc, doc])) == {k: v * 2 for k, v in expected.items()}


@pytest.mark.parametrize("text", [TEXT, "He poured the milk.", "Becuase", ""])
def test_every_field_goes_through_json_whether_or_not_anything_was_found(full, results, text):
    fields = ["is_metaphor", "corrected", "metaphor_rate"]
    fields += ["metaphor_score", "metaphor_novelty", "metaphor_pos"]
    doc = full(text)
    copy = Doc(full.vocab).from_json(doc.to_json(underscore=fields))
    found, expected = results(copy), results(doc)
    # spaCy's JSON has no place for a span's id.
    assert found.pop("idioms") == [(idiom, "") for idiom, _ in expected.pop("idioms")]
    assert found == expected and copy._.metaphor_rate == doc._.metaphor_rate


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ({"is_metaphor": True, "metaphor_score": {">": 0.5}}, "rocked"),
        ({"corrected": "spilled"}, "spiled"),
    ],
)
def test_matcher_patterns(full, pattern, expected):
    matcher = Matcher(full.vocab)
    matcher.add("M", [[{"_": pattern}]])
    assert matcher(full(TEXT), as_spans=True)[0].text == expected


def test_merged_tokens_are_tagged(full, marks):
    doc = full(PLAIN)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    for tagged in (Doc(full.vocab).from_bytes(doc.to_bytes()), doc.copy(), doc):
        assert marks(tagged) == [span.text for span in tagged.spans["metaphors"]] == ["rocked"]
    assert marks(full(doc)) == [span.text for span in doc.spans["metaphors"]] == ["rocked"]


@pytest.mark.parametrize("merged_first", [True, False])
def test_beside_a_real_pipeline_that_merges(full, results, merged_first):
    nlp = pytest.importorskip("en_core_web_sm").load()
    nlp.add_pipe("merge_entities")
    nlp.add_pipe("merge_noun_chunks")
    text = "The scandal rocked the New York Stock Exchange. Ann Lee spiled the beans."
    without = nlp(text)
    for name in full.pipe_names:
        nlp.add_pipe(name, source=full, before=None if merged_first else "merge_entities")
    doc = nlp(text)
    assert "the New York Stock Exchange" in [token.text for token in doc]
    attributes = ["ORTH", "POS", "HEAD", "DEP", "ENT_TYPE", "SENT_START"]
    assert (doc.to_array(attributes) == without.to_array(attributes)).all()
    found = results(doc)
    assert found["marks"][0] == found["spans"][0] == "rocked" and "spilled" in found["corrected"]
    assert [entry for _, entry in found["idioms"]] == ["spill the beans"]


def test_spans_can_be_counted_after_their_doc_is_gone(nlp):
    spans = nlp(PLAIN).spans["metaphors"]
    gc.collect()
    assert len(spans) == 1


def test_a_memory_zone_forgets_new_words(add_all, results):
    nlp = add_all()
    for word in ("zzyzx", "qwxyz"):
        with nlp.memory_zone():
            found = results(nlp(f"{word}! {TEXT}"))
            assert "rocked" in found["marks"] and found["idioms"][0][1] == "spill the beans"
        assert word not in nlp.vocab.strings


def test_threads_share_one_pipeline(add_all, full, results):
    texts = [f"He spiled the beans on {n} days." for n in range(24)]
    with ThreadPoolExecutor(4) as pool:
        found = list(map(results, pool.map(add_all(), texts)))
    assert found == [results(full(text)) for text in texts]


WORKERS = """
import multiprocessing, pickle, sys, numpy
if __name__ == "__main__":
    nlp = pickle.loads(sys.stdin.buffer.read())
    texts = [f"He spiled the beans as prices soared for {'many ' * n}days." for n in range(8)]
    alone = list(nlp.pipe(texts))
    for method in sys.argv[1:]:
        multiprocessing.set_start_method(method, force=True)
        shared = list(nlp.pipe(texts, n_process=2, batch_size=2))
        ours, theirs = ([t._.metaphor_score for d in docs for t in d] for docs in (alone, shared))
        last = shared[-1]
        print(numpy.allclose(ours, theirs, atol=1e-4), last[1]._.corrected, *last.spans["idioms"])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.parametrize(
    ("precision", "methods"), [("int8", "fork forkserver spawn"), ("float32", "fork")]
)
def test_worker_processes_after_the_parent_has_predicted(add_all, tmp_path, precision, methods):
    (script := tmp_path / "workers.py").write_text(WORKERS)
    nlp = pickle.dumps(add_all(precision=precision, device="cpu"))
    command = [sys.executable, script, *methods.split()]
    printed = subprocess.check_output(command, input=nlp, timeout=300).decode()
    assert printed.splitlines() == ["True spilled spiled the beans" for _ in methods.split()]
