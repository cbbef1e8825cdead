//! The units, words and synonyms of a query's text, from which a query plan is made.

use std::ops::Range;

use super::pairs::{for_each_joined, for_each_pair};
use super::terms::{Workspace, push_joined, term, unit_texts};
use crate::analysis::{Analyzer, Filtered, UnitKind};
use crate::text::symbol;
use crate::{Result, Span};

/// A unit of a query.
#[derive(Debug, PartialEq, Eq)]
pub struct QueryUnit {
    /// The folded text.
    pub term: String,
    /// Marks only take part in phrases.
    pub is_mark: bool,
    /// Whether a blank stands between it and the unit before.
    pub follows_blank: bool,
    /// Whether the model's dictionary has a word of it and the unit before.
    pub ends_known_pair: bool,
}

/// A word of a query, or some of its units joined.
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
    /// The terms that join its units, as in [`IndexTerms::pairs`](super::IndexTerms::pairs).
    pub pairs: Vec<QueryWord>,
    /// Synonym matches, in order and without overlaps.
    pub synonyms: Vec<Synonym>,
}

impl QueryTerms {
    /// Analyzes `text`, unless it is past the analyzer's length limit. If it `is_folded`, the
    /// character filters do not run again.
    pub fn new(
        analyzer: &Analyzer,
        text: &[u32],
        is_folded: bool,
        workspace: &mut Workspace,
    ) -> Result<Self> {
        workspace.analyze(analyzer, text, is_folded)?;
        let Workspace { filtered, scratch, words } = workspace;
        let units = filtered.units();
        let units_of = |span: Span| {
            units.partition_point(|unit| unit.span.end <= span.start)
                ..units.partition_point(|unit| unit.span.start < span.end)
        };
        let synonyms = analyzer.synonyms(filtered, scratch).into_iter().map(|found| Synonym {
            units: units_of(found.span),
            alternatives: found.alternatives.iter().map(|name| unit_terms(name)).collect(),
        });
        let mut pairs = Vec::new();
        let mut push_pair = |pieces: &[Span]| {
            let mut term = String::new();
            push_joined(filtered, pieces, &mut term);
            let end = pieces[pieces.len() - 1].end;
            pairs.push(QueryWord { term, units: units_of(Span { end, ..pieces[0] }) });
        };
        for_each_pair(filtered, words, |pair| push_pair(&pair));
        for_each_joined(filtered, None, push_pair);
        let lexicon = analyzer.segmenter().model().lexicon();
        let is_known = |span: Span| match filtered.text()[span.range()] {
            [first, second] => lexicon.find(&[first, second].map(symbol::of)).is_some(),
            _ => false,
        };
        Ok(Self {
            units: (unit_texts(filtered).enumerate())
                .map(|(at, text)| QueryUnit {
                    term: term(text),
                    is_mark: units[at].kind == UnitKind::Mark,
                    follows_blank: at > 0 && units[at - 1].span.end < units[at].span.start,
                    ends_known_pair: at > 0
                        && is_known(Span { end: units[at].span.end, ..units[at - 1].span }),
                })
                .collect(),
            words: (words.iter())
                .map(|word| QueryWord { term: term(words.term(word)), units: units_of(word.span) })
                .collect(),
            pairs,
            synonyms: synonyms.collect(),
        })
    }
}

fn unit_terms(folded: &[u32]) -> Vec<String> {
    unit_texts(&Filtered::verbatim(folded)).map(term).collect()
}
