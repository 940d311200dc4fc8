"""Blocks and a few labels to scores for documents and words; the scikit-learn estimators."""
