"""The experiments of the structure regularization paper."""
