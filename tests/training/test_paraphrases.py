import json
from pathlib import Path

import numpy as np

from spacy_admul.corpora.published.munch import Target, read_munch
from spacy_admul.evaluation.paraphrases import score_paraphrases
from spacy_admul.paraphrase.candidates import FEATURES, Candidates
from spacy_admul.paraphrase.ranker import Ranker
from spacy_admul.training.paraphrases import fit_ranker


def example(number, random):
    """The encoder's likeliest word is the answer, and the one it calls opposite is."""
    words = [f"{letter}{number}" for letter in "abcd"]
    features = random.normal(size=(4, len(FEATURES)))
    apt, contrary = random.permutation(4)[:2]
    features[apt, FEATURES.index("restated")] += 6
    features[contrary, FEATURES.index("opposite")] += 6
    features[:, FEATURES.index("vividness")] = 0
    opposed = np.zeros((5, 5), bool)
    opposed[0, contrary + 1] = True
    target = Target(f"text {number % 5}", "Prices soared.", 7, 13, (words[apt],))
    return target, Candidates("soar", words, words, features, opposed)


def test_the_ranker_learns_from_features_and_not_from_a_texts_own_answers(tmp_path):
    random = np.random.default_rng(0)
    examples = [example(number, random) for number in range(120)]
    fit_ranker(examples[:100], [target for target, _ in examples[:100]]).save(tmp_path / "r.json")
    ranker = Ranker.load(tmp_path / "r.json")
    assert ranker.apt.weights["chosen_for_it"] == 0
    assert ranker.people.asked == {"soar": 100}
    for target, found in examples[100:]:
        chosen = ranker.choose(found)
        assert chosen[0] == target.answers[0]
        assert found.words[found.opposed[0].argmax() - 1] not in chosen


def test_scores():
    targets = [Target("a", "", 0, 0, ("rose", "grew"))] * 4
    scores = score_paraphrases(targets, [["Rose"], ["fell", "grew"], ["rise"], []])
    assert (scores["first_right"], scores["mean_reciprocal_rank"]) == (0.25, 0.375)
    assert scores["nothing_offered"] == 0.25


def test_munch_is_split_by_vuas_texts(assets):
    fitting, test = read_munch(assets)
    assert (len(fitting), len(test)) == (2141, 812)
    assert not {target.text_id for target in fitting} & {target.text_id for target in test}


def test_the_manual_gives_the_measured_figures():
    docs = Path(__file__).parents[2] / "docs"
    scores = json.loads((docs / "results" / "paraphrases.json").read_bytes())
    figures = [f"{scores[name]:.1%}" for name in ("first_right", "any_right", "nothing_offered")]
    page = (docs / "paraphrases.md").read_text("utf-8")
    assert all(f"| {x} |" in page for x in [*figures, f"{scores['mean_reciprocal_rank']:.3f}"])
