//! Which stretches of a query a document holds, and where, by the rule that finds its hits.

use std::ops::Range;

use crate::Span;
use crate::analysis::Analyzer;
use crate::search::{Analyzed, Clause, Matcher, Term, Way};

/// A stretch of a query, and the grams of a document that hold it.
#[derive(Clone, PartialEq)]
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
        let places = self.matchers[usize::from(has_pinyin)].places_by_term(text);
        let has = |term: &Term| places.contains_key(&term.key());
        let of_clause = |clause: &Clause| {
            let own = clause.iter().filter(|term| has(term)).flat_map(|term| {
                let grams = places[&term.key()].iter().map(|&place| text.grams_in(place));
                grams.map(|grams| Held { typed: term.span, grams })
            });
            let mut own = Vec::from_iter(own.filter(|held| !held.grams.is_empty()));
            own.sort_by_key(|held| held.grams.start);
            own
        };
        // Each clause of another spelling stands for the whole word, but only all of them hold it.
        let share_span = |one: &Clause, next: &Clause| {
            one.iter().chain(next).all(|term| term.span == one[0].span)
        };
        let is_met = |way: &&Way| way.clauses.iter().all(|clause| clause.iter().any(has));
        let chains =
            self.ways.iter().filter(is_met).flat_map(|way| way.clauses.chunk_by(share_span));
        let held = chains.filter_map(|chain| chain.iter().map(of_clause).reduce(continued));
        let mut held = Vec::from_iter(held.flatten());
        held.sort_by_key(|it| (it.typed.end, it.typed.start, it.grams.start, it.grams.end));
        held.dedup();
        held
    }
}

/// Those of `held` that one of `next` overlaps or touches, lengthened by it. `next` is in order.
fn continued(mut held: Vec<Held>, next: Vec<Held>) -> Vec<Held> {
    held.retain_mut(|Held { grams, .. }| {
        let later = &next[next.partition_point(|it| it.grams.start < grams.start)..];
        let mut ends = later.iter().take_while(|it| it.grams.start <= grams.end);
        let found = ends.find(|it| it.grams.end >= grams.end);
        found.inspect(|it| grams.end = it.grams.end).is_some()
    });
    held
}
