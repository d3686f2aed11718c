"""The networks that read word vectors, or a pretrained transformer's."""
