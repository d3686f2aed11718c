"""Checkpoints on disk. No pickle is written or read."""
