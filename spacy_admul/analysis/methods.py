"""The methods note: what a reader needs to know of how a table was made."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypedDict

from spacy_admul import __version__
from spacy_admul.analysis.intervals import MIN_UNITS
from spacy_admul.analysis.question import SEED, SELECTIONS, Options


class Tagging(TypedDict):
    version: object
    weights: object
    weights_hash: object
    threshold: object
    words: object


class Methods(TypedDict):
    version: str
    tagging: list[Tagging]
    """One for each distinct way in which the results were tagged. Empty if that isn't known."""
    selection: str
    topics: dict[str, list[str]]
    by: list[str]
    unit: str
    seed: int
    domains: str | None
    corrections: str | None
    n_corrections: int
    text: str


def describe_methods(
    options: Options, runs: Sequence[Mapping[str, object]], unit: str, n_corrections: int
) -> Methods:
    taggings: list[Tagging] = []
    for run in runs:
        # Results that `analyse` saved have its corrections in them.
        earlier = run.get("methods")
        if isinstance(earlier, dict):
            taggings += earlier["tagging"]
            n_corrections += earlier["n_corrections"]
        else:
            taggings.append(_tagging(run))
    methods = Methods(
        version=__version__,
        tagging=[tagging for n, tagging in enumerate(taggings) if tagging not in taggings[:n]],
        selection=options.words,
        topics=options.topics,
        by=list(options.by),
        unit=unit,
        seed=SEED,
        domains=options.domains.name if options.domains else None,
        corrections=options.corrections.name if options.corrections else None,
        n_corrections=n_corrections,
        text="",
    )
    methods["text"] = " ".join(_sentences(methods))
    return methods


def _tagging(run: Mapping[str, object]) -> Tagging:
    def entry(section: str, name: str) -> object:
        entries = run.get(section)
        return entries.get(name) if isinstance(entries, dict) else None

    return Tagging(
        version=entry("versions", "spacy-admul"),
        weights=entry("settings", "weights"),
        weights_hash=entry("settings", "weights_hash"),
        threshold=entry("settings", "threshold"),
        words=entry("settings", "words"),
    )


def _sentences(methods: Methods) -> Iterator[str]:
    for tagging in methods["tagging"]:
        only = "" if tagging["words"] in ("all", None) else f", for {tagging['words']} words only"
        threshold = tagging["threshold"]
        yield (
            f"Metaphors were marked by spacy-admul {tagging['version']} with the weights "
            f"'{tagging['weights']}' ({str(tagging['weights_hash'])[:12]}), at a threshold of "
            f"{round(threshold, 4) if isinstance(threshold, float) else threshold}{only}."
        )
    if not methods["tagging"]:
        yield "The weights aren't known, as the results had no .run.json file beside them."
    yield (
        f"The analysis, by spacy-admul {methods['version']}, counts "
        f"{SELECTIONS[methods['selection']]}. Corrections: {methods['n_corrections']:,}."
    )
    if methods["domains"]:
        yield f"Source domains follow the table {methods['domains']} where it has the word."
    for name, terms in methods["topics"].items():
        yield f"The topic '{name}' is the sentences that have any of: {', '.join(terms)}."
    if methods["topics"]:
        yield "A topic's rates are per 1,000 words of its sentences."
    if methods["by"]:
        yield f"Groups are by {', then '.join(methods['by'])}."
    yield (
        f"The unit is the {methods['unit']}. Intervals are 95% jackknife intervals over units. "
        f"Items found in {MIN_UNITS} units or more are compared by two-sided permutation tests on "
        f"a studentised difference of rates (seed {methods['seed']}), and q is Benjamini and "
        "Hochberg's, within each topic and kind."
    )
