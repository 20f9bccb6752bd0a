"""The papers' experiments: a grid of training runs, and the page of their results."""
