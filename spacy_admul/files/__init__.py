"""Plumbing for every kind of file: decoding, limits, walking folders, safe writing."""
