"""The commands that work on text."""
