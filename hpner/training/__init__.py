"""Objectives, costs and the training loop."""
