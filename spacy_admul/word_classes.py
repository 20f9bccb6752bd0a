"""Universal POS tags, as our outputs use them."""

CONTENT_CLASSES = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV"})
