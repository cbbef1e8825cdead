//! Chinese word segmentation, tagging and analysis for search.
//!
//! A [`Segmenter`] cuts text into words with a [`Model`] and the [`user_words`]. [`analysis`] makes
//! token streams of them, and [`search`] index terms and highlights. Text is a slice of code
//! points ([`text`]). The bundled model is in the crate `hancut-data`; see `examples/cut.rs`.

pub mod analysis;
mod error;
mod hmm;
pub mod keywords;
pub mod lucene;
mod methods;
mod model;
pub mod pinyin;
pub mod search;
mod segment;
mod simd;
pub mod storage;
mod tag;
pub mod text;

pub use error::{Error, Result};
pub use methods::Method;
pub use model::Model;
pub use segment::{Mode, Piece, Scratch, Segmenter, user_words};
pub use tag::Tagger;
pub use text::Span;

/// What hancut's own trainer and bindings need. It changes without notice.
#[doc(hidden)]
pub mod internal {
    macro_rules! expose {
        ($($($parent:ident)? / $name:ident),*) => {
            $(pub mod $name { pub use crate::$($parent::)?$name::*; })*
        };
    }
    expose!(text/atoms, text/fold, text/kind, text/symbol, /simd, /hmm, /methods, /tag, /model);
    expose!(storage / lexicon, storage / perfect_hash, storage / sections, segment / nbest);
}
