"""The spaCy component and its thinc model."""
