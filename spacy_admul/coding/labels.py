"""Labels, and the places that they are for, as people write them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from spacy_admul.errors import AdmulError
from spacy_admul.files.account import note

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


def majority[Vote: Hashable](votes: Iterable[Vote | None]) -> Vote | None:
    """What most of those who gave a label agree on. A tie leaves the word unlabelled."""
    ranked = Counter(vote for vote in votes if vote is not None).most_common(2)
    is_tie = len(ranked) == 2 and ranked[0][1] == ranked[1][1]
    return ranked[0][0] if ranked and not is_tie else None


def note_ties(votes_by_word: Iterable[Sequence[int | None]]) -> None:
    n_tied = sum(1 in votes and majority(votes) is None for votes in votes_by_word)
    note("word", "left out, with as many votes for metaphor as for literal", count=n_tied)
