"""Tagging runs over many files: in one process or on a cluster, and resumable."""
