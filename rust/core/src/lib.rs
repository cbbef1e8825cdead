//! Chinese word segmentation, tagging and analysis for search.
//!
//! Text is a slice of code points ([`text`]). The text rules cut it into [`atoms`], each with a
//! folded [`symbol`]. One of the [`methods`] groups the atoms into words, using the tables of a
//! [`Model`]. A [`Segmenter`] adds the user's words, and [`analysis`] makes token streams of them.

pub mod analysis;
pub mod atoms;
mod error;
pub mod fold;
pub mod hmm;
pub mod keywords;
pub mod kind;
pub mod lexicon;
pub mod methods;
pub mod model;
pub mod perceptron;
pub mod perfect_hash;
pub mod processor;
pub mod search;
pub mod segmenter;
pub mod storage;
pub mod symbol;
pub mod tag;
pub mod text;
pub mod user_words;

pub use error::{Error, Result};
pub use methods::Method;
pub use model::Model;
pub use segmenter::{Mode, Scratch, Segmenter};
pub use text::Span;
