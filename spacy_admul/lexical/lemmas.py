"""Dictionary forms, from libraries that need no download."""

from functools import lru_cache

from spacy_admul.lexical.dictionaries import look_up
from spacy_admul.lexical.spellings import plain_spelling

_INFLECTED_CLASSES = ("NOUN", "VERB", "ADJ", "ADV", "AUX")


@lru_cache(maxsize=100_000)
def lemmatize(word: str, pos: str, lang: str) -> str:
    """`pos` is a Universal POS tag, or empty. A word that nothing knows is only lower-cased."""
    word = plain_spelling(word)
    if pos == "PROPN":
        return word
    if lang != "en" or not pos:
        return look_up(word, pos, lang)
    # Unlike simplemma it uses the word class: the verb "rose" is "rise", and the noun isn't.
    import lemminflect

    word = word.lower()
    if pos not in _INFLECTED_CLASSES:
        return word
    lemmas = lemminflect.getLemma(word, pos, lemmatize_oov=word.isalpha())
    return (lemmas and lemmas[0]) or word
