"""Finds a lexicon's idioms in a sentence, in the forms that they take in running text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, product
from typing import NamedTuple

import lemminflect
from spacy.lang.en.stop_words import STOP_WORDS

# Cuts clitics off as spaCy does. Hyphens and white space vanish, which makes them optional.
_UNIT = re.compile(r"\w+?(?=n't\b)|n't\b|'(?:s|d|m|re|ve|ll)\b|\w+|\.\.\.|[^\w\s\-‐‑]")
_CLASSES = {
    "<possessive>": "my your his her its our their",
    "<reflexive>": "myself yourself himself herself itself ourselves yourselves themselves oneself",
    "<object>": "me you him her it us them one someone somebody something",
    "<article>": "a an",
    "be": "'s 'm 're",
    "have": "'s 've 'd",
    "not": "n't",
    "on": "upon",
}
_PLACEHOLDERS = frozenset({"someone", "somebody", "something", "..."})
_PARTICLES = frozenset(
    {"about", "across", "after", "along", "apart", "around", "aside", "at", "away", "back", "by"}
    | {"down", "for", "forth", "forward", "from", "in", "into", "of", "off", "on", "out", "over"}
    | {"round", "through", "to", "together", "under", "up", "upon", "with"}
)


class Gap(NamedTuple):
    """Any words, but no punctuation."""

    fewest: int
    most: int


Step = str | Gap


class Match(NamedTuple):
    start: int
    end: int
    idiom: str
    kind: str


@dataclass(slots=True)
class _Node:
    words: dict[str, _Node] = field(default_factory=dict)
    gaps: dict[Gap, _Node] = field(default_factory=dict)
    entry: tuple[str, str] | None = None


class IdiomMatcher:
    """One tree of all idioms, so that the time for a text hardly depends on their number."""

    def __init__(self, idioms: Iterable[str]) -> None:
        self._root = _Node()
        # For each form in a text, the steps other than itself that it satisfies.
        self._stands_for: dict[str, set[str]] = defaultdict(set)
        for name, forms in _CLASSES.items():
            for form in forms.split():
                self._stands_for[form].add(name)
        entries = {idiom: _units(idiom) for idiom in idioms}
        verbs = set()
        for word in set(chain.from_iterable(entries.values())):
            inflections = lemminflect.getAllInflections(word)
            for tag, spellings in inflections.items():
                for form in spellings if tag[0] in "NV" else ():
                    self._stands_for[form].add(word)
            if "VB" in inflections and word not in _PARTICLES:
                verbs.add(word)
        for idiom, units in entries.items():
            if units:
                self._add(idiom, units, starts_with_verb=units[0] in verbs)
        self._keys = lru_cache(2**16)(self._keys_of)

    def __call__(self, words: Sequence[str]) -> list[Match]:
        """Matches in order, as ranges of `words`. One that lies inside another is left out."""
        by_word = list(map(self._keys, words))
        keys = list(chain.from_iterable(by_word))
        found: list[tuple[int, int, tuple[str, str]]] = []
        first = self._root.words
        for start, unit in enumerate(keys):
            for key in unit:
                if key in first:
                    _follow(first[key], keys, start, start + 1, found)
        if not found:
            return []
        owners = [i for i, units in enumerate(by_word) for _ in units]
        matches: list[Match] = []
        for start, end, entry in sorted(found, key=lambda m: (m[0], -m[1], -len(m[2][0]))):
            if not matches or owners[end - 1] >= matches[-1].end:
                matches.append(Match(owners[start], owners[end - 1] + 1, *entry))
        return matches

    def _add(self, idiom: str, units: list[str], *, starts_with_verb: bool) -> None:
        is_compound = " " not in idiom
        starts_with_verb &= not is_compound
        is_phrasal_verb = starts_with_verb and len(units) > 1 and _PARTICLES.issuperset(units[1:])
        is_formula = units[0] in ("i", "you") or STOP_WORDS.issuperset(units)
        kind = "PHRASAL_VERB" if is_phrasal_verb else "FORMULA" if is_formula else "IDIOM"
        for choice in product(*_alternatives(units, starts_with_verb, is_phrasal_verb)):
            node = self._root
            for step in chain.from_iterable(choice):
                edges: dict = node.gaps if isinstance(step, Gap) else node.words
                node = edges.get(step) or edges.setdefault(step, _Node())
            # "Turn off" says more than the compound "turn-off", which reads the same.
            if not (node.entry and is_compound):
                node.entry = idiom, kind

    def _keys_of(self, word: str) -> list[tuple[str, ...]]:
        """For each unit of a word, the steps that it satisfies, the unit itself first."""
        if word.isspace() and word.count("\n") > 1:
            return [(".",)]
        return [(unit, *self._stands_for.get(unit, set()) - {unit}) for unit in _units(word)]


def _units(text: str) -> list[str]:
    return _UNIT.findall(text.lower().replace("’", "'"))


def _alternatives(
    units: list[str], starts_with_verb: bool, is_phrasal_verb: bool
) -> Iterator[list[list[Step]]]:
    """For each part of an idiom, the ways to say it."""
    last = len(units) - 1
    for i, unit in enumerate(units):
        is_owner = unit in {"one", *_PLACEHOLDERS} and units[i + 1 : i + 2] == ["'s"]
        # Room for a modifier ("keep a close eye on"): the shorter the idiom, the less.
        room = min(2, last - is_owner - 1) if starts_with_verb and 1 <= i < last else 0
        modifier = [Gap(0, room)] if room > 0 else []
        if i == 1 and starts_with_verb and unit in _PARTICLES:
            # The verb's object: "butter him up", "keep the wolves at bay".
            yield [[], ["<object>"]] if is_phrasal_verb else [[Gap(0, 3)]]
        elif i == last > 1 and starts_with_verb and units[i - 1] in _PARTICLES:
            # "Jump to hasty conclusions".
            yield [[]] if unit in STOP_WORDS else [[Gap(0, 1)]]
        if is_owner or unit == "his":
            named: list[list[Step]] = [[Gap(1, 3), "'s", *modifier]] if i else []
            yield [["<possessive>", *modifier], ["<object>", "'s"], *named]
        elif unit == "'s" and i and units[i - 1] in {"one", *_PLACEHOLDERS}:
            continue
        elif unit in _PLACEHOLDERS and i:
            yield [[Gap(1, 3)]] if i < last else [["<object>"]] if last == 1 else [[Gap(1, 1)]]
        elif unit in ("a", "an", "the"):
            # A long idiom is still itself with another determiner: "keep your eyes open".
            others = ["the", "<article>", "<possessive>"] if room > 1 else []
            yield [[word, *modifier] for word in others or [unit if unit == "the" else "<article>"]]
        elif unit in ("oneself", "yourself"):
            yield [["<reflexive>"]]
        elif unit == "," and i:
            yield [[unit], []]
        else:
            yield [[unit]]


def _follow(node: _Node, keys: list[tuple[str, ...]], start: int, at: int, found: list) -> None:
    """Add every idiom that goes on from `node` with the units from `at`."""
    if node.entry:
        found.append((start, at, node.entry))
    if at == len(keys):
        return
    for key in keys[at]:
        if key in node.words:
            _follow(node.words[key], keys, start, at + 1, found)
    for (fewest, most), child in node.gaps.items():
        for end in range(at, min(at + most, len(keys)) + 1):
            if end > at and not keys[end - 1][0][-1].isalnum():
                break
            if end >= at + fewest:
                _follow(child, keys, start, end, found)
