"""Bringing corpora and predictions into the workspace."""
