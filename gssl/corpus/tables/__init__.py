"""The user's own table: its other columns stored with the documents, and written back with the labels."""
