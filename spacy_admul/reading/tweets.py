"""Exports of tweets, whose `text` may be cut short while another field has the whole."""

import re
from collections.abc import Iterable, Mapping

from spacy_admul.tables.header import column_key

_CUT_END = re.compile(r"(?:…|\.\.\.)(?:\s*https?://\S+)?\s*$")
_LONGEST_END = 60
_WHOLE_TEXTS = (
    "full_text",
    "extended_tweet.full_text",
    "note_tweet.text",
    "retweeted_status.extended_tweet.full_text",
    "retweeted_status.full_text",
)
_RETWEET = re.compile(r"RT @\w+: ")


def has_whole_texts(columns: Iterable[str]) -> bool:
    outermost = {name.partition(".")[0] for name in _WHOLE_TEXTS}
    return any(column_key(column).partition(".")[0] in outermost for column in columns)


def whole_text(text: str, values: Mapping[str, object]) -> tuple[str, str] | None:
    """If `text` is empty or ends in an ellipsis, the name and value of a field that goes on."""
    cut = _CUT_END.search(text[-_LONGEST_END:])
    if text and not cut:
        return None
    kept = text[: len(text) - len(cut[0])] if cut else ""
    kept = _RETWEET.sub("", kept, count=1)
    values = {column_key(column): value for column, value in values.items()}
    for name in _WHOLE_TEXTS:
        whole = _field(values, name)
        if isinstance(whole, str) and whole != text and whole[len(kept) :] and kept[:20] in whole:
            return name, whole
    return None


def _field(values: object, name: str) -> object:
    """Nested, as in JSON, or under its dotted name, as in a table."""
    if not isinstance(values, Mapping):
        return None
    if name in values or "." not in name:
        return values.get(name)
    outer, inner = name.split(".", 1)
    return _field(values.get(outer), inner)
