"""The `convert` command."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_admul.cli.messages import messages
from spacy_admul.cli.options import (
    BadBytes,
    Encoding,
    EncodingErrors,
    LabelledData,
    Sheet,
    to_decoding,
)
from spacy_admul.errors import AdmulError


@messages()
def convert(
    inputs: LabelledData,
    output: Annotated[Path, typer.Option("--output", "-o", help="The DocBin to write (.spacy).")],
    encoding: Encoding = "utf-8",
    encoding_errors: EncodingErrors = BadBytes.STRICT,
    sheet: Sheet = None,
) -> None:
    """Turn labelled data into a DocBin for spaCy's own commands."""
    from spacy_admul.coding.further_codes import CODED_OUTPUTS
    from spacy_admul.corpora.docbin import write_docbin
    from spacy_admul.corpora.user.labelled_files import labelled_files, read_labelled
    from spacy_admul.files.account import keeping

    if output.suffix != ".spacy":
        raise AdmulError(f"{output} should end in .spacy.")
    with keeping():
        files = labelled_files(inputs)
    if output.exists() and any(map(output.samefile, files)):
        raise AdmulError(f"{output} is one of the inputs. Choose another output.")
    sentences = read_labelled(*inputs, decoding=to_decoding(encoding, encoding_errors), sheet=sheet)
    write_docbin(sentences, output)
    labels = [label for sentence in sentences for label in sentence.labels if label is not None]
    counts = {"Sentences": len(sentences), "Labelled words": len(labels), "Metaphors": sum(labels)}
    for name in (coded.name for coded in CODED_OUTPUTS):
        if values := [x for s in sentences for x in s.outputs.get(name, ()) if x is not None]:
            counts[f"Words with a {name}"] = len(values)
    typer.echo(f"Wrote {output}." + "".join(f" {k}: {n:,}." for k, n in counts.items()), err=True)
