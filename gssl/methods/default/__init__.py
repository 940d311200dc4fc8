"""The default method: one EM, one ridge regression, and a stack of their outputs. docs/method.md has the equations."""
