"""Figures from two tables, the gold mentions and the scored ones. No model is needed."""
