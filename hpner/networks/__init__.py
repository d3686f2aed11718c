"""The torch modules that score text, and their configuration."""
