"""The detector's fields on a Doc."""

from collections.abc import Iterable, Mapping
from itertools import compress, count, repeat
from typing import Any

from spacy.tokens import Doc, Span, Token

from spacy_admul.doc.paraphrases import PARAPHRASES, register_paraphrases
from spacy_admul.doc.spans import FollowingSpans
from spacy_admul.doc.user_data import reset, stored_values
from spacy_admul.outputs import STANDARD, Output

METAPHOR_LABEL = "METAPHOR"
MARK, RATE = "is_metaphor", "metaphor_rate"


def token_defaults(outputs: Iterable[Output]) -> dict[str, Any]:
    return {MARK: False} | {output.field: output.empty for output in outputs}


def register_extensions(outputs: Iterable[Output], prefix: str = "") -> None:
    for name, default in token_defaults(outputs).items():
        if not Token.has_extension(prefix + name):
            Token.set_extension(prefix + name, default=default)
    if not Doc.has_extension(prefix + RATE):
        Doc.set_extension(prefix + RATE, default=None)
    register_paraphrases(prefix)


def write_predictions(
    doc: Doc,
    *,
    marked: list[bool],
    n_words: int,
    values: Mapping[str, list[Any]],
    defaults: Mapping[str, Any],
    spans_key: str,
    prefix: str,
) -> None:
    """Store one detector's results. `values` has a list for each field, with an entry a token."""
    data = stored_values(doc)
    # Paraphrases belong to the earlier marks.
    reset(doc, {prefix + name: value for name, value in defaults.items()}, [prefix + PARAPHRASES])
    offsets = doc.to_array("IDX").tolist()
    for name, column in {MARK: marked, **values}.items():
        # An empty value is the field's default, and takes no room.
        keys = zip(repeat("._."), repeat(prefix + name), compress(offsets, column), repeat(None))
        data.update(zip(keys, filter(None, column), strict=True))
    data["._.", prefix + RATE, None, None] = sum(marked) / n_words if n_words else 0.0
    flag = prefix + MARK
    doc.spans[spans_key] = FollowingSpans(
        doc, spans_key, _as_spans(doc, marked), lambda doc: _as_spans(doc, read_field(doc, flag))
    )


def _as_spans(doc: Doc, marked: list[Any]) -> list[Span]:
    """Each run of marks. NumPy would take longer to start than this does on a sentence."""
    start_by_end: dict[int, int] = {}
    for i in compress(count(), marked):
        start_by_end[i + 1] = start_by_end.pop(i, i)
    return [Span(doc, start, end, METAPHOR_LABEL) for end, start in start_by_end.items()]


def read_field(doc: Doc, name: str, default: Any = 0) -> list[Any]:
    """A token extension's stored value for each token."""
    data = stored_values(doc)
    return [data.get(("._.", name, at, None), default) for at in doc.to_array("IDX").tolist()]


# Unpickling a pipeline skips the component's constructor.
register_extensions(STANDARD.values())
