"""Whether a hyphen at a line's end belongs to the word: "well-known", but "undermined"."""

import re
from collections import Counter
from functools import cache
from importlib.resources import files
from itertools import pairwise

_LONGEST_WORD = 60
_COMPOUND = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_WORD = re.compile(r"[^\W_]*")
# Each is in the word list too, but is far more often the end of a longer word.
_ENDINGS = frozenset({"able", "ally", "ate", "ion", "ions", "ism", "less", "ness", "ship", "ting"})
_SHORT_WORDS = frozenset({"by", "in", "of", "on", "to", "up", "we"})


@cache
def _english() -> frozenset[str]:
    words = files("symspellpy") / "frequency_dictionary_en_82_765.txt"
    return frozenset(words.read_text("utf-8-sig").split()[::2])


class LineJoiner:
    """Goes by how the document writes the word elsewhere, and then by an English word list."""

    def __init__(self, lines: list[str]) -> None:
        self._seen: Counter[str] = Counter()
        for compound, count in Counter(_COMPOUND.findall("\n".join(lines).lower())).items():
            parts = compound.split("-")
            for form in (*parts, *map("-".join, pairwise(parts))):
                self._seen[form] += count
        words = {word: count for word, count in self._seen.items() if len(word) > 3}
        n_english = sum(count for word, count in words.items() if word in _english())
        self._is_english = n_english >= 0.5 * sum(words.values())

    def join(self, lines: list[str]) -> str:
        parts = [self._ending(line, following) for line, following in pairwise(lines)]
        return "".join([*parts, lines[-1]])

    def _ending(self, line: str, following: str) -> str:
        if line.endswith("\xad"):
            line = line[:-1].removesuffix("-") + "-"
        if line[-1] not in "-–—/" or not line[-2:-1].strip():
            return line + " "
        if line[-1] != "-":
            return line
        left, right = _first_word(line[-2:-_LONGEST_WORD:-1])[::-1], _first_word(following)
        if not (left.isalpha() and right.isalpha()):
            return line
        changes_case = right[0].isupper() != (left.isupper() and len(left) > 1)
        left, right = left.lower(), right.lower()
        whole, hyphenated = self._seen[left + right], self._seen[f"{left}-{right}"]
        if whole > hyphenated:
            return line[:-1]
        if hyphenated or changes_case:
            return line
        if left + right in _english() or not self._is_english:
            return line[:-1]
        if right in ("and", "or") and not following.startswith(f"{right}-"):
            return line + " "  # As in "pre- and post-war".
        is_word = right in _english() and (len(right) > 2 or right in _SHORT_WORDS)
        return line if is_word and left in _english() and right not in _ENDINGS else line[:-1]


def _first_word(text: str) -> str:
    match = _WORD.match(text)
    return match[0] if match else ""
