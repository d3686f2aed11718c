"""Training a feature model, one piece of a sentence at a time."""
