"""What lives on a spaCy Doc: our fields, gold labels, words and sentences."""
