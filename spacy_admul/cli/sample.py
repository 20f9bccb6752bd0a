"""The `sample` command."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_admul.errors import AdmulError


def sample(
    results: Annotated[Path, typer.Argument(help="The records that `predict` wrote.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The new sheet: .xlsx, .csv or .tsv.")
    ] = Path("sheet.xlsx"),
    n: Annotated[int, typer.Option("--n", "-n", min=1, help="How many sentences.")] = 200,
    seed: Annotated[int, typer.Option(help="The same seed draws the same sentences.")] = 1,
    coder: Annotated[
        list[str] | None, typer.Option(help="Give this coder a label column. Repeatable.")
    ] = None,
    prefill: Annotated[
        bool, typer.Option("--prefill", help="Fill in the model's labels, to be corrected.")
    ] = False,
    exclude: Annotated[
        list[Path] | None,
        typer.Option(help="Leave out this earlier sheet's sentences. Repeatable."),
    ] = None,
    lang: Annotated[str, typer.Option(help="The texts' language, for the tokenizer.")] = "en",
) -> None:
    """Draw random sentences into a sheet for coding, one word a row."""
    from spacy_admul.coding.sampling import draw_sentences
    from spacy_admul.coding.sheet import read_contexts, write_sheet
    from spacy_admul.files.staging import staged
    from spacy_admul.records.record import read_records
    from spacy_admul.tables.table import TABLE_SUFFIXES

    if output.exists():
        raise AdmulError(f"{output} exists, and may hold someone's coding. Choose another name.")
    if output.suffix.lower() not in TABLE_SUFFIXES:
        raise AdmulError(f"{output} should end in one of {', '.join(TABLE_SUFFIXES)}.")
    taken = {context for sheet in exclude or () for context in read_contexts(sheet)}
    sentences = draw_sentences(read_records(results), n, seed, lang, taken)
    if not sentences:
        raise AdmulError(f"{results} has no sentences to draw.")
    output.parent.mkdir(parents=True, exist_ok=True)
    with staged(output) as draft:
        write_sheet(sentences, draft, coder or (), prefill)
    n_words = sum(label is not None for sentence in sentences for label in sentence.labels)
    shortfall = " (all there are)" if len(sentences) < n else ""
    typer.echo(
        f"Wrote {output}. Sentences: {len(sentences):,}{shortfall}. Words: {n_words:,}.\n"
        "Label a metaphor 1 and a literal word 0. A blank means unlabelled.",
        err=True,
    )
