"""From a model's scores to scored mentions, at any costs and bias. It needs no torch."""
