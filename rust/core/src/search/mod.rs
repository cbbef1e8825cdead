//! What a search engine needs for each character: index terms, query terms, matches and snippets.
//!
//! A text field is indexed twice. Its *words* rank documents. Its *units* (a Han character, a run
//! of letters or digits, a mark) have positions and do not depend on the model, so a phrase of
//! units finds a string however the text around it was cut.

mod matcher;
mod query;
mod rescore;
mod snippets;
mod terms;

pub use matcher::{Matcher, Phrase};
pub use query::{QueryTerms, QueryUnit, QueryWord, Synonym};
pub use rescore::rescore;
pub use snippets::best_snippets;
pub use terms::{ByteUnit, IndexTerms, Workspace, byte_units};
