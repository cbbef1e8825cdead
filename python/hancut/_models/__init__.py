"""Trained models and taggers, and their files."""
