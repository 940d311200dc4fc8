"""The scikit-learn faces: a classifier that needs no database, and the graph-of-words vectorizer."""
