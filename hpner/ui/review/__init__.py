"""The Review page: starting a review, marking its mentions, and its results."""
