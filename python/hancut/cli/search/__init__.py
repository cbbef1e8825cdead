"""The commands that work on an index."""
