"""Raw text to sentences and back, by the convention of a model's corpus."""
