from pathlib import Path

import pytest

from spacy_admul.errors import AdmulError
from spacy_admul.papers.grid import Grid
from spacy_admul.papers.page import write_page
from spacy_admul.papers.results import Results
from spacy_admul.runtime.weights import Weights

GRID, FOLDER = Path("configs/experiments.yml"), Path("docs/results")
CLAIM = {"claim": "It works", "tables": ["near", "far"], "row": "Full", "set": "Toy"}
ROWS = {"Full": {"published": {"Toy": 78}}, "Less": {"published": {"Toy": 76}, "epochs": 1}}
TABLES = {"near": {"rows": ROWS}, "far": {"rows": ROWS, "training.batcher.size": 2}}


def store(table, row, scores, size="cpu", **more):
    results = Results(FOLDER, size)
    for key, f1 in zip(Grid(GRID, size, results).row(table, row).keys, scores, strict=True):
        results.add(key, {"encoder": table, "scores": {"Toy": {"f1": f1 / 100}}} | more)


def page():
    write_page(GRID, FOLDER, Path("papers.md"))
    return Path("papers.md").read_text("utf-8")


def verdict():
    return next(line for line in page().splitlines() if line.startswith("| It works"))


def test_the_run_nearest_to_the_paper_decides_a_score(small_grid):
    small_grid([CLAIM], **TABLES)
    assert verdict() == "| It works | 78.0 | not run | Its table has no results. |"
    store("far", "Full", [77.0])
    assert verdict() == "| It works | 78.0 | 77.0 | [far](#far-cpu) | holds |"
    store("near", "Full", [76.9])
    assert verdict().endswith("| 76.9 | [near](#near-cpu) | doesn't hold | Not known. |")
    store("far", "Full", [80], size="paper")
    assert verdict().endswith("| 80.0 | [far](#far-paper) | holds |")


@pytest.mark.parametrize(
    ("full", "ours", "end"),
    [
        ([71, 62.1, 53.2], "+1.1 (+0.9 to +1.3)", "| holds |"),
        ([70, 61.1, 51.9], "+0.0 (-0.2 to +0.2)", "and excludes the paper's gain. |"),
        ([73, 61, 52], "+1.0 (-3.3 to +5.3)", "includes both zero and the paper's gain. |"),
        ([69, 60.1, 50.9], "-1.0 (-1.2 to -0.8)", "shows a loss. |"),
        ([71.1], "+1.1 (one run each)", "| holds |"),
        ([71], "+1.0 (one run each)", "shows no clear gain. |"),
    ],
)
def test_a_gain_is_judged_on_paired_differences(small_grid, full, ours, end):
    table = {"rows": ROWS, "seeds": list(range(len(full)))}
    small_grid([CLAIM | {"over": "Less", "tables": ["near"]}], near=table)
    store("near", "Full", full)
    assert "not run" in verdict()
    store("near", "Less", [70, 61, 52][: len(full)])
    assert f"| +2.0 | {ours} |" in verdict() and verdict().endswith(end)


def test_a_gain_in_f1_has_the_gain_in_accuracy_beside_it(small_grid):
    small_grid(near={"rows": ROWS, "tests": {"Toy": "toy.spacy"}, "gains": [["Full", "Less"]]})
    results = Results(FOLDER, "cpu")
    for row, f1, accuracy in [("Full", 0.73, 0.85), ("Less", 0.70, 0.86)]:
        (key,) = Grid(GRID, "cpu", results).row("near", row).keys
        results.add(key, {"encoder": "near", "scores": {"Toy": {"f1": f1, "accuracy": accuracy}}})
    assert "| +3.0 (one run each) | -1.0 (one run each) |" in page()


def test_a_cause_is_named_only_on_evidence(small_grid):
    evidence = [{"cause": "The batch", "row": "near/Full", "over": "far/Full"}]
    small_grid([CLAIM | {"evidence": evidence}], **TABLES)
    store("near", "Full", [72])
    assert "Not known." in verdict()
    store("far", "Full", [70.5])
    assert "The batch is not shown to count: +1.5" in verdict()
    store("far", "Full", [68])
    assert "The batch counts: +4.0" in verdict()


def test_the_card_of_trained_weights_can_be_evidence(small_grid):
    evidence = [{"cause": "Our recipe", "weights": "fast", "over": "near/Full"}]
    claim = CLAIM | {"tables": ["near"], "evidence": evidence}
    rows = {"Full": {"published": {"Toy": 78, "VUA All": 79}}}
    small_grid([claim, claim | {"claim": "On VUA", "set": "VUA All"}], near={"rows": rows})
    results = Results(FOLDER, "cpu")
    (key,) = Grid(GRID, "cpu", results).row("near", "Full").keys
    on_card = Weights.load("fast").description.records["scores"]["sets"]["VUA All"]["overall"]
    scores = {"Toy": {"f1": 0.5}, "VUA All": {"f1": on_card["f1"] - 0.03}}
    results.add(key, {"encoder": "near", "scores": scores})
    assert "Not known." in verdict() and "| Our recipe counts: +3.0 (one run each). |" in page()


def test_folds_show_the_papers_rule_beside_the_honest_figure(small_grid):
    small_grid([CLAIM | {"tables": ["near"]}], near={"rows": ROWS, "folds": {"Toy": 2}})
    store("near", "Full", [70, 72], best_epoch_on_test={"Toy": 0.79})
    assert "| 79.0 by the paper's rule, 71.0 without |" in verdict() and "| holds" in verdict()


@pytest.mark.parametrize(("digest", "shown"), [("0abc", "0abc"), (None, "unrecorded")])
def test_results_from_replaced_weights_are_stale(small_grid, monkeypatch, digest, shown):
    start = {"initialize.components.admul.encoder": None, "components.admul.weights": "fast"}
    small_grid([CLAIM | {"tables": ["near"]}], near={"rows": ROWS} | start)
    with monkeypatch.context() as earlier:
        earlier.setattr("spacy_admul.papers.grid.hash_of", lambda _: digest)
        store("near", "Full", [80])
    assert "not run" in verdict() and f"stale: 80.0, from weights `{shown}`" in page()
    store("near", "Full", [79])
    assert "| 79.0 |" in verdict() and "stale:" not in page()


def test_rows_that_cannot_be_compared_are_named(small_grid, experiment):
    small_grid(near={"rows": ROWS, "gains": [["Full", "Lss"]]})
    with pytest.raises(AdmulError, match="row 'Lss' of 'near', but has none"):
        experiment()
    rows = ROWS | {"Less": {"seeds": [1]}}
    small_grid([CLAIM | {"over": "Less", "tables": ["near"]}], near={"rows": rows})
    with pytest.raises(AdmulError, match="same seeds and folds"):
        page()
