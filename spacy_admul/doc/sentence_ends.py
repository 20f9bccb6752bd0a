"""How sentences end outside English. What shows in the script holds for a Doc of any language."""

import re

# Arabic, Urdu, Indic, Armenian, Ethiopic, Burmese, Khmer, Tibetan, Greek and half-width CJK.
STOPS = "؟۔।॥։።፧။។៕།\u037e｡"
CJK_CLOSERS = "」』）】》〉］〕"
_QUOTES = frozenset("\"'“”‘’«»‹›")
_GREEK_WORD = re.compile("[\u0386-\u03ce\u1f00-\u1fff]{2,}")
_THAI_OR_LAO = re.compile("[\u0e01-\u0e2e\u0e30-\u0e45\u0e47-\u0e4e\u0e81-\u0ecd]")
# Thai has no full stop, and a space may end a phrase as well as a sentence.
_FEWEST_THAI_TOKENS = 12
_ORDINAL_LANGUAGES = re.compile("bs|cs|da|de|et|fi|fo|hr|hu|is|lb|lv|n[bn]|pl|s[hklr]|tr")
_ORDINAL = re.compile(r"\d{1,2}|[IVX]+")
_YEAR_WITH_STOP = re.compile(r"\d{3,}\.")
_LONGEST_ABBREVIATION = 4


def ends_by_script(before: str, text: str, after: str, n_tokens: int) -> bool:
    """Whether a space or a semicolon, Greek's question mark, ends a sentence of `n_tokens`."""
    if text != ";":
        around = before[-1:], after[:1]
        return n_tokens >= _FEWEST_THAI_TOKENS and all(map(_THAI_OR_LAO.match, around))
    return bool(_GREEK_WORD.fullmatch(before))


def ends_with_number(text: str, after: str) -> bool:
    """Where "3." is an ordinal, the tokeniser keeps the full stop on a year too."""
    return bool(_YEAR_WITH_STOP.fullmatch(text)) and (after[:1].isupper() or after in _QUOTES)


def is_shortened(word: str, after: str, lang: str) -> bool:
    """Whether a full stop is an initial's, an ordinal's, or an abbreviation's that spaCy lacks."""
    if word.isalpha() and len(word) <= _LONGEST_ABBREVIATION:
        is_initial = len(word) == 1 and word.isupper()
        if is_initial or after[:1].islower() or after[:1].isdigit() or _is_letter_and_stop(after):
            return True
    return bool(_ORDINAL_LANGUAGES.fullmatch(lang) and _ORDINAL.fullmatch(word))


def _is_letter_and_stop(text: str) -> bool:
    return len(text) == 2 and text[0].isalpha() and text[1] == "."


def closes_quotation(text: str, *, space_before: bool, word_after: bool) -> bool | None:
    """„So“, »so« and «so» all occur, so a mark's place says more than its shape. None if not."""
    if text in _QUOTES and space_before == word_after:
        return not space_before
    return None


def goes_on(last: str, after: str) -> bool:
    """As in „Kommst du?“, fragte er, and 「行こう。」と言った."""
    if not last.strip():
        return False
    is_reported = last in CJK_CLOSERS and after in ("と", "って")
    return after == "," or is_reported or (last in _QUOTES and after[:1].islower())
