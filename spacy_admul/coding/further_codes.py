"""What coders may say of a word besides its label: whether it is vivid, and its source domain."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from spacy_admul.errors import AdmulError

Value = int | str | None
Outputs = dict[str, list[Value]]
"""By an output's name, a value for each word, as in `Sentence.outputs`."""

_BLANK = ("", "?", "_", "-", "na", "n/a")
_VIVID: dict[str, Value] = {
    **dict.fromkeys(_BLANK),
    **dict.fromkeys(("1", "1.0", "yes", "y", "true", "x", "vivid"), 1),
    **dict.fromkeys(("0", "0.0", "no", "n", "false"), 0),
}


def _parse_vivid(cell: str, place: str) -> Value:
    try:
        return _VIVID[cell.strip().casefold()]
    except KeyError:
        raise AdmulError(
            f"{place}: {cell!r} doesn't say whether the word is vivid. Write 1, 0 or nothing, or "
            "rename the column if it means something else."
        ) from None


def _parse_domain(cell: str, place: str) -> Value:
    label = " ".join(unicodedata.normalize("NFC", cell).split())
    return None if label.casefold() in _BLANK else label.upper()


@dataclass(frozen=True)
class CodedOutput:
    name: str
    column: str
    """In a sheet or a labelled table. Many corpora have a column "domain" of their own."""
    key: str
    """In a record's metaphors."""
    parse: Callable[[str, str], Value]
    """Takes a cell and its place."""


VIVIDNESS = CodedOutput("vividness", "vivid", "vivid", _parse_vivid)
DOMAIN = CodedOutput("domain", "metaphor_domain", "domain", _parse_domain)
CODED_OUTPUTS = (VIVIDNESS, DOMAIN)


def completed(labels: Sequence[int | None], outputs: Mapping[str, Sequence[Value]]) -> Outputs:
    """Where vividness is coded, a literal word isn't vivid, whatever its cell says."""
    result = {name: list(values) for name, values in outputs.items()}
    if (vivid := result.get(VIVIDNESS.name)) is not None:
        vivid[:] = [0 if label == 0 else x for label, x in zip(labels, vivid, strict=True)]
    return result
