"""Methods that are made from another method. Each takes the one that it wraps, and has `scores` like any other."""
