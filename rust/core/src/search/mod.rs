//! What a search engine needs for each character: index terms, query terms, matches and snippets.
//!
//! A text field is indexed in three parts. Its *words* rank documents. Its *units* (a Han
//! character, a run of letters or digits, a mark) have positions and do not depend on the model, so
//! a phrase of units finds a string however the text around it was cut. Its *pairs* join
//! neighbouring units, and so rank words that stand together above words that stand apart.

mod highlighter;
mod matcher;
mod pairs;
mod query;
mod snippets;
pub mod sounds;
mod terms;

pub use highlighter::Highlighter;
pub use matcher::{Matcher, Phrase};
pub use query::{QueryTerms, QueryUnit, QueryWord, Synonym};
pub use snippets::{Snippet, snippets};
pub use terms::{ByteUnit, IndexTerms, Workspace, byte_units};
