"""The user's own nodes, as a source of documents and as a place to write their labels."""
