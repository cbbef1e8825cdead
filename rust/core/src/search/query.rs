//! The units, words and synonyms of a query's text, from which a query plan is made.

use std::ops::Range;

use super::terms::{Workspace, term, unit_texts};
use crate::Result;
use crate::analysis::{Analyzer, Filtered, UnitKind};

/// A unit of a query.
#[derive(Debug, PartialEq, Eq)]
pub struct QueryUnit {
    /// The folded text.
    pub term: String,
    /// Marks only take part in phrases.
    pub is_mark: bool,
    /// Whether a blank stands between it and the unit before.
    pub follows_blank: bool,
}

/// A word of a query.
#[derive(Debug, PartialEq, Eq)]
pub struct QueryWord {
    /// The word as the token filters left it.
    pub term: String,
    /// The units that it covers.
    pub units: Range<usize>,
}

/// A run of a query's units that has other names.
#[derive(Debug, PartialEq, Eq)]
pub struct Synonym {
    /// The units that matched a synonym rule.
    pub units: Range<usize>,
    /// The units of each other name.
    pub alternatives: Vec<Vec<String>>,
}

/// A query's text, analyzed as a document's would be.
#[derive(Debug, PartialEq, Eq)]
pub struct QueryTerms {
    /// Every unit, in order.
    pub units: Vec<QueryUnit>,
    /// Every word, by its first unit and then longest first.
    pub words: Vec<QueryWord>,
    /// Synonym matches, in order and without overlaps.
    pub synonyms: Vec<Synonym>,
}

impl QueryTerms {
    /// Analyzes `text`, unless it is past the analyzer's length limit.
    pub fn new(analyzer: &Analyzer, text: &[u32], workspace: &mut Workspace) -> Result<Self> {
        workspace.analyze(analyzer, text)?;
        let Workspace { filtered, scratch, words } = workspace;
        let units = filtered.units();
        let synonyms = analyzer.synonyms(filtered, scratch).into_iter().map(|found| Synonym {
            units: units.partition_point(|unit| unit.span.end <= found.span.start)
                ..units.partition_point(|unit| unit.span.start < found.span.end),
            alternatives: found.alternatives.iter().map(|name| unit_terms(name)).collect(),
        });
        Ok(Self {
            units: (unit_texts(filtered).enumerate())
                .map(|(at, text)| QueryUnit {
                    term: term(text),
                    is_mark: units[at].kind == UnitKind::Mark,
                    follows_blank: at > 0 && units[at - 1].span.end < units[at].span.start,
                })
                .collect(),
            words: (words.iter())
                .map(|word| QueryWord {
                    term: term(words.term(word)),
                    units: word.position as usize..(word.position + word.position_length) as usize,
                })
                .collect(),
            synonyms: synonyms.collect(),
        })
    }
}

fn unit_terms(folded: &[u32]) -> Vec<String> {
    unit_texts(&Filtered::verbatim(folded)).map(term).collect()
}
