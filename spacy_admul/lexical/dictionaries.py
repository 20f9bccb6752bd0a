"""Lemmas from simplemma's dictionaries, which need neither spaCy nor a download."""

from spacy_admul.lexical.scripts import lower_case

_SIMPLEMMA_CODES = dict.fromkeys(("bs", "hr", "sh", "sr"), "hbs") | {"no": "nb"}


def has_dictionary(lang: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return _SIMPLEMMA_CODES.get(lang, lang) in SUPPORTED_LANGUAGES


def look_up(word: str, pos: str, lang: str) -> str:
    """In a language with no dictionary, the word itself in lower case."""
    from simplemma import lemmatize

    word = lower_case(word, turkic=lang in ("tr", "az"))
    if not (word and has_dictionary(lang)):
        return word
    if lang in ("de", "lb") and pos == "NOUN":
        word = word.capitalize()  # "Fluten" are floods, and "fluten" is a verb.
    return lemmatize(word, _SIMPLEMMA_CODES.get(lang, lang), low_memory=True)
