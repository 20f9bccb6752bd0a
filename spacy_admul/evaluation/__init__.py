"""Scoring weights on labelled data."""
