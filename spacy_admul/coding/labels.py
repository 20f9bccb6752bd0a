"""Labels, and the places that they are for, as people write them."""

from collections.abc import Iterable

from spacy_admul.errors import AdmulError

_METAPHORICAL = ("1", "1.0", "yes", "y", "true", "m", "met", "mrw", "metaphor", "metaphorical")
_LITERAL = ("0", "0.0", "no", "n", "false", "l", "o", "literal", "non-metaphor", "non_metaphor")
LABELS: dict[str, int | None] = {
    **dict.fromkeys(("", "?", "_"), None),
    **dict.fromkeys((*_METAPHORICAL, "b", "i"), 1),
    **dict.fromkeys((f"{edge}-{name}" for edge in "bi" for name in _METAPHORICAL), 1),
    **dict.fromkeys((*_LITERAL, "b-literal", "i-literal"), 0),
}


def parse_label(cell: str, place: str) -> int | None:
    """1 for a metaphor, 0 for a literal word, None for an unlabelled one."""
    try:
        return LABELS[cell.strip().casefold()]
    except KeyError:
        raise AdmulError(
            f"{place}: {cell!r} isn't a label. Write 1 or B-METAPHOR for a metaphor, 0 or O for a "
            "literal word, and nothing for an unlabelled one."
        ) from None


def whole_number(cell: str) -> int | None:
    """pandas writes 3 as 3.0 in a column that has a gap."""
    digits = cell.removesuffix(".0")
    return int(digits) if digits.isdecimal() else None


def majority(labels: Iterable[int | None]) -> int | None:
    """The label that most of those given agree on. A tie leaves the word unlabelled."""
    lead = sum(1 if label else -1 for label in labels if label is not None)
    return int(lead > 0) if lead else None
