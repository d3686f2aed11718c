"""A model is an encoder, an output layer and a structure."""
