"""A small BERT in 8 bits, which trains and runs without transformers."""
