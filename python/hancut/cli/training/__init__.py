"""The commands that work on corpora."""
