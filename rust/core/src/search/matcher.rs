//! Finds a query's words and phrases in a text, exactly as an index of that text would.

use std::collections::{HashMap, HashSet};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::terms::{Workspace, push_term, unit_texts};
use crate::analysis::{Analyzer, Filtered};
use crate::{Error, Result, Span};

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

/// A part of a phrase: its pattern in the automaton and its length in units.
#[derive(Clone, Copy)]
struct Part {
    pattern: usize,
    length: u32,
}

struct CompiledPhrase {
    parts: Vec<Part>,
    slop: u32,
    yields_to: Vec<usize>,
}

/// The words and phrases of one query, compiled for highlighting.
pub struct Matcher {
    analyzer: Analyzer,
    words: HashSet<String>,
    /// Finds all parts in one pass over the text's units, each of which has a space on either side.
    automaton: AhoCorasick,
    phrases: Vec<CompiledPhrase>,
}

impl Matcher {
    /// Compiles `words` (terms, as the analyzer makes them) and `phrases`.
    pub fn new(analyzer: &Analyzer, words: Vec<String>, phrases: &[Phrase]) -> Result<Self> {
        let mut ids = HashMap::new();
        let mut patterns = Vec::new();
        let mut compiled = Vec::new();
        for phrase in phrases {
            let mut parts = Vec::new();
            for (index, units) in phrase.parts.iter().enumerate() {
                let open = phrase.prefix && index + 1 == phrase.parts.len();
                let text = format!(" {}{}", units.join(" "), if open { "" } else { " " });
                let length = units.len() as u32;
                if length > 0 {
                    let pattern = *ids.entry(text).or_insert_with_key(|text| {
                        patterns.push(text.clone());
                        patterns.len() - 1
                    });
                    parts.push(Part { pattern, length });
                }
            }
            let (slop, yields_to) = (phrase.slop, phrase.yields_to.clone());
            compiled.push(CompiledPhrase { parts, slop, yields_to });
        }
        Ok(Self {
            analyzer: analyzer.clone(),
            words: words.into_iter().collect(),
            // It runs over a page of hits only, so take the kind that is quickest to build.
            automaton: AhoCorasick::builder()
                .kind(Some(AhoCorasickKind::NoncontiguousNFA))
                .prefilter(false)
                .build(&patterns)
                .map_err(|error| Error::Limit(error.to_string()))?,
            phrases: compiled,
        })
    }

    /// The spans of `text` that match, sorted, with those that overlap or touch merged.
    pub fn spans(&self, text: &[u32], workspace: &mut Workspace) -> Result<Vec<Span>> {
        self.analyzer.check_length(text.len())?;
        let Workspace { filtered, scratch, words } = workspace;
        self.analyzer.filter_chars(text, filtered);
        let occurrences = self.occurrences(filtered);
        let units = filtered.units();
        let mut spans = Vec::new();
        let runs: Vec<_> =
            self.phrases.iter().map(|phrase| phrase_runs(phrase, &occurrences)).collect();
        let occurs = |&other: &usize| runs.get(other).is_some_and(|runs| !runs.is_empty());
        let marked = self
            .phrases
            .iter()
            .zip(&runs)
            .filter(|(phrase, _)| !phrase.yields_to.iter().any(occurs));
        for (_, runs) in marked {
            spans.extend(runs.iter().map(|run| {
                let start = units[run.start as usize].span.start;
                let end = units[run.end as usize - 1].span.end;
                filtered.original(Span { start, end })
            }));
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

    /// For each pattern, the positions at which it starts, in order.
    fn occurrences(&self, filtered: &Filtered) -> Vec<Vec<u32>> {
        let mut joined = String::with_capacity(4 * filtered.text().len() + 1);
        let mut offsets = Vec::with_capacity(filtered.units().len());
        for unit in unit_texts(filtered) {
            offsets.push(joined.len());
            joined.push(' ');
            push_term(unit, &mut joined);
        }
        joined.push(' ');
        let mut occurrences = vec![Vec::new(); self.automaton.patterns_len()];
        for found in self.automaton.find_overlapping_iter(&joined) {
            if let Ok(position) = offsets.binary_search(&found.start()) {
                occurrences[found.pattern()].push(position as u32);
            }
        }
        occurrences
    }
}

/// The runs of units that take part in some match of a phrase. Units skipped by slop do not.
fn phrase_runs(phrase: &CompiledPhrase, occurrences: &[Vec<u32>]) -> Vec<Span> {
    let (parts, slop) = (&phrase.parts, phrase.slop);
    let length: u32 = parts.iter().map(|part| part.length).sum();
    let mut runs = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        for &start in &occurrences[part.pattern] {
            let run = Span { start, end: start + part.length };
            // The tightest match through this run takes the nearest occurrence of each other part.
            let first = parts[..index].iter().rev().try_fold(run.start, |limit, before| {
                let starts = &occurrences[before.pattern];
                starts[..starts.partition_point(|&at| at + before.length <= limit)].last().copied()
            });
            let last = parts[index + 1..].iter().try_fold(run.end, |limit, after| {
                let starts = &occurrences[after.pattern];
                Some(starts.get(starts.partition_point(|&at| at < limit))? + after.length)
            });
            if first.zip(last).is_some_and(|(first, last)| last - first - length <= slop) {
                runs.push(run);
            }
        }
    }
    // Adjacent parts become one run, so that the blanks between them are marked too.
    if parts.len() > 1 { merge(runs) } else { runs }
}

fn merge(mut spans: Vec<Span>) -> Vec<Span> {
    spans.retain(|span| span.start < span.end);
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
