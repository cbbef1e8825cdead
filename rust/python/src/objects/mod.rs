//! Python's strings, lists and tuples, read and made without detours.

pub mod record;
pub mod string_cache;
pub mod strings;
pub mod token;
