"""Splitting labelled raw text by spaCy's English rules, without importing spaCy."""
