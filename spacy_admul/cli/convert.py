"""The `convert` command."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_admul.cli.options import Encoding, LabelledData
from spacy_admul.errors import AdmulError


def convert(
    inputs: LabelledData,
    output: Annotated[Path, typer.Option("--output", "-o", help="The DocBin to write (.spacy).")],
    encoding: Encoding = "utf-8",
) -> None:
    """Turn labelled data into a DocBin for spaCy's own commands."""
    from spacy_admul.corpora.docbin import write_docbin
    from spacy_admul.corpora.user.labelled_files import labelled_files, read_labelled
    from spacy_admul.files.decoding import Decoding

    if output.suffix != ".spacy":
        raise AdmulError(f"{output} should end in .spacy.")
    if output.exists() and any(map(output.samefile, labelled_files(inputs))):
        raise AdmulError(f"{output} is one of the inputs. Choose another output.")
    sentences = read_labelled(*inputs, decoding=Decoding(encoding))
    write_docbin(sentences, output)
    labels = [label for sentence in sentences for label in sentence.labels if label is not None]
    typer.echo(
        f"Wrote {output}. Sentences: {len(sentences):,}. Labelled words: {len(labels):,}. "
        f"Metaphors: {sum(labels):,}.",
        err=True,
    )
