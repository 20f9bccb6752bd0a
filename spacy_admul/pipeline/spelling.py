"""The `admul_spelling` component."""

from functools import cache

from spacy.tokens import Doc

from spacy_admul.doc.respelling import register_corrected, write_corrections
from spacy_admul.lexical.speller import Speller

# Building it takes seconds, and it has no settings.
_speller = cache(Speller)
# Here, since unpickling a pipeline skips the factory.
register_corrected()


def correct_spelling(doc: Doc) -> Doc:
    write_corrections(doc, _speller()([token.text for token in doc]))
    return doc
