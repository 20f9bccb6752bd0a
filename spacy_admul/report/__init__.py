"""The page on which results are explored."""
