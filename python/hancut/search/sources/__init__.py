"""Reads documents from files."""
