"""A whole corpus into files and back, and from an earlier format into this one."""
