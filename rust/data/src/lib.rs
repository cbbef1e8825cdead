//! The bundled model, from which the wheel, the plugins and Rust programs all take it.

/// The bytes of the model's file, for `hancut_core::Model::from_bytes`.
pub static MODEL: &[u8] = include_bytes!("../default.hancut");

/// The bytes of the file of the tagger that finds names.
pub static ENTITY_TAGGER: &[u8] = include_bytes!("../entities.hancut");
