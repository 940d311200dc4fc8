"""The default method: a stack of a random walk, ridge regression and EM. Start reading in method.py."""
