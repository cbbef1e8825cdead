//! Dictionary entries join the words of the model's cut, but break none that it is sure of.
//!
//! An entry that covers whole words always joins them. One that starts or ends inside a word
//! counts only if it is new to the model, and explains the text better than the model's words do.

use std::ops::Range;

use super::user_words::{Match, Role};
use crate::storage::lexicon::Lexicon;
use crate::text::Span;
use crate::text::atoms::Atoms;

/// The probability of a user's word. It is high, since users list what their texts are about.
const ENTRY_PROBABILITY: f64 = 3e-3;
/// The same where it would cut into a common word. Lists hold scraps such as 已提, which must not
/// win over 已 and 提出, while a name such as 明远科技 still wins over 说明, 远 and 科技.
const INTRUDER_PROBABILITY: f64 = 1e-5;
/// A word at least this probable is common.
const COMMON_PROBABILITY: f64 = 1e-6;
/// The count of a word of two atoms that the lexicon lacks.
const UNKNOWN_COUNT: f64 = 0.1;
/// The factor for each further atom of such a word.
const UNKNOWN_DECAY: f64 = 0.05;
/// A smaller lexicon is taken to be this large, since its counts say little.
const MIN_TOTAL: u64 = 1_000_000;

/// The model's cut of a text, with what it takes to judge other words against it.
#[derive(Clone, Copy)]
pub(crate) struct Cut<'a> {
    pub lexicon: &'a Lexicon,
    pub atoms: &'a Atoms,
    /// The index after each word's last atom.
    pub ends: &'a [u32],
}

impl Cut<'_> {
    /// Whether a user's word may stand at `span`, though the cut has other words there.
    pub fn yields_to(&self, span: Span) -> bool {
        !self.ends.is_empty()
            && self.atoms_of(0, span).is_some_and(|entry| {
                let first = self.ends.partition_point(|&end| end as usize <= entry.start);
                self.is_weaker(self.words_under(first, &entry), &entry)
            })
    }

    /// Writes to `ends` the cut in which the longest joined `matches` that fit are words, and to
    /// `joined` those that changed it. Marks the matches that search mode gives.
    pub fn join(&self, matches: &mut [Match], joined: &mut Vec<Span>, ends: &mut Vec<u32>) {
        let mut chosen: Vec<Range<usize>> = Vec::new();
        let (mut atom, mut first) = (0, 0);
        for found in matches.iter_mut().filter(|found| found.role == Role::Joined) {
            found.is_word = false;
            atom = self.atoms.seek(atom, found.span.start);
            let Some(entry) = self.atoms_of(atom, found.span) else { continue };
            while self.ends[first] as usize <= entry.start {
                first += 1;
            }
            let words = self.words_under(first, &entry);
            let covers_words = self.extent(&words) == entry;
            // The model has already weighed the words that it knows.
            if !covers_words && self.count(entry.clone()) > 0 {
                continue;
            }
            let fits = covers_words || self.is_weaker(words.clone(), &entry);
            found.is_word = fits || words.len() == 1;
            match chosen.last_mut() {
                _ if !fits => {}
                Some(last) if last.start == entry.start => *last = entry,
                Some(last) if last.end > entry.start => {
                    if self.displaces(&entry, last) {
                        *last = entry;
                    }
                }
                _ => chosen.push(entry),
            }
        }
        self.rewrite(&chosen, joined, ends);
    }

    fn rewrite(&self, entries: &[Range<usize>], joined: &mut Vec<Span>, ends: &mut Vec<u32>) {
        let mut old = self.ends.iter().map(|&end| end as usize).peekable();
        let (mut new, mut done) = (Vec::new(), 0);
        let past_end = self.atoms.symbols.len()..self.atoms.symbols.len();
        let mut starts_with_rest = false;
        for entry in entries.iter().chain([&past_end]) {
            // The ends of the words between two entries.
            new.clear();
            new.push(done);
            new.extend(std::iter::from_fn(|| old.next_if(|&end| end <= entry.start)));
            let ends_with_rest = new.last() != Some(&entry.start);
            new.extend(ends_with_rest.then_some(entry.start));
            // What an entry leaves of a word may belong to the word beside it.
            if starts_with_rest && new.len() > 2 && self.is_one_word(&new[..3]) {
                new.remove(1);
            }
            if ends_with_rest && new.len() > 2 && self.is_one_word(&new[new.len() - 3..]) {
                new.remove(new.len() - 2);
            }
            ends.extend(new[1..].iter().map(|&end| end as u32));
            if entry.is_empty() {
                break;
            }
            let inner_ends = std::iter::from_fn(|| old.next_if(|&end| end < entry.end)).count();
            starts_with_rest = old.next_if_eq(&entry.end).is_none();
            if ends_with_rest || inner_ends > 0 || starts_with_rest {
                joined.push(self.atoms.span(entry.start, entry.end));
            }
            ends.push(entry.end as u32);
            done = entry.end;
        }
    }

    /// The two or more whole atoms of `span`. The atom `from` starts no later than it.
    fn atoms_of(&self, from: usize, span: Span) -> Option<Range<usize>> {
        let start = self.atoms.seek(from, span.start);
        let end = self.atoms.seek(start, span.end);
        let is_whole = end > start + 1 && self.atoms.span(start, end) == span;
        is_whole.then_some(start..end)
    }

    /// The words that share an atom with `entry`, given the first of them.
    fn words_under(&self, first: usize, entry: &Range<usize>) -> Range<usize> {
        let inner = self.ends[first..].iter().take_while(|&&end| (end as usize) < entry.end);
        first..first + inner.count() + 1
    }

    /// The atoms of a run of words.
    fn extent(&self, words: &Range<usize>) -> Range<usize> {
        let start = words.start.checked_sub(1).map_or(0, |before| self.ends[before]);
        start as usize..self.ends[words.end - 1] as usize
    }

    /// Whether `words` are less likely than `entry` with what it would leave of them.
    fn is_weaker(&self, words: Range<usize>, entry: &Range<usize>) -> bool {
        let all = self.extent(&words);
        let each = words.clone().map(|word| self.extent(&(word..word + 1)));
        let is_common = |word: Range<usize>| {
            word.len() > 1 && self.log_probability(word) >= COMMON_PROBABILITY.ln()
        };
        if words.len() == 1 && self.count(all.clone()) > 0 || each.clone().all(is_common) {
            return false;
        }
        let rests = [all.start..entry.start, entry.end..all.end].into_iter();
        let rests = rests.filter(|rest| !rest.is_empty()).map(|rest| self.log_probability(rest));
        let as_cut: f64 = each.clone().map(|word| self.log_probability(word)).sum();
        let is_cut = |word: &Range<usize>| word.start < entry.start || word.end > entry.end;
        let probability = match each.clone().filter(is_cut).any(is_common) {
            true => INTRUDER_PROBABILITY,
            false => ENTRY_PROBABILITY,
        };
        probability.ln() + rests.sum::<f64>() > as_cut
    }

    /// Whether `entry` leaves a likelier word of the `earlier` one than that would leave of it.
    fn displaces(&self, entry: &Range<usize>, earlier: &Range<usize>) -> bool {
        let (before, after) = (earlier.start..entry.start, earlier.end..entry.end);
        !after.is_empty()
            && self.count(before.clone()) > 0
            && self.log_probability(before) > self.log_probability(after)
    }

    /// Whether the two words between these three edges are likelier as one.
    fn is_one_word(&self, edges: &[usize]) -> bool {
        let [left, right, both] = [(0, 1), (1, 2), (0, 2)].map(|(a, b)| edges[a]..edges[b]);
        self.count(both.clone()) > 0
            && self.log_probability(both) > self.log_probability(left) + self.log_probability(right)
    }

    fn count(&self, word: Range<usize>) -> u32 {
        self.lexicon.count(&self.atoms.symbols[word])
    }

    fn log_probability(&self, word: Range<usize>) -> f64 {
        let log_count = match self.count(word.clone()) {
            0 => UNKNOWN_COUNT.ln() + UNKNOWN_DECAY.ln() * (word.len() as f64 - 2.0),
            count => f64::from(count).ln(),
        };
        log_count - (self.lexicon.total().max(MIN_TOTAL) as f64).ln()
    }
}
