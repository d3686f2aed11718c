"""Both papers' experiments, and their stored results."""
