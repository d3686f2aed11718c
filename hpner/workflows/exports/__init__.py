"""From a wanted precision to a tagger that keeps it, and its audit."""
