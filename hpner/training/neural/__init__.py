"""Training a neural network, by AdamW on batches."""
