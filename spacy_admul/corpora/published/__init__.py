"""Public corpora, each in its own format."""
