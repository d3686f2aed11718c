"""A trained network's files. No pickle is written or read."""
