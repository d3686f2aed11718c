"""The experiments of the structure regularization paper, on any corpus with a test split."""
