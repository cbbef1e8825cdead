//! Which stretches of a query a document holds, and where, by the rule that finds its hits.

use std::ops::Range;

use crate::Span;
use crate::analysis::Analyzer;
use crate::search::{Analyzed, Matcher, Term, Way};

/// A stretch of a query, and the grams of a document that hold it.
#[derive(Clone)]
pub(super) struct Held {
    pub typed: Span,
    pub grams: Range<usize>,
}

/// The ways of a query that count.
pub(super) struct Ways {
    ways: Vec<Way>,
    /// For a field without pinyin, and for one with it.
    matchers: [Matcher; 2],
}

impl Ways {
    pub fn new(analyzer: &Analyzer, ways: Vec<Way>) -> Self {
        let matchers = [false, true].map(|pinyin| Matcher::new(analyzer, &ways, &[], pinyin));
        Self { ways, matchers }
    }

    /// Each place of each term, of the ways whose clauses `text` all meets.
    pub fn held_by(&self, text: &Analyzed, has_pinyin: bool) -> Vec<Held> {
        let mut places = self.matchers[usize::from(has_pinyin)].places_by_term(text);
        let has = |term: &Term| places.contains_key(&(term.part, term.text.as_str()));
        let is_met = |way: &&Way| way.clauses.iter().all(|clause| clause.iter().any(has));
        let terms = self.ways.iter().filter(is_met).flat_map(|way| way.clauses.iter().flatten());
        let mut terms = Vec::from_iter(terms.filter(|term| has(term)));
        terms.sort_by_key(|term| (term.span.end, term.span.start, term.part, &term.text));
        terms.dedup();
        places.values_mut().for_each(Vec::dedup);
        let held = terms.into_iter().flat_map(|term| {
            let own = places[&(term.part, term.text.as_str())].iter();
            own.map(|&place| Held { typed: term.span, grams: text.grams_in(place) })
        });
        held.filter(|held| !held.grams.is_empty()).collect()
    }
}
