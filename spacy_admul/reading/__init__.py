"""Users' files become texts."""
