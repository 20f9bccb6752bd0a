"""Where predictions and gold labels live on a Doc."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span, Token
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_admul.spans import FollowingSpans

METAPHOR = "METAPHOR"
CONTENT_CLASSES = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV"})
# Per task: the span group that holds its gold, and the labels of classes 0 and 1.
GOLD_SPANS = {
    "metaphor": ("metaphor_gold", ("LITERAL", METAPHOR)),
    "sense": ("sense_gold", ("BASIC", "NON_BASIC")),
    "idiom": ("idiom_gold", ("PLAIN", "IDIOM")),
}
# Keys of user_data: the task whose classifier learns a Doc's gold, if not the gold's own; and the
# only tokens that will be scored, which spares the pair form the others.
TRAINED_AS, SCORED_TOKENS = "admul_trained_as", "admul_scored_tokens"
_EXTRAS = "admul"
_CORRECTIONS = "admul_corrections"
_TOKEN_DEFAULTS = {
    "is_metaphor": False,
    "metaphor_score": 0.0,
    "metaphor_novelty": 0.0,
    "metaphor_pos": "",
}

_ALPHANUMERIC = re.compile(r"[^\W_]")
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,7}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_HANDLE = re.compile(r"\W?@\w")
_URL_SCHEME = re.compile(r"https?://", re.IGNORECASE)


def register_extensions(prefix: str = "") -> None:
    for name, default in _TOKEN_DEFAULTS.items():
        if not Token.has_extension(prefix + name):
            Token.set_extension(prefix + name, default=default)
    if not Doc.has_extension(prefix + "metaphor_rate"):
        Doc.set_extension(prefix + "metaphor_rate", default=None)


def register_corrected() -> None:
    if not Token.has_extension("corrected"):
        Token.set_extension("corrected", getter=_corrected, setter=_correct)


def write_corrections(doc: Doc, corrections: dict[int, str]) -> None:
    """Store corrections by token index, in place of any earlier ones."""
    _reset(doc, {"corrected": doc[:1].text}, also=[_CORRECTIONS])
    for i, meant in corrections.items():
        _correct(doc[i], meant)


def _correct(token: Token, meant: str) -> None:
    # Keyed like an extension's value, which spaCy moves along when it joins or cuts Docs.
    data = _data(token.doc)
    data["._.", _CORRECTIONS, token.idx, None] = [token.text, meant]
    # `Doc.to_json` reads this, and calls no getter.
    data["._.", "corrected", token.idx, None] = meant


def _corrected(token: Token) -> str:
    text = token.text
    typed, meant = _data(token.doc).get(("._.", _CORRECTIONS, token.idx, None), (text, text))
    # The token may have been merged with its neighbours since.
    return meant + text[len(typed) :] if text.startswith(typed) else text


def words_as_read(doc: Doc) -> list[str]:
    """Each token's text, corrected if `admul_spelling` has run."""
    if doc.user_data and _keys(doc, [_CORRECTIONS]):
        return list(map(_corrected, doc))
    return [token.text for token in doc]


def _data(doc: Doc) -> dict[Any, Any]:
    """spaCy's stubs allow only strings as keys, though it keeps extensions under tuples."""
    return doc.user_data


def _keys(doc: Doc, names: Sequence[str]) -> list[Any]:
    ours = {("._.", name) for name in names}
    return [key for key in doc.user_data if isinstance(key, tuple) and key[:2] in ours]


def _reset(doc: Doc, first_values: dict[str, Any], also: Sequence[str] = ()) -> None:
    """Clear these fields, but for one value each: `Doc.to_json` refuses a field that has none."""
    for key in _keys(doc, [*first_values, *also]):
        del doc.user_data[key]
    for name, value in first_values.items():
        _data(doc)["._.", name, 0 if len(doc) else None, None] = value


def word_mask(doc: Doc) -> np.ndarray:
    """True for each token with a letter or digit, but for URLs, addresses, handles and entities."""
    flags = doc.to_array(["IS_ALPHA", "IS_PUNCT", "ORTH"]).reshape(-1, 3)
    mask = flags[:, 0].astype(bool)
    for i in np.flatnonzero(~(mask | flags[:, 1].astype(bool))).tolist():
        mask[i] = _is_word(doc[i])
    # The tokenizer cuts "&amp;" into "&", "amp" and ";".
    for i in np.flatnonzero(flags[:-2, 2] == doc.vocab.strings["&"]).tolist():
        for end in (i + 3, i + 4):
            if _ENTITY.fullmatch(doc[i:end].text):
                mask[i:end] = False
    return mask


def _is_word(token: Token) -> bool:
    text = token.text
    if token.like_url or token.like_email or _HANDLE.match(text) or _URL_SCHEME.search(text):
        return False
    if "&" in text:
        closer = token.doc[token.i + 1 : token.i + 2].text
        text = _ENTITY.sub("", text + ";" if closer == ";" and not token.whitespace_ else text)
    return bool(_ALPHANUMERIC.search(text))


def runs(mask: np.ndarray) -> Iterator[tuple[int, int]]:
    """The start and end of each run of true values."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return zip(edges[::2], edges[1::2], strict=True)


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
    data = _data(doc)
    defaults = {prefix + name: default for name, default in _TOKEN_DEFAULTS.items()}
    flag, score, novel, pos = defaults
    _reset(doc, defaults)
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
    return [_data(doc).get(("._.", name, offset, None), 0) for offset in offsets]


def gold_task(doc: Doc) -> str | None:
    return next((task for task, (key, _) in GOLD_SPANS.items() if key in doc.spans), None)


def wanted_tokens(docs: Sequence[Doc]) -> np.ndarray:
    flags = (doc.user_data.get(SCORED_TOKENS) or [True] * len(doc) for doc in docs)
    return np.fromiter(chain.from_iterable(flags), bool)


def has_gold_tokens(example: Example) -> bool:
    """Whether both Docs are cut alike, which spares spaCy's slow alignment."""
    ours, gold = example.predicted, example.reference
    return len(ours) == len(gold) and all(
        a.orth == b.orth or a.text.lower() == b.text.lower()
        for a, b in zip(ours, gold, strict=True)
    )


@dataclass
class Sentence:
    """Labelled words, as every corpus reader gives them. A label of None means unlabelled."""

    words: list[str]
    labels: list[int | None]
    pos: list[str] | None = None
    novelty: list[float | None] | None = None
    teacher: list[float] | None = None
    spaces: list[bool] | None = None
    task: str = "metaphor"
    meta: dict[str, Any] = field(default_factory=dict)

    def to_doc(self, vocab: Vocab) -> Doc:
        doc = Doc(vocab, words=self.words, spaces=self.spaces, pos=self.pos)
        key, names = GOLD_SPANS[self.task]
        doc.spans[key] = [
            Span(doc, start, end, name)
            for value, name in enumerate(names)
            for start, end in runs(np.array([label == value for label in self.labels], bool))
        ]
        doc.user_data[_EXTRAS] = {
            "meta": self.meta,
            "novelty": self.novelty,
            "teacher": self.teacher,
        }
        return doc

    @classmethod
    def from_doc(cls, doc: Doc) -> "Sentence | None":
        """The gold that a Doc holds, or None if it holds none."""
        task = gold_task(doc)
        if task is None:
            return None
        key, names = GOLD_SPANS[task]
        labels: list[int | None] = [None] * len(doc)
        for span in doc.spans[key]:
            if span.label_ not in names:
                raise ValueError(f"Spans in '{key}' are labelled {names}, not '{span.label_}'.")
            labels[span.start : span.end] = [names.index(span.label_)] * len(span)
        return cls(
            words=[token.text for token in doc],
            labels=labels,
            pos=[token.pos_ for token in doc] if doc.has_annotation("POS") else None,
            spaces=[bool(token.whitespace_) for token in doc],
            task=task,
            **doc.user_data.get(_EXTRAS, {}),
        )


# Unpickling a pipeline skips the component's constructor.
register_extensions()
