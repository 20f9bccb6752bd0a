"""How unlikely a misspelling is for the word that was meant."""

# An edit's cost is roughly minus the logarithm of its chance. These suit learners of English.
_DOUBLING, _SWAP, _ALIKE, _OTHER_LETTER = 3.0, 4.5, 5.0, 8.5
_LEFT_OUT_VOWEL, _LEFT_OUT, _ADDED_VOWEL, _ADDED = 4.0, 5.0, 6.0, 7.5
_FIRST_LETTER = 2.5
_VOWELS = "aeiouy"
_SOUNDS_ALIKE = frozenset(
    a + b
    for group in (_VOWELS, "csz", "ckq", "cst", "sx", "mn", "bp", "dt", "fv", "vw", "gj", "lr")
    for a in group
    for b in group
)


def typo_cost(typed: str, meant: str) -> float:
    """The cheapest edits that turn `meant` into `typed`, which both are in lower case."""
    left_out = _letter_costs(meant, _LEFT_OUT_VOWEL, _LEFT_OUT)
    added = _letter_costs(typed, _ADDED_VOWEL, _ADDED)
    costs = [[sum(left_out[:j]) for j in range(len(meant) + 1)]]
    for i, letter in enumerate(typed):
        above, row = costs[i], [costs[i][0] + added[i]]
        for j, wanted in enumerate(meant):
            change = _ALIKE if letter + wanted in _SOUNDS_ALIKE else _OTHER_LETTER
            best = min(
                above[j] + change * (letter != wanted),
                above[j + 1] + added[i],
                row[j] + left_out[j],
            )
            if i and j and letter == meant[j - 1] and wanted == typed[i - 1]:
                best = min(best, costs[i - 1][j - 1] + _SWAP)
            row.append(best)
        costs.append(row)
    return costs[-1][-1] + _FIRST_LETTER * (typed[0] != meant[0])


def _letter_costs(word: str, vowel: float, other: float) -> list[float]:
    return [
        _DOUBLING if letter in (before, " ", "'") else vowel if letter in _VOWELS else other
        for before, letter in zip(" " + word, word, strict=False)
    ]
