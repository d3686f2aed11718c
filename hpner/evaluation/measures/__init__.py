"""Counts, curves, errors and intervals, from mentions and the gold alone."""
