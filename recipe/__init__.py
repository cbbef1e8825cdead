"""Build the bundled model from open data."""
