"""The detector's fields on a Doc."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span, Token

from spacy_admul.doc.spans import FollowingSpans, runs
from spacy_admul.doc.user_data import reset, stored_values

METAPHOR = "METAPHOR"
_TOKEN_DEFAULTS = {
    "is_metaphor": False,
    "metaphor_score": 0.0,
    "metaphor_novelty": 0.0,
    "metaphor_pos": "",
}


def register_extensions(prefix: str = "") -> None:
    for name, default in _TOKEN_DEFAULTS.items():
        if not Token.has_extension(prefix + name):
            Token.set_extension(prefix + name, default=default)
    if not Doc.has_extension(prefix + "metaphor_rate"):
        Doc.set_extension(prefix + "metaphor_rate", default=None)


def write_predictions(
    doc: Doc,
    *,
    scores: np.ndarray,
    marked: np.ndarray,
    n_words: int,
    novelty: np.ndarray | None,
    word_classes: Sequence[str],
    spans_key: str,
    prefix: str,
) -> None:
    """Store one detector's results. `word_classes` has an entry for each marked token."""
    # Writing to user_data is what `token._.x = y` does, at a tenth of the cost.
    data = stored_values(doc)
    defaults = {prefix + name: default for name, default in _TOKEN_DEFAULTS.items()}
    flag, score, novel, pos = defaults
    reset(doc, defaults)
    offsets = doc.to_array("IDX").tolist()
    keys = [("._.", score, offset, None) for offset in offsets]
    data.update(zip(keys, scores.tolist(), strict=True))
    indices = np.flatnonzero(marked).tolist()
    for i, word_class in zip(indices, word_classes, strict=True):
        data["._.", flag, offsets[i], None] = True
        data["._.", pos, offsets[i], None] = word_class
        if novelty is not None:
            data["._.", novel, offsets[i], None] = float(novelty[i])
    data["._.", prefix + "metaphor_rate", None, None] = len(indices) / n_words if n_words else 0.0
    doc.spans[spans_key] = FollowingSpans(
        doc, spans_key, _as_spans(doc, marked), lambda doc: _as_spans(doc, read_field(doc, flag))
    )


def _as_spans(doc: Doc, marked: Any) -> list[Span]:
    return [Span(doc, start, end, METAPHOR) for start, end in runs(np.asarray(marked, bool))]


def read_field(doc: Doc, name: str) -> list[Any]:
    """A token extension's stored value for each token, 0 where there is none."""
    offsets = doc.to_array("IDX").tolist()
    return [stored_values(doc).get(("._.", name, offset, None), 0) for offset in offsets]


# Unpickling a pipeline skips the component's constructor.
register_extensions()
