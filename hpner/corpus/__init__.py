"""Sentences, mentions, tag schemes, readers and writers."""
