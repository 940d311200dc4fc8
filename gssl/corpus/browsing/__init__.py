"""Looking at a stored corpus without learning: its overview, pages of documents, and words."""
