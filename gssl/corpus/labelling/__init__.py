"""Changing a stored corpus's labels and classes, undoing that, and drawing a check."""
