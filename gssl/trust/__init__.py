"""How far predicted labels can be trusted. Pure functions of labels and probabilities."""
