"""Sentences, mentions and their table, the splitter, and records out. It needs no torch."""
