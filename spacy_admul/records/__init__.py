"""The record of a tagged text, and the files that hold records."""
