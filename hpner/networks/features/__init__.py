"""The linear networks that read hand-made features."""
