"""What the readers of all formats share: options, limits, spans and tags."""
