"""The corpora of the two taggers: parts of speech, and entities."""
