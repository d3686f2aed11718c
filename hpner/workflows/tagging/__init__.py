"""A model at work on new text."""
