"""Labelled corpora, read into plain sentences."""
