"""From records to findings. No model is loaded, and neither spaCy nor torch imported."""
