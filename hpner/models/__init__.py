"""The `Model` protocol, its registry, and the `Tagger` that puts any model to work."""
