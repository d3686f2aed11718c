"""What several commands take or print."""
