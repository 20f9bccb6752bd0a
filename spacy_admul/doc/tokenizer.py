"""The tokeniser of our own commands: spaCy's, run between the seams of the text's plain form."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Any, Protocol, cast

import numpy as np
import spacy
from spacy import util
from spacy.language import BaseDefaults
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.vocab import Vocab, create_vocab

from spacy_admul.doc.markup import GAP, PARAGRAPH_END
from spacy_admul.doc.seams import Seam, find_seams
from spacy_admul.errors import AdmulError
from spacy_admul.lexical.spellings import ACCENTS, ENTITY, normalised, unescape

_CACHED_STRINGS = 100_000
# spaCy takes quadratic time over a string with no space in it, so a long one is cut.
_UNBROKEN = re.compile(r"(?<!\S)\S{101,}")
_PIECE = re.compile(r"(?P<link>(?:https?://|www\.)\S{100,})|\S{0,99}[^\w\s]|\S{1,100}")
# Nothing need be cut off these, so the slow search for affixes is spared.
_WHOLE_IN_ENGLISH = re.compile(r"[A-Za-z]+|https?://[\w./-]*[A-Za-z0-9]|@\w*[A-Za-z]{4}")
_ACCENT = re.compile(f"[{ACCENTS}]")
_SPELT_OUT = re.compile(rf"{ENTITY.pattern}|\w[{ACCENTS}]{{1,9}}")

# A token's ORTH, SPACY and NORM.
_Row = list[int]


class TextTokenizer(Protocol):
    vocab: Vocab

    def __call__(self, text: str, /) -> Doc: ...


def make_tokenizer(lang: str) -> TextTokenizer:
    """With a vocabulary of its own. A Doc's text is always the text as it was typed."""
    try:
        language = util.get_lang_class(lang)
        if language.default_config["nlp"]["tokenizer"]["@tokenizers"] != "spacy.Tokenizer.v1":
            # Chinese and its like have segmenters in place of rules.
            return cast(TextTokenizer, spacy.blank(lang).tokenizer)
    except ImportError:
        raise AdmulError(
            f"spaCy can't cut the language {lang!r} into words. Give a code such as en or es. "
            "Some languages need a further package: see https://spacy.io/usage/models#languages."
        ) from None
    return _ProseTokenizer(
        _by_rules(create_vocab(language.lang, language.Defaults), language.Defaults)
    )


def _by_rules(vocab: Vocab, rules: type[BaseDefaults]) -> Tokenizer:
    """spaCy's own, with a memory: its cache takes nothing more from a text after one "don't"."""
    searches = {
        "prefix_search": rules.prefixes and util.compile_prefix_regex(rules.prefixes).search,
        "suffix_search": rules.suffixes and util.compile_suffix_regex(rules.suffixes).search,
        "token_match": rules.token_match,
        "url_match": rules.url_match,
    }
    if rules.infixes:
        infixes = util.compile_infix_regex(rules.infixes)
        searches["infix_finditer"] = lambda string: tuple(infixes.finditer(string))
    remember = lru_cache(_CACHED_STRINGS)
    remembered: dict[str, Any] = {name: remember(f) for name, f in searches.items() if f}
    if vocab.lang == "en":
        remembered["token_match"] = _WHOLE_IN_ENGLISH.fullmatch
    return Tokenizer(
        vocab, rules.tokenizer_exceptions, max_cache_size=_CACHED_STRINGS, **remembered
    )


class _ProseTokenizer:
    def __init__(self, by_rules: Tokenizer) -> None:
        self._by_rules = by_rules
        self.vocab = by_rules.vocab

    def __call__(self, text: str) -> Doc:
        plain, shifts = _plain(text)
        seams = list(_with_cuts(plain, find_seams(plain)))
        if not seams and not shifts:
            return self._by_rules(text)
        rows: list[_Row] = []
        done = 0
        for start, end, norm in seams:
            self._add_text(rows, plain[done:start])
            if start < end:
                word, add = plain[start:end], self.vocab.strings.add
                rows.append([add(word), 0, add(norm or word)])
            done = end
        self._add_text(rows, plain[done:])
        if shifts:
            self._restore_spellings(rows, text, shifts)
        orths, spaces, norms = zip(*rows, strict=True)
        doc = Doc(self.vocab, words=list(orths), spaces=list(map(bool, spaces)))
        return doc.from_array(["NORM"], cast(Any, np.array(norms, np.uint64)))

    def _add_text(self, rows: list[_Row], text: str) -> None:
        if rows and text.startswith(" ") and not rows[-1][1]:
            rows[-1][1], text = 1, text[1:]
        if text:
            rows += self._by_rules(text).to_array(["ORTH", "SPACY", "NORM"]).reshape(-1, 3).tolist()

    def _restore_spellings(self, rows: list[_Row], text: str, shifts: dict[int, int]) -> None:
        strings, places, totals = self.vocab.strings, list(shifts), [0, *shifts.values()]
        starts = [0, *accumulate(len(strings[orth]) + space for orth, space, _ in rows)]
        for i in {bisect_right(starts, place) - 1 for place in places}:
            plain = strings[rows[i][0]]
            edges = (starts[i], starts[i] + len(plain))
            start, end = (at + totals[bisect_left(places, at)] for at in edges)
            rows[i][0] = strings.add(text[start:end])
            if plain.isspace():
                rows[i][2] = strings.add(PARAGRAPH_END if plain.count("\n") > 1 else GAP)


def _plain(text: str) -> tuple[str, dict[int, int]]:
    """The text with one character for each entity or accented letter; and for the place of each
    such character, how much shorter the text has become by then.
    """
    shifts: dict[int, int] = {}
    if "&" not in text and (text.isascii() or not _ACCENT.search(text)):
        return text, shifts
    total = 0

    def shorten(match: re.Match[str]) -> str:
        nonlocal total
        character = unescape(match[0])
        if character.startswith("&") and len(character) > 1:
            return character  # HTML has no such entity.
        place = match.start() - total
        total += len(match[0]) - 1
        shifts[place] = total
        # A plain space would be no token.
        return normalised(character)[:1].strip(" ") or "\u00a0"

    return _SPELT_OUT.sub(shorten, text), shifts


def _with_cuts(text: str, seams: list[Seam]) -> Iterator[Seam]:
    """Adds seams inside long strings with no space, after a punctuation mark if there is one."""
    done = 0
    for seam in [*seams, None]:
        for unbroken in _UNBROKEN.finditer(text[done : seam.start if seam else None]):
            for piece in _PIECE.finditer(text, done + unbroken.start(), done + unbroken.end()):
                yield Seam(piece.start() if piece["link"] else piece.end(), piece.end())
        if seam:
            yield seam
            done = seam.end
