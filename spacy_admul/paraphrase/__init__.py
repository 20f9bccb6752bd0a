"""Plain words for a metaphor: a masked-word model proposes, and a small ranker chooses."""
