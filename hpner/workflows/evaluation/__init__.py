"""What a model does on a split, at any operating point."""
