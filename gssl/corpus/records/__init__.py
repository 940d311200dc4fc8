"""What a corpus remembers of its last propagation, and whether that is still current."""
