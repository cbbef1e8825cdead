//! The model file, and the structures that are read in place from it.

pub(crate) mod lexicon;
pub(crate) mod perfect_hash;
pub(crate) mod sections;

pub use sections::Sections;
pub(crate) use sections::{Array, Writer, damaged};
