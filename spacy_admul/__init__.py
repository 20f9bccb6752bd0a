"""Metaphor detection for spaCy. Every pipeline imports this package, so it stays empty."""

__version__ = "0.1.1"
