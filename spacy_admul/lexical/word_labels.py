"""A list of words with their labels, such as source domains."""

from dataclasses import dataclass, field

from spacy_admul.lexical.language import ANY_LANGUAGE


def lexicon_language(own: str) -> str:
    """That of a lexicon that names none, in weights whose language is `own`."""
    return "en" if own == ANY_LANGUAGE else own


@dataclass(frozen=True)
class WordLabels:
    entries: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """By lower-case word, then by word class or "" for any. The likeliest label is first."""

    def get(self, word: str, lemma: str, pos: str) -> list[str]:
        """The lemma goes before the form: "prices fell" has nothing to do with felling trees."""
        for key in (lemma.lower(), word.lower()):
            by_class = self.entries.get(key)
            if by_class and (labels := by_class.get(pos) or by_class.get("")):
                return labels
        return []

    def __or__(self, newer: WordLabels) -> WordLabels:
        changed = {
            word: by_class if "" in by_class else self.entries.get(word, {}) | by_class
            for word, by_class in newer.entries.items()
        }
        return WordLabels(self.entries | changed)

    def for_any_class(self) -> WordLabels:
        """A word whose classes agree gets that label in the others too, since taggers err."""
        entries = dict(self.entries)
        for word, by_class in entries.items():
            first, *others = by_class.values()
            if all(labels == first for labels in others):
                entries[word] = {"": first}
        return WordLabels(entries)
