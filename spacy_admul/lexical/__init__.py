"""Idioms and spelling: what word lists can tell, on plain lists of words."""
