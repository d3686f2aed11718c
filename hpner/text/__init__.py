"""Sentences, mentions and their table, and records out. It needs no torch."""
