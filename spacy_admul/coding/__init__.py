"""Samples of sentences, and the sheets on which people code them."""
