"""Whole jobs: train, tag, score, and explore a workspace."""
