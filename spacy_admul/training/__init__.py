"""From labelled data to a finished weights folder with its card."""
