//! What search engines need for each character.
