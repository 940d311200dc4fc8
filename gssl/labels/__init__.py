"""Classes, labels, what an undo restores, and what a file's row means. Nothing here reads a file or a database."""
