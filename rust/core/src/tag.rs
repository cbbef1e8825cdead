//! Part-of-speech tagging.
