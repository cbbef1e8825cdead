//! The one rule for what matches: a document's terms, a query's clauses, and their highlights.
//!
//! A text field is indexed in two parts. Its *units* (a Han character, a run of letters or digits,
//! a mark) have positions, so that a phrase of them finds any string. Its *words* part holds every
//! bigram, every whole number, the analyzer's words, and the other spellings. A [`Query`] requires
//! only terms that the typed text gives in any context, so the cut decides the ranking, and never
//! whether a document that holds the text is found.

mod accidents;
mod grams;
mod highlighter;
mod matcher;
mod phrases;
mod query;
mod snippets;
pub mod sounds;
mod spellings;
mod terms;

pub use highlighter::Highlighter;
pub use matcher::Matcher;
pub use phrases::Phrase;
pub use query::{
    Clause, Clauses, Frequencies, Layout, Options, Part, Query, Quoted, Role, Scope, Term, Way,
    Ways, Word,
};
pub use snippets::{Snippet, snippets};
pub use terms::{Analyzed, ByteUnit, IndexTerms, Workspace, byte_units};
