"""Universal POS tags, as our outputs use them."""

CONTENT_CLASSES = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV"})
WORD_CLASSES = (
    *("NOUN", "PROPN", "VERB", "ADJ", "ADV", "ADP", "DET", "PRON", "PART"),
    *("CCONJ", "NUM", "INTJ", "PUNCT", "SYM", "X"),
)
# VUA's tags are older than these two.
OLDER_TAGS = {"AUX": "VERB", "SCONJ": "ADP"}
