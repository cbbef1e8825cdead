//! The bundled model, from which the wheel, the plugins and Rust programs all take it.

pub use hancut_data_entities::ENTITY_TAGGER;

/// The bytes of the model's file, for `hancut_core::Model::from_bytes`.
pub static MODEL: &[u8] = include_bytes!("../default.hancut");
