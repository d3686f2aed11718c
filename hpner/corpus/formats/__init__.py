"""A file for each format, whose `read_…` function gives sentences. A new format goes here."""
