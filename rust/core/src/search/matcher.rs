//! Finds a query's words and phrases in a text, exactly as an index of that text would.

use std::collections::{HashMap, HashSet};

use super::terms::{Workspace, push_term, term, term_character, unit_texts};
use crate::analysis::{Analyzer, Filtered};
use crate::{Result, Span};

/// The id of every unit that no phrase holds.
const OTHER: u32 = u32::MAX;
const FILTER_SIZE: usize = 1024;

/// Runs of units that must occur in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Phrase {
    /// The runs. The units within one are adjacent.
    pub parts: Vec<Vec<String>>,
    /// How many other units may stand between the parts, in all.
    pub slop: u32,
    /// Whether the last unit only has to start a unit of the text.
    pub prefix: bool,
    /// It is not marked in a text that holds one of the phrases with these indexes.
    pub yields_to: Vec<usize>,
}

/// The words and phrases of one query, ready to be looked for in its hits.
pub struct Matcher {
    analyzer: Analyzer,
    words: HashSet<String>,
    phrases: Vec<(Vec<Part>, Phrase)>,
    unit_ids: HashMap<String, u32>,
    /// By a unit's first character, whether it may have an id. Most are ruled out here.
    filter: [bool; FILTER_SIZE],
}

/// A part of a phrase: the ids of its whole units, and then perhaps the start of one more.
struct Part {
    ids: Vec<u32>,
    prefix: Option<String>,
}

/// A text's units by their ids, and the positions of each id.
struct Postings<'a> {
    filtered: &'a Filtered,
    ids: Vec<u32>,
    positions: Vec<Vec<u32>>,
}

impl Matcher {
    /// Compiles `words` (terms, as the analyzer makes them) and `phrases`.
    pub fn new(analyzer: &Analyzer, words: Vec<String>, phrases: Vec<Phrase>) -> Self {
        let mut unit_ids = HashMap::new();
        let mut filter = [false; FILTER_SIZE];
        let mut id = |unit: &String| {
            filter[unit.chars().next().map_or(0, |c| filter_slot(c.into()))] = true;
            let next = unit_ids.len() as u32;
            *unit_ids.entry(unit.clone()).or_insert(next)
        };
        let compile = |phrase: Phrase| {
            let mut parts = Vec::new();
            for (number, units) in (1..).zip(&phrase.parts).filter(|(_, units)| !units.is_empty()) {
                let is_open = phrase.prefix && number == phrase.parts.len();
                let (whole, open) = units.split_at(units.len() - usize::from(is_open));
                let ids = whole.iter().map(&mut id).collect();
                parts.push(Part { ids, prefix: open.first().cloned() });
            }
            (parts, phrase)
        };
        let phrases = phrases.into_iter().map(compile).collect();
        let words = words.into_iter().collect();
        Self { analyzer: analyzer.clone(), words, phrases, unit_ids, filter }
    }

    /// The spans of `text` that match, sorted, with those that overlap or touch merged.
    pub fn spans(&self, text: &[u32], workspace: &mut Workspace) -> Result<Vec<Span>> {
        let Workspace { filtered, scratch, words } = workspace;
        let postings = self.postings(text, filtered)?;
        let runs: Vec<_> =
            self.phrases.iter().map(|(parts, phrase)| postings.runs(parts, phrase.slop)).collect();
        let occurs = |&other: &usize| runs.get(other).is_some_and(|runs| !runs.is_empty());
        let units = filtered.units();
        let mut spans = Vec::new();
        for ((_, phrase), runs) in self.phrases.iter().zip(&runs) {
            if !phrase.yields_to.iter().any(occurs) {
                spans.extend(runs.iter().map(|run| {
                    let start = units[run.start as usize].span.start;
                    filtered.original(Span { start, end: units[run.end as usize - 1].span.end })
                }));
            }
        }
        if !self.words.is_empty() {
            self.analyzer.words(filtered, scratch, words);
            let mut term = String::new();
            for word in words.iter() {
                term.clear();
                push_term(words.term(word), &mut term);
                if self.words.contains(&term) {
                    spans.push(word.offsets);
                }
            }
        }
        Ok(merge(spans))
    }

    /// Adds to `counts` how often each phrase's first part occurs, and returns the number of units.
    pub(super) fn count(
        &self,
        text: &[u32],
        workspace: &mut Workspace,
        counts: &mut [u32],
    ) -> Result<usize> {
        let postings = self.postings(text, &mut workspace.filtered)?;
        for ((parts, _), count) in self.phrases.iter().zip(counts) {
            *count += parts.first().map_or(0, |part| postings.occurrences(part).count() as u32);
        }
        Ok(postings.ids.len())
    }

    fn postings<'a>(&self, text: &[u32], filtered: &'a mut Filtered) -> Result<Postings<'a>> {
        self.analyzer.check_length(text.len())?;
        self.analyzer.filter_chars(text, filtered);
        let mut ids = vec![OTHER; filtered.units().len()];
        let mut positions = vec![Vec::new(); self.unit_ids.len()];
        let mut term = String::new();
        for (position, unit) in unit_texts(filtered).enumerate() {
            if self.filter[filter_slot(term_character(unit[0]).into())] {
                term.clear();
                push_term(unit, &mut term);
                if let Some(&id) = self.unit_ids.get(&term) {
                    ids[position] = id;
                    positions[id as usize].push(position as u32);
                }
            }
        }
        Ok(Postings { filtered, ids, positions })
    }
}

impl Postings<'_> {
    /// The runs of units that take part in some match of a phrase. Units skipped by slop do not.
    fn runs(&self, parts: &[Part], slop: u32) -> Vec<Span> {
        if let [part] = parts {
            return self.occurrences(part).collect();
        }
        let found: Vec<Vec<_>> =
            parts.iter().map(|part| self.occurrences(part).collect()).collect();
        let length: usize = found.iter().flat_map(|runs| runs.first()).map(|run| run.len()).sum();
        let mut kept = Vec::new();
        for (index, runs) in found.iter().enumerate() {
            // The tightest match through a run takes the nearest occurrence of each other part.
            kept.extend(runs.iter().filter(|run| {
                let start = found[..index].iter().rev().try_fold(run.start, |limit, before| {
                    Some(before[..before.partition_point(|run| run.end <= limit)].last()?.start)
                });
                let end = found[index + 1..].iter().try_fold(run.end, |limit, after| {
                    Some(after.get(after.partition_point(|run| run.start < limit))?.end)
                });
                start.zip(end).is_some_and(|(start, end)| end - start - length as u32 <= slop)
            }));
        }
        // Adjacent parts become one run, so that the blanks between them are marked too.
        merge(kept)
    }

    /// The runs of units at which `part` stands, in order.
    fn occurrences(&self, part: &Part) -> impl Iterator<Item = Span> {
        let (listed, anywhere) = match part.ids.first() {
            Some(&first) => (&self.positions[first as usize][..], 0),
            None => (&[][..], self.ids.len() as u32),
        };
        listed.iter().copied().chain(0..anywhere).filter_map(|start| {
            let mut end = start as usize + part.ids.len();
            if self.ids.get(start as usize..end)? != part.ids {
                return None;
            }
            if let Some(prefix) = &part.prefix {
                let unit = self.filtered.units().get(end)?;
                term(&self.filtered.text()[unit.span.range()]).strip_prefix(prefix)?;
                end += 1;
            }
            Some(Span::new(start as usize, end))
        })
    }
}

fn filter_slot(code: u32) -> usize {
    code as usize % FILTER_SIZE
}

fn merge(mut spans: Vec<Span>) -> Vec<Span> {
    spans.retain(|span| !span.is_empty());
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
    spans
}
