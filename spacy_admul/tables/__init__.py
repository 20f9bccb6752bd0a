"""Delimited text and workbooks, in and out."""
