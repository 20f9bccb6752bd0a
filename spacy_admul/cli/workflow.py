"""The steps that project.yml calls."""

import json
import re
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from spacy_admul.cli.options import Device


class _Steps(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """On Windows, `spacy project run` passes on the quotes that stand around a path."""
        return super().parse_args(ctx, [re.sub(r"^'(.*)'$", r"\1", argument) for argument in args])


app = typer.Typer(cls=_Steps, help="The steps of project.yml.", no_args_is_help=True)
Limit = Annotated[int, typer.Option(help="Sentences to keep of each set; 0 keeps all.")]


def _write_json(content: Any, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content, indent=1) + "\n", "utf-8")


@app.command()
def convert(assets: Path, corpus: Path, limit: Limit = 0) -> None:
    """Convert the fetched corpora to DocBins."""
    from spacy_admul.corpora.published.conversion import convert_corpora

    _write_json(convert_corpora(assets, corpus, limit or None), corpus / "counts.json")


@app.command()
def convert_auxiliary(assets: Path, corpus: Path, text: Path, limit: Limit = 0) -> None:
    """Write the DocBins of the papers' other auxiliary tasks."""
    from spacy_admul.corpora.published import conversion as converting

    counts = converting.convert_auxiliary(assets, corpus, text, limit or None)
    _write_json(counts, corpus / "auxiliary" / "counts.json")


@app.command()
def convert_vividness(assets: Path, labels: Path, corpus: Path, limit: Limit = 0) -> None:
    """Write the DocBins of vividness and source domains."""
    from spacy_admul.corpora.published import conversion

    counts = conversion.convert_vividness(assets, labels, corpus, limit or None)
    _write_json(counts, corpus / "vivid" / "counts.json")


@app.command()
def convert_languages(assets: Path, labels: Path, corpus: Path, limit: Limit = 0) -> None:
    """Write the DocBins of languages other than English."""
    from spacy_admul.corpora.published import conversion

    counts = conversion.convert_languages(assets, labels, corpus, limit or None)
    _write_json(counts, corpus / "languages" / "counts.json")


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def train(
    context: typer.Context, config: Path, run: Path, int8: bool = False, device: Device = "auto"
) -> None:
    """`spacy train`, with any of its overrides, and then `finish`. An interrupted run resumes."""
    from spacy.cli._util import parse_config_overrides
    from spacy.cli.train import train as spacy_train
    from spacy.util import load_config

    overrides = parse_config_overrides(context.args) | {
        "paths.checkpoints": (run / "checkpoints").as_posix(),
        "components.admul.device": device,
    }
    spacy_train(config, run, overrides=overrides)
    dev = load_config(config, overrides, interpolate=True)["paths"]["dev"]
    finish(run / "model-best", Path(dev), run / "pipeline", int8, device)


@app.command()
def finish(
    checkpoint: Path, dev: Path, output: Path, int8: bool = False, device: Device = "auto"
) -> None:
    """Calibrate a trained pipeline and set its thresholds, on a DocBin or a folder of them."""
    from spacy_admul.corpora.docbin import read_docbin
    from spacy_admul.pipeline.detector import make_nlp
    from spacy_admul.training import finish as finishing

    weights = finishing.finish(checkpoint, read_docbin(dev), int8=int8, device=device)
    make_nlp(weights).to_disk(output)
    for name, record in weights.description.records["dev"].items():
        threshold = weights.description.learned[name].threshold
        typer.echo(f"{name}: F1 on dev {100 * record['f1']:.2f}, at the threshold {threshold}")


@app.command()
def score(weights: str, corpus: Path, output: Path, device: Device = "auto") -> None:
    """Score finished weights on every test set."""
    from spacy_admul.evaluation.scores import with_interval
    from spacy_admul.evaluation.suite import run_suite
    from spacy_admul.pipeline.detector import make_nlp

    scores = run_suite(make_nlp(weights=weights, device=device), corpus)
    _write_json(scores, output)
    for name, result in scores["sets"].items():
        typer.echo(f"{name:20} F1 {with_interval(result['overall'], 'f1')}")


@app.command()
def gather(
    nltk_data: Path, corpus: Path, output: Path, words: int = 1_000_000, varied: bool = False
) -> None:
    """Choose the unlabelled text for distillation. --varied adds verse, stories and figures."""
    from spacy_admul.training.distil import write_unlabelled

    write_unlabelled(nltk_data, corpus, output, words, varied)


@app.command()
def label(teacher: str, gold: Path, text: Path, output: Path, device: Device = "auto") -> None:
    """Store a teacher's scores. An interrupted run keeps its finished shards."""
    from spacy_admul.pipeline.detector import make_nlp
    from spacy_admul.training import distil

    distil.label(make_nlp(weights=teacher, device=device), gold, text, output)


@app.command()
def label_gold(teacher: str, gold: Path, output: Path, device: Device = "auto") -> None:
    """Add a teacher's answers to each DocBin of a folder, for the words that have no gold."""
    from spacy_admul.corpora.docbin import read_docbin
    from spacy_admul.files.staging import finished_files
    from spacy_admul.pipeline.detector import make_nlp
    from spacy_admul.training import distil

    shards = {output / path.name: read_docbin(path) for path in finished_files(gold, ".spacy")}
    distil.write_taught(make_nlp(weights=teacher, device=device), shards)


@app.command()
def word_lists(assets: Path, corpus: Path, output: Path, device: Device = "auto") -> None:
    """Measure admul_idioms, and admul_spelling in front of `fast`."""
    from spacy_admul.evaluation.word_lists import measure_idioms, measure_spelling
    from spacy_admul.pipeline.detector import detector_of, make_nlp

    nlp = make_nlp(device=device)
    results = {
        "weights_hash": detector_of(nlp).weights.digest,
        "idioms": measure_idioms(nlp, assets),
        "spelling": measure_spelling(nlp, assets, corpus),
    }
    _write_json(results, output)
    typer.echo(output.read_text("utf-8"))


@app.command()
def fit_paraphrases(assets: Path, data: Path) -> None:
    """Write the WordNet table of admul_paraphrase, and fit its ranker."""
    from spacy_admul.training.paraphrases import write_paraphrase_data

    write_paraphrase_data(assets, data)


@app.command()
def score_paraphrases(assets: Path, data: Path, output: Path) -> None:
    """Score admul_paraphrase, with what `fit-paraphrases` wrote, on MUNCH's test targets."""
    from spacy_admul.corpora.published.munch import read_munch
    from spacy_admul.evaluation.paraphrases import measure_paraphrases

    _write_json(measure_paraphrases(read_munch(assets)[1], data), output)
    typer.echo(output.read_text("utf-8"))


@app.command()
def papers_page(grid: Path, results: Path, page: Path) -> None:
    """Set the papers' tables beside the results of `experiment`."""
    from spacy_admul.papers.page import write_page

    write_page(grid, results, page)


@app.command()
def publish(
    weights: Path, scores: Path, counts: Path, folder: Path, text: list[Path] | None = None
) -> None:
    """Write a weights folder with its records and its card."""
    from spacy_admul.training import card

    card.publish(weights, scores, counts, text or [], folder)


@app.command()
def release(
    run: Path, corpus: Path, folder: Path, text: list[Path] | None = None, device: Device = "auto"
) -> None:
    """`score` and then `publish` what `train` wrote."""
    weights, scores = run / "pipeline" / "admul", run / "scores.json"
    score(str(weights), corpus, scores, device)
    publish(weights, scores, corpus / "counts.json", folder, text)
