"""Outcomes in, figures out. A new chart goes in `bars` or `curves`, and a table in `tables`."""
