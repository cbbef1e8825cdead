"""What is done to a text: cutting, analysis and keywords."""
