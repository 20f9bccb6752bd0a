"""A row's results in words, for the page and the terminal."""

from collections.abc import Iterator, Sequence
from statistics import mean, stdev

from spacy_admul.model.adversary import reversal_strength
from spacy_admul.papers.gains import gain, published_gain
from spacy_admul.papers.grid import Grid, PlannedRow
from spacy_admul.papers.results import Results
from spacy_admul.papers.settings import PROBE, PublishedScores

Line = dict[str, str]
NOT_RUN = "not run"
_OTHER_METRICS = ("precision", "recall", "accuracy")


def describe(row: PlannedRow, results: Results) -> Iterator[Line]:
    """A line for each set that the row is scored on, or one for its speed."""
    protocol, records = row.cells[0].protocol, results.of(row.keys)
    common = {"Row": row.label, "Encoder": encoder_of(row, results), "Protocol": _protocol(row)}
    probe: Line = {}
    tests = dict.fromkeys([*row.published, *protocol.folds, *protocol.tests])
    if protocol.mechanism:
        before = [mean(record["probe"]["before"]) for record in records]
        after = [mean(record["probe"]["after"]) for record in records]
        probe = {"Probe, untrained": _spread(before), "Probe, trained": _spread(after)}
        if not tests:
            yield common | probe
    elif not tests:
        rates = [record["targets_per_second"] for record in records]
        yield common | {"Targets a second": f"{mean(rates):,.0f}" if rates else NOT_RUN}
    for test in tests:
        published = row.published.get(test, PublishedScores())
        line = common | {
            "Set": test,
            "The paper's F1": "" if published.f1 is None else str(published.f1),
            "Our F1": _spread(results.scores(row.keys, test)),
        }
        if not records and (stale := results.stale(row.keys)):
            earlier = _spread(results.scores(stale, test))
            weights = stale[0].partition("-")[2] or "unrecorded"
            line["Our F1"] = f"stale: {earlier}, from weights `{weights}`"
        if by_rule := best_on_test(row, test, results):
            line["Ours by the paper's rule"] = _spread(by_rule)
        if test in protocol.folds and protocol.score_from_epoch:
            by_epoch = results.mean_by_epoch(row.keys).items()
            line["F1 by epoch"] = ", ".join(f"{n}: {100 * f1:.1f}" for n, f1 in by_epoch)
        theirs = [getattr(published, metric) for metric in _OTHER_METRICS]
        ours = [results.scores(row.keys, test, metric) for metric in _OTHER_METRICS]
        is_compared = any(theirs) and bool(records)
        if is_compared:
            line["The paper's P / R / accuracy"] = " / ".join(str(x or "?") for x in theirs)
        if is_compared or any(ours):
            line["Our P / R / accuracy"] = " / ".join(
                f"{100 * mean(scores):.1f}" if scores else "?" for scores in ours
            )
        yield line | probe
        probe = {}


def best_on_test(row: PlannedRow, test: str, results: Results) -> list[float]:
    """Each fold's best epoch on its own test part, as AdMul's code reports it."""
    protocol = row.cells[0].protocol
    if test not in protocol.folds or protocol.first_scored_epoch != 1:
        return []
    return [record["best_epoch_on_test"][test] for record in results.of(row.keys)]


def describe_gains(grid: Grid, table: str, results: Results) -> Iterator[Line]:
    """A line for each of the table's `gains` on each set, once both rows have been run."""
    for names in grid.tables[table].gains:
        row, over = (grid.row(table, name) for name in names)
        if not (row and over):
            continue
        protocol = row.cells[0].protocol
        for test in [*protocol.folds, *protocol.tests, PROBE]:
            if ours := gain(row, over, test, results):
                published = published_gain(row, over, test)
                in_accuracy = gain(row, over, test, results, "accuracy")
                yield {
                    "Row": row.label,
                    "Over": over.label,
                    "On": test,
                    "The paper's gain": "" if published is None else f"{published:+.1f}",
                    "Our gain (95% interval)": str(ours),
                    "In accuracy": str(in_accuracy or ""),
                }


def describe_gradients(row: PlannedRow, results: Results) -> Iterator[Line]:
    """A line for each measured step of a row with discriminators: the mean of its runs."""
    runs = [record.get("gradients", []) for record in results.of(row.keys)]
    for notes in zip(*runs, strict=False):
        means = {k: mean(n[k] for n in notes) for k in notes[0] if all(k in n for n in notes)}
        if "adversary" in means:
            loss = means.get("global_loss")
            yield {
                "Row": row.label,
                "Training done": f"{means['progress']:.0%}",
                "The paper's λ": f"{reversal_strength(means['progress']):.2f}",
                "Measured factor": f"{means['factor']:+.2f}" if "factor" in means else "",
                "The global one's loss": "" if loss is None else f"{loss:.2f}",
                "Discriminators' gradient": f"{means['adversary']:.1%}",
                "Basic senses' gradient": f"{means['senses']:.1%}" if "senses" in means else "",
            }


def _spread(scores: Sequence[float]) -> str:
    if not scores:
        return NOT_RUN
    return f"{100 * mean(scores):.1f}" + (f" ± {100 * stdev(scores):.1f}" if scores[1:] else "")


def encoder_of(row: PlannedRow, results: Results) -> str:
    records = results.of(row.keys) or results.of(results.stale(row.keys))
    fresh = row.cells[0].config["initialize"]["components"]["admul"]
    name = records[0]["encoder"] if records else fresh["encoder"] or "that of the weights"
    return name.rpartition("/")[2] + (" with LoRA" if fresh.get("lora") else "")


def _protocol(row: PlannedRow) -> str:
    config, protocol = row.cells[0].config, row.cells[0].protocol
    unit = "targets" if config["corpora"]["train"].get("by_target") else "sentences"
    if protocol.steps:
        length = f"{protocol.steps} steps"
    elif protocol.epochs == 1:
        length = "1 epoch"
    else:
        length = f"{protocol.epochs} epochs"
        length = f"best of {length} on dev" if protocol.choose_epoch else length
    parts = [
        "one pass" if config["initialize"]["components"]["admul"].get("pair") is None else "pairs",
        f"batches of {config['training']['batcher']['size']} {unit}",
        length,
    ]
    if not config["components"]["admul"]["model"].get("freeze_embeddings", True):
        parts.append("embeddings trained")
    loss = config["components"]["admul"]["model"].get("loss", {})
    if "senses" in config["paths"] and not loss.get("as_published"):
        parts.append("our loss")
    if protocol.train_share < 1:
        parts.append(f"{protocol.train_share:.0%} of the sentences")
    return ", ".join(parts + [f"{len(row.cells)} runs"] * (len(row.cells) > 1))
