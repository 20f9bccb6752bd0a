import os

import pytest
import spacy

pytestmark = pytest.mark.skipif(not os.environ.get("ADMUL_DOWNLOAD"), reason="needs roberta-large")

# A sentence, its metaphor, a word that must be offered, and words that must not.
CASES = [
    ("Prices soared last year.", "soared", "rose", "fell plunged dropped plummeted slumped"),
    ("The pound nosedived after the vote.", "nosedived", "fell", "rose rallied soared"),
    ("Oil prices zoomed to a record.", "zoomed", "rose", "fell dropped plunged"),
    ("His popularity waned over the years.", "waned", "declined", "grew increased"),
    ("The mood has soured since then.", "soured", "worsened", "improved brightened"),
    ("Critics panned the film.", "panned", "criticized", "liked loved praised"),
    ("They got a frosty reception.", "frosty", "cold", "warm friendly polite"),
    ("He painted a rosy picture of the economy.", "rosy", "positive", "bleak gloomy negative"),
]


def test_plain_words_and_no_opposites():
    nlp = spacy.blank("en")
    nlp.add_pipe("admul", config={"threshold": 0.0})
    pipe = nlp.add_pipe("admul_paraphrase", config={"words": "content"})
    for text, word, right, wrong in CASES:
        doc = nlp(text, disable=["admul_paraphrase"])
        for token in doc:
            token._.is_metaphor = token.text == word
        (found,) = (token._.metaphor_paraphrases for token in pipe(doc) if token.text == word)
        assert right in found and not set(found) & set(wrong.split()), text
