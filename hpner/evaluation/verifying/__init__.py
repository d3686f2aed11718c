"""Promising a precision on unlabelled text, from marks on a sample of its mentions."""
