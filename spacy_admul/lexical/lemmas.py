"""Dictionary forms, from libraries that need no download."""

from functools import lru_cache

from spacy_admul.lexical.spellings import plain_spelling

_INFLECTED_CLASSES = ("NOUN", "VERB", "ADJ", "ADV", "AUX")


@lru_cache(maxsize=100_000)
def lemmatize(word: str, pos: str, lang: str) -> str:
    """`pos` is a Universal POS tag, or empty. A word that nothing knows is only lower-cased."""
    word = plain_spelling(word)
    if pos == "PROPN":
        return word
    word = word.lower()
    if lang == "en" and pos:
        # Unlike simplemma it uses the word class: the verb "rose" is "rise", and the noun isn't.
        import lemminflect

        if pos not in _INFLECTED_CLASSES:
            return word
        lemmas = lemminflect.getLemma(word, pos, lemmatize_oov=word.isalpha())
        return (lemmas and lemmas[0]) or word

    from simplemma import lemmatize as look_up
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return look_up(word, lang, low_memory=True) if lang in SUPPORTED_LANGUAGES else word
