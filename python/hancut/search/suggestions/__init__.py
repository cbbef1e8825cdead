"""What to offer for a text that is unfinished or misspelt, from the documents themselves."""
