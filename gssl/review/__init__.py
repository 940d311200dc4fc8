"""What helps a person to label and to check: suggest, find, explain, audit, discover, and the map."""
