"""The tokeniser of our own commands: spaCy's, run between the seams of the text's plain form."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Any, Protocol, cast

import numpy as np
from spacy import util
from spacy.language import BaseDefaults
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.vocab import Vocab, create_vocab

from spacy_admul.doc.markup import GAP, PARAGRAPH_END
from spacy_admul.doc.seams import Seam, find_seams
from spacy_admul.doc.segmenters import SEGMENTED, Segmenter
from spacy_admul.errors import AdmulError
from spacy_admul.lexical.dictionaries import has_dictionary
from spacy_admul.lexical.language import ANY_LANGUAGE
from spacy_admul.lexical.spellings import ACCENTS, ENTITY, normalised, unescape

_CACHED_STRINGS = 100_000
# spaCy takes quadratic time over a string with no space in it, so a long one is cut.
_UNBROKEN = re.compile(r"(?<!\S)\S{101,}")
_PIECE = re.compile(r"(?P<link>(?:https?://|www\.)\S{100,})|\S{0,99}[^\w\s]|\S{1,100}")
# A segmenter needs no spaces, but Japanese's refuses a text of more than 49 kB.
_SEGMENTED_CUTS = re.compile(r"(?s).{2001,}"), re.compile(r"(?s).{0,1999}[\s。、，]|.{1,2000}")
# Nothing need be cut off these, so the slow search for affixes is spared.
_WHOLE_IN_ENGLISH = re.compile(r"[A-Za-z]+|https?://[\w./-]*[A-Za-z0-9]|@\w*[A-Za-z]{4}")
_ACCENT = re.compile(f"[{ACCENTS}]")
_SPELT_OUT = re.compile(rf"{ENTITY.pattern}|\w[{ACCENTS}]{{1,9}}")

# A token's ORTH, SPACY and NORM, and from a segmenter its LEMMA.
_Row = list[int]
# What is too long to cut into words at once, and the pieces to make of it.
_Cuts = tuple[re.Pattern[str], re.Pattern[str]]


class TextTokenizer(Protocol):
    vocab: Vocab

    def __call__(self, text: str, /) -> Doc: ...


def check_language(lang: str) -> str:
    """A code that a user typed: "jp" would otherwise have Japanese cut at its spaces."""
    if not (lang in SEGMENTED or _rules_of(lang) or has_dictionary(lang)):
        raise AdmulError(
            f"spaCy has no language {lang!r}. Give a code such as en or es, or xx for any other."
        )
    return lang


def make_vocab(lang: str) -> Vocab:
    return create_vocab(lang, _rules_of(lang) or BaseDefaults)


def make_tokenizer(lang: str) -> TextTokenizer:
    """With a vocabulary of its own. A Doc's text is always the text as it was typed.

    A language that spaCy lacks is cut by its rules for any language.
    """
    vocab = make_vocab(lang)
    if lang in SEGMENTED:
        return _ProseTokenizer(Segmenter(vocab), _SEGMENTED_CUTS, ["NORM", "LEMMA"])
    rules = _rules_of(lang) or util.get_lang_class(ANY_LANGUAGE).Defaults
    return _ProseTokenizer(_by_rules(vocab, rules), (_UNBROKEN, _PIECE), ["NORM"])


def _rules_of(lang: str) -> type[BaseDefaults] | None:
    try:
        return util.get_lang_class(lang).Defaults
    except ImportError, AttributeError:
        return None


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
    def __init__(self, by_rules: Tokenizer | Segmenter, cuts: _Cuts, attrs: list[str]) -> None:
        self._by_rules, self._cuts, self._attrs = by_rules, cuts, attrs
        self.vocab = by_rules.vocab

    def __call__(self, text: str) -> Doc:
        plain, shifts = _plain(text)
        seams = list(_with_cuts(plain, find_seams(plain), self._cuts))
        if not seams and not shifts:
            return self._by_rules(text)
        rows: list[_Row] = []
        done = 0
        for start, end, norm in seams:
            self._add_text(rows, plain[done:start])
            if start < end:
                word, add = plain[start:end], self.vocab.strings.add
                rows.append([add(word), 0, add(norm or word), *[0] * (len(self._attrs) - 1)])
            done = end
        self._add_text(rows, plain[done:])
        if shifts:
            self._restore_spellings(rows, text, shifts)
        orths, spaces, *others = zip(*rows, strict=True)
        doc = Doc(self.vocab, words=list(orths), spaces=list(map(bool, spaces)))
        return doc.from_array(cast(Any, self._attrs), cast(Any, np.array(others, np.uint64).T))

    def _add_text(self, rows: list[_Row], text: str) -> None:
        if rows and text.startswith(" ") and not rows[-1][1]:
            rows[-1][1], text = 1, text[1:]
        if text:
            attrs = ["ORTH", "SPACY", *self._attrs]
            table = cast(np.ndarray, self._by_rules(text).to_array(cast(Any, attrs)))
            rows += cast(list[_Row], table.reshape(-1, len(attrs)).tolist())

    def _restore_spellings(self, rows: list[_Row], text: str, shifts: dict[int, int]) -> None:
        strings, places, totals = self.vocab.strings, list(shifts), [0, *shifts.values()]
        starts = [0, *accumulate(len(strings[row[0]]) + row[1] for row in rows)]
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


def _with_cuts(text: str, seams: list[Seam], cuts: _Cuts) -> Iterator[Seam]:
    """Adds seams inside long strings with no space, after a punctuation mark if there is one."""
    too_long, pieces = cuts
    done = 0
    for seam in [*seams, None]:
        for unbroken in too_long.finditer(text[done : seam.start if seam else None]):
            for piece in pieces.finditer(text, done + unbroken.start(), done + unbroken.end()):
                yield Seam(piece.start() if piece.lastgroup else piece.end(), piece.end())
        if seam:
            yield seam
            done = seam.end
