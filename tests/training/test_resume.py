import io
from collections import Counter
from itertools import islice

import pytest
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config

from spacy_admul.corpora.docbin import write_docbin
from spacy_admul.doc.gold import TRAINED_AS, Sentence, gold_task
from spacy_admul.pipeline.detector import MetaphorDetector
from spacy_admul.pipeline.shim import AdmulShim
from spacy_admul.runtime.weights import Weights
from spacy_admul.training.project import project_folder
from spacy_admul.training.stream import mixed_tasks


@pytest.fixture
def corpus(metaphors, senses, tmp_path):
    write_docbin(metaphors, tmp_path / "metaphors.spacy")
    write_docbin(senses, tmp_path / "senses.spacy")
    return str(tmp_path / "metaphors.spacy"), str(tmp_path / "senses.spacy")


def test_every_batch_mixes_the_tasks_in_the_set_ratio(nlp, corpus):
    sources = {"a": {"path": corpus[0], "share": 3}, "b": {"path": corpus[1], "share": 1}}
    stream = mixed_tasks(sources, batch_size=8)(nlp)
    for _ in range(5):
        tasks = Counter(gold_task(example.reference) for example in islice(stream, 8))
        assert tasks == {"metaphor": 6, "sense": 2}


def test_interleaving_spreads_each_corpus_over_the_epoch_once(nlp, corpus):
    sources = {"a": {"path": corpus[0]}, "b": {"path": corpus[1], "task": "other"}}
    mixture = mixed_tasks(sources, batch_size=3, interleave=True)
    golds = [example.reference for example in islice(mixture(nlp), 9)]
    assert mixture.steps_per_epoch() == 3
    assert [gold.user_data.get(TRAINED_AS) for gold in golds] == [
        task for task in (None, "other", None) for _ in range(3)
    ]
    assert len({gold.text for gold in golds}) == 9


def test_a_limit_keeps_a_sources_first_sentences(nlp, corpus, metaphors):
    mixture = mixed_tasks({"a": {"path": corpus[0], "limit": 2}}, batch_size=1)
    seen = {tuple(t.text for t in example.reference) for example in islice(mixture(nlp), 9)}
    assert seen == {tuple(s.words) for s in metaphors[:2]} and mixture.steps_per_epoch() == 2


def test_batches_of_targets_show_each_label_once_in_an_epoch(nlp, corpus, metaphors):
    mixture = mixed_tasks({"a": {"path": corpus[0]}}, batch_size=1, by_target=True)
    examples = islice(mixture(nlp), mixture.steps_per_epoch())
    golds = [Sentence.from_doc(example.reference) for example in examples]
    assert {len(gold.labels) - gold.labels.count(None) for gold in golds} == {1}

    def labels(sentences):
        return sorted(
            (s.words, i, y) for s in sentences for i, y in enumerate(s.labels) if y in (0, 1)
        )

    assert labels(golds) == labels(metaphors)


def test_a_resumed_run_ends_like_an_unbroken_one(corpus, encoder, monkeypatch, tmp_path):
    progress, learn = [], AdmulShim.learn

    def score(detector, examples, **_):
        """Step 8 is the best, by far."""
        return {"metaphor_r": 0.0 if detector.paused else 1 - abs(detector.progress - 0.4)}

    monkeypatch.setattr(MetaphorDetector, "score", score)

    def run(name, stop_at=None, device="auto"):
        def counted(shim, examples):
            if len(progress) == stop_at:
                raise KeyboardInterrupt
            progress.append(shim.progress)
            return learn(shim, examples)

        progress.clear()
        monkeypatch.setattr(AdmulShim, "learn", counted)
        overrides = {
            "paths.train": corpus[0],
            "paths.dev": corpus[0],
            "paths.senses": corpus[1],
            "paths.checkpoints": str(tmp_path / name / "checkpoints"),
            "initialize.components.admul.encoder": encoder,
            "components.admul.device": device,
            "training.max_steps": 20,
            "training.eval_frequency": 4,
            "training.batcher.size": 4,
            "training.optimizer.learn_rate.warmup_steps": 2,
            "training.optimizer.learn_rate.initial_rate": 3e-3,
            "training.score_weights": {"metaphor_f": 0.0, "metaphor_r": 1.0},
        }
        (tmp_path / name).mkdir(exist_ok=True)
        config = load_config(project_folder() / "configs" / "admul.cfg", overrides)
        train(init_nlp(config), tmp_path / name, stdout=io.StringIO())
        return [
            Weights.load(tmp_path / name / m / "admul").digest for m in ("model-best", "model-last")
        ]

    unbroken = run("unbroken")
    assert unbroken[0] != unbroken[1]
    assert progress == [step / 20 for step in range(21)]
    with pytest.raises(KeyboardInterrupt):
        run("broken", stop_at=18)
    assert run("broken", device="cpu") == unbroken
    assert progress[-5:] == [step / 20 for step in range(16, 21)] and len(progress) <= 6
    assert not list((tmp_path / "broken").rglob("*.pt"))
