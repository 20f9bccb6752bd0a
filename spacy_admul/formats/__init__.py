"""Users' files in, records and reports out."""
