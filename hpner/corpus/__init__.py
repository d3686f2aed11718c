"""Labelled files and folders, read into splits of sentences. `files` chooses the reader."""
