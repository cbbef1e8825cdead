"""Builds the file of readings: a dictionary, and a model that chooses among its readings."""
