"""The HTML report: one file that holds a study, and the scripts that show it."""

from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from spacy_admul.analysis.concordance import CONTEXT_CHARACTERS, concordance
from spacy_admul.analysis.intervals import MIN_UNITS
from spacy_admul.analysis.study import Study
from spacy_admul.analysis.topics import UNSPACED_SCRIPT
from spacy_admul.report.corpus_packs import SCORE_STEPS, SCORES, corpus_packs
from spacy_admul.report.findings import Findings
from spacy_admul.word_classes import CONTENT_CLASSES

# The scripts share one scope, and each comes after those whose constants it needs.
_SCRIPTS = (
    *("elements", "packs", "address", "corpus", "search", "selection", "saving"),
    *("svg", "bars", "heatmap", "forest", "timeline", "cards", "uses"),
    *("rates", "differences", "findings", "concordance", "frequencies", "texts", "reader"),
    *("methods", "filters", "main"),
)
_STYLESHEETS = ("page", "cards", "text", "print")
_MAX_NAME_LENGTH = 60


def write_report(study: Study, path: Path, *, name: str = "", compare: bool = False) -> None:
    """`name` is what the title calls the corpus. `compare` says that the user asked for the
    comparison, which among very many groups is too slow to make otherwise."""
    findings = Findings(study, compare)
    environment = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined
    )
    page = environment.get_template("report.html").stream(
        title=_title(study, name),
        outline=_outline(study) | findings.outline(),
        findings=findings.packs(),
        corpus=corpus_packs(study, findings.facets),
        style=_joined(_STYLESHEETS, "css"),
        script=_joined(_SCRIPTS, "js"),
    )
    page.dump(str(path), encoding="utf-8")


def _title(study: Study, name: str) -> str:
    ids = study.corpus.texts["id"]
    if not name:
        name = ids[0] if len(ids) else "no texts"
        name += f" and {len(ids) - 1:,} more" if len(ids) > 1 else ""
    if len(name) > _MAX_NAME_LENGTH:
        name = name[:_MAX_NAME_LENGTH] + "…"
    subject = "Vivid metaphors" if study.options.words == "vivid" else "Metaphors"
    return f"{subject} in {name}" + (f", by {' and '.join(study.by)}" if study.by else "")


def _outline(study: Study) -> dict[str, object]:
    """What the page must know before it opens any pack."""
    corpus, marks = study.corpus, study.corpus.marks
    return {
        "selection": study.selection,
        "methods": study.methods,
        "topics": list(corpus.topics),
        "columns": list(corpus.meta),
        "further": corpus.further,
        "hasDomains": study.has_domains,
        "lowest": {name: marks[name].min() for name in SCORES},
        "someNotVivid": not marks["vivid"].all(),
        "concordanceColumns": next(concordance(corpus, marks.clear())).columns,
        "contextCharacters": CONTEXT_CHARACTERS,
        "contentClasses": sorted(CONTENT_CLASSES),
        "unspacedScript": UNSPACED_SCRIPT,
        "minUnits": MIN_UNITS,
        "scoreSteps": SCORE_STEPS,
    }


def _joined(names: tuple[str, ...], suffix: str) -> str:
    folder = files(__package__) / "templates"
    return "\n".join((folder / f"{name}.{suffix}").read_text("utf-8") for name in names)
