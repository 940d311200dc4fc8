"""Adding, updating and removing documents, so that the graph always equals a fresh load."""
