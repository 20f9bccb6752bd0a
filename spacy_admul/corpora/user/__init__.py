"""Users' labelled data."""
