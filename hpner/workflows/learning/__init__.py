"""Training runs, one or many."""
