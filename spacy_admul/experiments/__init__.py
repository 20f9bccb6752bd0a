"""Training, evaluation and benchmarks. Tagging needs none of this."""
