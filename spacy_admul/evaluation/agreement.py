"""How far coders agree with each other and with the model, on the words of coding sheets."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import cohen_kappa_score
from wasabi import table

from spacy_admul.analysis.grouping import Grouping, natural_order
from spacy_admul.analysis.intervals import proportions
from spacy_admul.coding.further_codes import CODED_OUTPUTS, Value
from spacy_admul.coding.sheet import CodedSentence, read_sheets
from spacy_admul.corpora.user.labelled_files import labelled_files
from spacy_admul.doc.gold import Sentence
from spacy_admul.files.account import keeping
from spacy_admul.files.decoding import UTF8, Decoding

MODEL = "model"
_TOO_MANY_TO_AGREE = 50
# Per document, the numbers of coded words, of the coders' metaphors and of the model's.
_Counts = dict[str, np.ndarray]


def coder_report(
    paths: Sequence[Path],
    by: Sequence[str],
    predict: Callable[[list[Sentence]], list[list[bool]]],
    decoding: Decoding = UTF8,
    sheet: str | None = None,
) -> dict:
    """Cohen's kappa for each pair of coders and for each coder with the model, and rates by group.

    Both rates are over the words that someone has coded. A word counts for the coders by the share
    of them who marked it, so disputed words aren't lost. The first group is the whole sample.
    `output_agreement` compares the coders on vividness and domains.
    """
    with keeping():  # Reading them for the scores has accounted for them.
        coded = read_sheets(labelled_files(paths), decoding, sheet)
    groups = _groups(coded, by)
    marks = predict([sentence.to_sentence() for sentence in coded])
    coders = sorted({coder for sentence in coded for coder in sentence.codes})
    # Per sentence, a row for each coder and a column for each token; NaN where unlabelled.
    codes = [
        np.array([s.codes.get(coder, [None] * len(s.words)) for coder in coders], float)
        for s in coded
    ]
    counts: defaultdict[tuple[str, ...], _Counts] = defaultdict(dict)
    for sentence, group, votes, marked in zip(coded, groups, codes, marks, strict=True):
        is_coded = ~np.isnan(votes).all(axis=0)
        shares = np.nanmean(votes[:, is_coded], axis=0)
        found = np.array([len(shares), shares.sum(), np.array(marked)[is_coded].sum()])
        for docs in (counts[key] for key in {(), group}):
            docs[sentence.meta["doc"]] = docs.get(sentence.meta["doc"], 0) + found

    all_codes = np.hstack(codes)
    labels = dict(zip([*coders, MODEL], [*all_codes, np.hstack(marks)], strict=True))
    pairs = [*combinations(coders, 2), *((coder, MODEL) for coder in coders)]
    agreements = [{"between": [a, b], **_agreement(labels[a], labels[b])} for a, b in pairs]
    yes, no = (all_codes == 1).sum(axis=0), (all_codes == 0).sum(axis=0)
    return {
        "coders": coders,
        "n_tied": int(((yes == no) & (yes > 0)).sum()),
        "agreement": [x for x in agreements if x["n_words"]],
        "output_agreement": [
            {"output": output.name, "between": [a, b], **pair}
            for output in CODED_OUTPUTS
            for a, b in combinations(coders, 2)
            if (pair := _agreement(*_numbered(coded, output.name, (a, b))))["n_words"]
        ],
        "rates": [
            {"group": dict(zip(by, group, strict=False)), **_rates(counts[group])}
            for group in sorted(counts, key=natural_order)
        ],
    }


def format_coder_report(report: dict) -> str:
    agreement = [
        (_pair_name(pair), pair["n_words"], f"{pair['observed']:.1%}", _kappa(pair))
        for pair in report["agreement"] + report["output_agreement"]
    ]
    rates = [
        (
            ", ".join(value or "(blank)" for value in row["group"].values()) or "all",
            row["n_docs"],
            row["n_words"],
            _with_interval(row["coders"]),
            _with_interval(row[MODEL]),
        )
        for row in report["rates"]
    ]
    parts = [
        _table(agreement, ["Agreement", "words", "same label", "Cohen's kappa"]),
        _table(rates, ["Per 1,000 words", "texts", "words", "coders (95%)", "model (95%)"]),
    ]
    if report["n_tied"]:
        parts.append(
            f"Words on which the coders are tied: {report['n_tied']}. They count in kappa and in "
            "the rates, but not in precision and recall."
        )
    for pair in report["agreement"]:
        coder, other = pair["between"]
        if other == MODEL and pair["observed"] == 1 and pair["n_words"] >= _TOO_MANY_TO_AGREE:
            parts.append(
                f"{coder} has the model's label on every word. If the sheet was prefilled and "
                "nobody checked it, these scores compare the model with itself."
            )
    return "\n\n".join(parts)


def _pair_name(pair: dict) -> str:
    return " / ".join(pair["between"]) + (f": {pair['output']}" if "output" in pair else "")


def _numbered(coded: Sequence[CodedSentence], output: str, coders: Sequence[str]) -> np.ndarray:
    """A row for each coder, with a number for each of the output's labels; NaN where unlabelled."""
    numbers: dict[Value, float] = {None: np.nan}
    rows = [
        [x for s in coded for x in s.outputs.get(coder, {}).get(output, [None] * len(s.words))]
        for coder in coders
    ]
    return np.array([[numbers.setdefault(x, len(numbers)) for x in row] for row in rows], float)


def _groups(coded: Sequence[CodedSentence], by: Sequence[str]) -> list[tuple[str, ...]]:
    grouping = Grouping(by)
    keys = [grouping.key(sentence.meta["doc"], sentence.meta) for sentence in coded]
    return [grouping.values(key) for key in keys]


def _agreement(first: np.ndarray, second: np.ndarray) -> dict[str, Any]:
    shared = ~(np.isnan(first) | np.isnan(second))
    first, second = first[shared].astype(int), second[shared].astype(int)
    # Kappa is undefined if both always give the same one label.
    is_defined = len({*first, *second}) > 1
    return {
        "n_words": len(first),
        "observed": float((first == second).mean()) if len(first) else None,
        "kappa": float(cohen_kappa_score(first, second)) if is_defined else None,
    }


def _rates(docs: _Counts) -> dict[str, Any]:
    counts = np.array(list(docs.values()))
    result: dict[str, Any] = {"n_docs": len(counts), "n_words": int(counts[:, 0].sum())}
    shares = np.vstack(proportions(counts[:, 1:], counts[:, 0]))
    for name, figures in zip(("coders", MODEL), (1000 * shares).T.tolist(), strict=True):
        rounded = (None if np.isnan(figure) else round(figure, 2) for figure in figures)
        result[name] = dict(zip(("per_1000", "ci_low", "ci_high"), rounded, strict=True))
    return result


def _kappa(pair: dict) -> str:
    return "undefined" if pair["kappa"] is None else f"{pair['kappa']:.2f}"


def _with_interval(rate: dict) -> str:
    interval = "" if rate["ci_low"] is None else " ({ci_low:.1f}-{ci_high:.1f})"
    return ("{per_1000:.1f}" + interval).format(**rate)


def _table(rows: Sequence[Sequence[Any]], header: list[str]) -> str:
    aligns: list[Any] = ["l", *"r" * (len(header) - 1)]
    return table(rows, header=header, divider=True, aligns=aligns, max_col=1000).strip("\n")
