import re
import shutil
from itertools import islice
from pathlib import Path

import pytest
import spacy
from spacy.util import registry

from spacy_admul.corpora.docbin import write_docbin
from spacy_admul.corpora.published.conversion import count
from spacy_admul.doc.gold import Sentence
from spacy_admul.errors import AdmulError
from spacy_admul.papers.grid import Grid
from spacy_admul.papers.page import write_page
from spacy_admul.papers.results import Results
from spacy_admul.papers.settings import SIZES
from spacy_admul.papers.splits import read_splits
from spacy_admul.pipeline.shim import AdmulShim
from spacy_admul.training.project import project_folder

ROOT = project_folder()
GRID = Path("configs/experiments.yml")
SLANTED = {
    "training.optimizer.learn_rate": {
        "@schedules": "slanted_triangular.v1",
        "max_rate": 3e-3,
        "num_steps": "${training.max_steps}",
    }
}


def test_the_papers_configs_run_on_a_shrunken_deberta(make_encoder, experiment):
    options = "--size", "paper", "--trial", "--encoder", make_encoder("deberta-v2")
    lines = experiment("ablation", "moh-x", "trofi", "vua-all", "--row", "AdMul", *options)
    assert "pairs, batches of 64 targets" in lines
    for name in ("VUA Verb", "MOH-X", "TroFi", "VUA All", "VUA All: VERB"):
        assert re.search(rf"Set: {name}; The paper's F1: [\d.]+; Our F1: \d", lines)
    assert not Path("docs").exists()


def test_the_runs_that_decide_the_claims_work_on_a_toy_encoder(encoder, experiment):
    lines = experiment("ablation-roberta", "trofi", "ets", "--trial", "--encoder", encoder)
    assert re.search(r"Row: AdMul; Over: No basic senses; On: VUA Verb; .*: \+3.7; Our gain", lines)
    assert re.search(r"Set: TroFi; The paper's F1: 74.7; .*Ours by the paper's rule: \d", lines)
    assert re.search(r"embeddings trained; Set: AllPOS; The paper's F1: 71.8; Our F1: \d", lines)


@pytest.mark.parametrize("size", SIZES)
def test_every_row_of_the_shipped_grid_is_a_different_run_within_its_table(size):
    grid = Grid(GRID, size, Results(Path(), size))
    for table in set(grid.tables) - {"sweeps"}:
        keys = [cell.key for row in grid.rows(table) for cell in row.cells]
        assert len(keys) == len(set(keys))


def test_a_record_stored_by_the_first_release_keeps_its_key():
    row = Grid(GRID, "cpu", Results(Path(), "cpu")).row("ets-frozen", "Baseline")
    assert row.keys == ["fda82c27ba75"]


def test_folds_test_each_document_once_and_keep_it_out_of_train_and_dev():
    row = Grid(GRID, "cpu", Results(Path(), "cpu")).rows("moh-x-adapted")[0]
    tested = []
    for splits in map(read_splits, row.cells):
        parts = splits.train, splits.dev, splits.tests["MOH-X"]
        documents = [{sentence.meta["doc"] for sentence in part} for part in parts]
        assert all(documents) and sum(map(len, documents)) == len(set().union(*documents)) == 12
        tested += documents[2]
    assert len(tested) == len(set(tested)) == 12


def test_the_papers_folds_train_on_nine_with_as_many_senses():
    for cell in Grid(GRID, "cpu", Results(Path(), "cpu")).rows("moh-x", "AdMul")[0].cells:
        splits = read_splits(cell.changed({"paths.senses": "corpus/trofi.spacy"}))
        assert not splits.dev and len(splits.train) + len(splits.tests["MOH-X"]) == 24
        surplus = count(splits.senses)["labelled"] - count(splits.train)["labelled"]
        assert 0 <= surplus < len(splits.senses[-1].words)


def test_rows_of_one_seed_get_the_same_tenth_in_the_same_order():
    def seen(cell):
        write_docbin(read_splits(cell.changed({"train_share": 0.5})).train, Path("part.spacy"))
        settings = cell.changed({"paths.train": "part.spacy"}).config.interpolate()
        reader = registry.resolve({"reader": settings["corpora"]["train"]})["reader"]
        gold = (Sentence.from_doc(example.reference) for example in reader(spacy.blank("en")))
        return list(islice((s.meta["sentence"] for s in gold if s.task == "metaphor"), 50))

    full, _, alone = Grid(GRID, "cpu", Results(Path(), "cpu")).rows("ablation-tenth")
    assert seen(full.cells[0]) == seen(alone.cells[0])
    assert len(set(seen(full.cells[0]))) == 12
    assert set(seen(full.cells[0])) != set(seen(full.cells[1]))


def test_one_run_of_a_search_serves_several_epoch_counts(small_grid, experiment, records):
    search = {"folds": {"Toy": 4}, "first_folds": 1, "choose_epoch": False, "score_from_epoch": 2}
    small_grid(
        search=search | {"epochs": 4, "rows": {"Plain": {}}},
        final={"best_of": "search", "rows": {"Plain": {}}},
    )
    assert "paper's rule" not in experiment("search")
    (record,) = records()
    assert list(record["fold_f1_by_epoch"]) == ["2", "3", "4"]
    assert (record["epoch"], record["scores"]["Toy"]["f1"]) == (4, record["fold_f1_by_epoch"]["4"])

    results = Results(Path("docs/results"), "cpu")
    results.add(*results.records, record | {"fold_f1_by_epoch": {"2": 0.7, "3": 0.5, "4": 0.6}})
    assert Grid(GRID, "cpu", results).rows("final")[0].cells[0].protocol.epochs == 2


def test_the_epoch_comes_from_dev_and_a_broken_run_resumes(
    small_grid, monkeypatch, experiment, records
):
    monkeypatch.setattr("spacy_admul.papers.cell._FEWEST_STEPS_TO_RESUME", 0)
    small_grid(folds={"folds": {"Toy": 4}, "first_folds": 2, "rows": {"Plain": {}}})
    steps, learn, stop_at = [], AdmulShim.learn, None

    def counted(shim, examples):
        if len(steps) == stop_at:
            raise KeyboardInterrupt
        steps.append(1)
        return learn(shim, examples)

    monkeypatch.setattr(AdmulShim, "learn", counted)
    assert "Ours by the paper's rule" in experiment()
    unbroken = records()
    for record in unbroken:
        assert record["epoch"] == record["dev_f1"].index(max(record["dev_f1"])) + 1
        assert record["best_epoch_on_test"]["Toy"] >= record["scores"]["Toy"]["f1"]

    shutil.rmtree("docs")
    steps, stop_at = [], 18
    experiment()
    assert len(records()) == 1
    steps, stop_at = [], None
    experiment()
    assert 0 < len(steps) < 10
    untimed = {"targets_per_second": 0, "processor_seconds": 0}
    assert [r | untimed for r in records()] == [r | untimed for r in unbroken]


def test_a_table_takes_the_searchs_best_settings_and_writes_a_submission(
    small_grid, experiment, records
):
    rates = {"training.optimizer.learn_rate": [0.0, 3e-3]}
    last = {"choose_epoch": False, "epochs": 12}
    small_grid(
        final=last | {
            "best_of": "search",
            "submission": True,
            "tests": {"AllPOS": "corpus/vua/shared_allpos_test.spacy"},
            "rows": {"Plain": {}},
        },
        search=last | {"folds": {"Toy": 4}, "first_folds": 1, "rows": {"Plain": {"vary": rates}}},
    )  # fmt: skip
    experiment("final")
    untrained, trained, final = records()
    assert untrained["scores"]["Toy"]["f1"] < 0.5 < trained["scores"]["Toy"]["f1"]
    assert final["scores"]["AllPOS"]["f1"] > 0.5
    (submission,) = Path("training").rglob("AllPOS.csv")
    assert submission.read_text("utf-8").startswith("text0_0_1,0\ntext0_0_2,1\n")


@pytest.mark.parametrize("options", [{"trial": True}, {"encoder": "other"}])
def test_a_search_is_found_under_the_commands_options(small_grid, options):
    search = {"folds": {"Toy": 2}, "rows": {"Plain": {"vary": {"epochs": [7, 8]}}}}
    small_grid(final={"best_of": "search", "rows": {"Plain": {}}}, search=search)
    results = Results(Path("docs/results"), "cpu")
    grid = Grid(GRID, "cpu", results, **options)
    for row, f1 in zip(grid.rows("search"), (0.5, 0.6), strict=True):
        for key in row.keys:
            results.add(key, {"scores": {"Toy": {"f1": f1}}})
    assert grid.rows("final")[0].cells[0].protocol.epochs == 8


def test_the_page_gives_mean_and_spread_and_plots_a_sweep(small_grid):
    sweep = {"vary": {"components.admul.model.loss.metaphor_class": [1, 2]}}
    table = {"plot": True, "seeds": [0, 1], "tests": {"Toy": "corpus/mohx.spacy"}}
    small_grid(sweep=table | {"rows": {"Weight": sweep | {"published": {"Toy": 78.3}}}})
    results = Results(Path("docs/results"), "cpu")
    cells = [cell for row in Grid(GRID, "cpu", results).rows("sweep") for cell in row.cells]

    def page_with(scores):
        for cell, f1 in zip(cells, scores, strict=False):
            results.add(cell.key, {"encoder": "a/b", "scores": {"Toy": {"f1": f1}}})
        write_page(GRID, Path("docs/results"), Path("docs/papers.md"))
        return Path("docs/papers.md").read_text("utf-8")

    unfinished = page_with([0.7, 0.72, 0.6])
    assert "78.3 | 71.0 ± 1.4 |" in unfinished and "78.3 | not run |" in unfinished
    assert "sweep-cpu.svg" not in unfinished
    assert "sweep-cpu.svg" in page_with([0.7, 0.72, 0.6, 0.6])
    assert "F1 on Toy" in Path("docs/sweep-cpu.svg").read_text("utf-8")


def test_a_paper_may_give_some_of_the_metrics(small_grid):
    published = {"Toy": {"recall": 61.5}, "Toy: VERB": {"f1": 70.5, "precision": 72.5}}
    small_grid(table={"rows": {"Plain": {"published": published}}})
    results = Results(Path("docs/results"), "cpu")
    (row,) = Grid(GRID, "cpu", results).rows("table")
    overall = {"precision": 0.1, "recall": 0.2, "f1": 0.3, "accuracy": 0.4}
    results.add(*row.keys, {"encoder": "a/b", "scores": {"Toy": overall, "Toy: VERB": {"f1": 0.5}}})
    write_page(GRID, Path("docs/results"), Path("docs/papers.md"))
    page = Path("docs/papers.md").read_text("utf-8")
    assert "| Toy |  | 30.0 | ? / 61.5 / ? | 10.0 / 20.0 / 40.0 |" in page
    assert "| Toy: VERB | 70.5 | 50.0 | 72.5 / ? / ? | ? / ? / ? |" in page


def test_a_row_can_vary_its_seeds_folds_and_config(small_grid):
    vary = {"seeds": [[0], [1, 2]], "first_folds": [2], "config": ["admul.cfg"]}
    small_grid(table={"folds": {"Toy": 4}, "rows": {"Plain": {"vary": vary}}})
    rows = Grid(GRID, "cpu", Results(Path(), "cpu")).rows("table")
    seeds = [[cell.config["system"]["seed"] for cell in row.cells] for row in rows]
    assert seeds == [[0, 0], [1, 1, 2, 2]]
    assert "senses" in rows[0].cells[0].config["paths"]


def test_the_manuals_page_is_that_of_the_stored_results():
    write_page(GRID, ROOT / "docs/results", Path("papers.md"))
    assert Path("papers.md").read_text("utf-8") == (ROOT / "docs/papers.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("row", "arguments", "message"),
    [
        ({}, ["tabel"], "no table 'tabel'"),
        ({}, ["--row", "plain"], "no row 'plain'"),
        ({"epoch": 2}, [], "no setting 'epoch'"),
        ({"trainig.seed": 2}, [], "no place for 'trainig.seed'"),
        ({"paths.train": "gone.spacy"}, [], "no gone.spacy"),
        ({"paths.train": "configs/ets.cfg"}, [], "can't be read as a DocBin"),
        ({"epochs": "two"}, [], "row 'Plain' of 'table', at epochs: .* integer"),
        ({"vary": {"epochs": 2}}, [], "at vary > epochs: .* list"),
        ({"published": {"Toy": {"F": 70}}}, [], "at published > Toy > F"),
        (SLANTED | {"steps": 9}, [], "slanted schedule needs 10 steps, but there are 9"),
        ({"score_from_epoch": 4}, [], "past the last epoch, 3"),
        ({"mechanism": True}, [], "needs `paths.senses`"),
        ({"best_of": "table"}, [], "best_of needs another table"),
        ({"folds": {"Toy": 50}}, [], "3 to 12 folds, not 50"),
        ({"training.batcher.size": "big"}, [], "batch_size"),
        ([], [], "at tables > table > rows > Plain"),
    ],
)
def test_mistakes_are_named(small_grid, experiment, row, arguments, message):
    small_grid(table={"rows": {"Plain": row}})
    with pytest.raises(AdmulError, match=message):
        experiment(*arguments)
