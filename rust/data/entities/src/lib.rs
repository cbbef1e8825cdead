//! A part of `hancut-data`, which would be too large for crates.io with it.

/// The bytes of the file of the tagger that finds names.
pub static ENTITY_TAGGER: &[u8] = include_bytes!("../entities.hancut");
