"""The `sample` command."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_admul.cli.messages import messages
from spacy_admul.cli.options import BadBytes, Encoding, EncodingErrors, Sheet, option, to_decoding
from spacy_admul.errors import AdmulError


@messages()
def sample(
    results: Annotated[Path, typer.Argument(help="The records that `predict` wrote.")],
    output: Annotated[
        Path, option("The sheet", "OUT", "The new sheet: .xlsx, .csv or .tsv.", "--output", "-o")
    ] = Path("sheet.xlsx"),
    coder: Annotated[
        list[str] | None, option("The sheet", "NAME", "Give this coder columns. Repeatable.")
    ] = None,
    vivid: Annotated[
        bool, option("The sheet", None, "Add a column for whether a word is vivid.", "--vivid")
    ] = False,
    domain: Annotated[
        bool, option("The sheet", None, "Add a column for the source domain.", "--domain")
    ] = False,
    prefill: Annotated[
        bool,
        option("The sheet", None, "Fill in the model's answers, to be confirmed.", "--prefill"),
    ] = False,
    n: Annotated[int, option("The draw", "N", "How many sentences.", "--n", "-n", min=1)] = 200,
    seed: Annotated[int, option("The draw", "N", "The same seed draws the same sentences.")] = 1,
    exclude: Annotated[
        list[Path] | None,
        option("The draw", "SHEET", "Leave out this earlier sheet's sentences. Repeatable."),
    ] = None,
    lang: Annotated[
        str | None, option("Input", "CODE", "The texts' language. By default, the results' own.")
    ] = None,
    encoding: Encoding = "utf-8",
    encoding_errors: EncodingErrors = BadBytes.STRICT,
    sheet: Sheet = None,
) -> None:
    """Draw random sentences into a sheet for coding, one word a row."""
    from spacy_admul.coding.columns import CHECKED
    from spacy_admul.coding.further_codes import DOMAIN, VIVIDNESS
    from spacy_admul.coding.sampling import draw_sentences
    from spacy_admul.coding.sheet import read_contexts, write_sheet
    from spacy_admul.files.staging import staged
    from spacy_admul.jobs.languages import language_code
    from spacy_admul.records.record import read_records
    from spacy_admul.tables.table import TABLE_SUFFIXES

    if output.exists():
        raise AdmulError(f"{output} exists, and may hold someone's coding. Choose another name.")
    if output.suffix.lower() not in TABLE_SUFFIXES:
        raise AdmulError(f"{output} should end in one of {', '.join(TABLE_SUFFIXES)}.")
    lang = lang and language_code(lang)
    decoding = to_decoding(encoding, encoding_errors)
    taken = {context for path in exclude or () for context in read_contexts(path, decoding, sheet)}
    outputs = [VIVIDNESS] * vivid + [DOMAIN] * domain
    records = read_records(results)
    sentences = draw_sentences(records, n, seed, lang, taken, outputs if prefill else ())
    if not sentences:
        raise AdmulError(f"{results} has no sentences to draw.")
    output.parent.mkdir(parents=True, exist_ok=True)
    with staged(output) as draft:
        write_sheet(sentences, draft, coder or (), prefill, outputs)
    n_words = sum(label is not None for sentence in sentences for label in sentence.labels)
    shortfall = " (all there are)" if len(sentences) < n else ""
    typer.echo(
        f"Wrote {output}. Sentences: {len(sentences):,}{shortfall}. Words: {n_words:,}.\n"
        "Label a metaphor 1 and a literal word 0. A blank means unlabelled.",
        err=True,
    )
    if prefill:
        typer.echo(f"Write x in {CHECKED} on each row that you check. Only those count.", err=True)
