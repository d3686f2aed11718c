"""Whole jobs, as the pages and the commands ask for them."""
