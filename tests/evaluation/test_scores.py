import json

import numpy as np
import pytest
from scipy.stats import bootstrap
from sklearn.metrics import f1_score
from typer.testing import CliRunner

from spacy_admul.cli import app
from spacy_admul.corpora.docbin import write_docbin
from spacy_admul.doc.gold import Sentence
from spacy_admul.doc.scoring import Outcomes, best_threshold
from spacy_admul.errors import AdmulError
from spacy_admul.evaluation.scores import calibration_error, summarise, with_interval
from spacy_admul.evaluation.variants import as_raw_paragraphs
from spacy_admul.training.own_data import split_by_document


def outcomes(gold, scores, sentence):
    blank = np.full(len(gold), "")
    gold, scores = np.array(gold, int), np.array(scores)
    return Outcomes(gold, (scores > 0.5).astype(int), scores, np.array(sentence), blank, blank)


def test_intervals_resample_sentences():
    rng = np.random.default_rng(0)
    # Ten copies of each word: resampling words would make the interval three times too narrow.
    gold = rng.random(200) < 0.3
    marked = gold ^ (rng.random(200) < 0.2)
    summary = summarise(outcomes(*(np.repeat(a, 10) for a in (gold, marked, np.arange(200)))))

    def f1(a, b):
        return 2 * (a * b).sum() / (a.sum() + b.sum())

    expected = bootstrap((gold, marked), f1, paired=True, method="percentile", rng=rng)
    assert summary["f1"] == pytest.approx(f1_score(gold, marked))
    assert summary["intervals"]["f1"] == pytest.approx(expected.confidence_interval, abs=0.015)


def test_a_group_with_nothing_to_find_has_no_f1():
    summary = summarise(outcomes([0] * 6, [0.1] * 6, range(6)))
    assert (summary["f1"], with_interval(summary, "f1"), summary["accuracy"]) == (None, "", 1)
    assert summarise(outcomes([0, 0], [0.1, 0.9], range(2)))["f1"] == 0


def test_calibration_error():
    found = calibration_error(np.array([1, 0, 0, 0]), np.array([0.9, 0.9, 0.1, 0.1]))
    assert found == pytest.approx(0.5 * 0.4 + 0.5 * 0.1)


def test_the_threshold_falls_between_the_classes():
    threshold, f1 = best_threshold(np.array([0, 0, 1, 1]), np.array([0.1, 0.6, 0.8, 0.9]))
    assert 0.6 < threshold <= 0.8 and f1 == 1


def test_raw_paragraphs_are_plain_text(nlp):
    texts = ["‘ I do n't know ’ , he said .", "Why ( not ) ?"]
    sentences = [Sentence(t.split(), [0] * len(t.split()), meta={"doc": "a"}) for t in texts]
    (example,) = as_raw_paragraphs(nlp, sentences)
    assert example.predicted.text == "‘I don't know’, he said. Why (not)?"


def test_evaluate_reports_by_word_class_and_genre(tmp_path):
    words, pos = ["The", "scandal", "rocked", "them"], ["DET", "NOUN", "VERB", "PRON"]
    sentences = [
        Sentence(words, [0, 0, 1, None], pos, meta={"genre": "news"}),
        Sentence(words, [0, 1, None, None], pos, meta={"genre": "fiction"}),
    ]
    write_docbin(sentences, tmp_path / "gold.spacy")
    arguments = ["evaluate", str(tmp_path / "gold.spacy"), "-o", str(tmp_path / "scores.json")]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    report = json.loads((tmp_path / "scores.json").read_text("utf-8"))
    assert [report["overall"][key] for key in ("n_words", "precision", "recall")] == [5, 1, 0.5]
    assert {name: s["f1"] for name, s in report["by"]["genre"].items()} == {"fiction": 0, "news": 1}
    assert report["by"]["word class"]["VERB"]["f1"] == 1
    assert "66.7" in result.stdout and "genre: news" in result.stdout


def test_dev_is_held_out_by_document():
    sentences = [Sentence(["a", "b"], [0, 1], meta={"doc": f"d{i % 20}"}) for i in range(100)]
    train, dev = split_by_document(sentences, 0.2, seed=0)
    assert (len(train), len(dev)) == (80, 20)
    assert not {s.meta["doc"] for s in train} & {s.meta["doc"] for s in dev}
    with pytest.raises(AdmulError, match="two documents"):
        split_by_document(sentences[::20], 0.2, seed=0)
