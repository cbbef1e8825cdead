//! Maximum matching: always the longest word of the lexicon, from the left, the right or both.

use super::Hint;
use super::lexicon_scan::{LexiconScan, windows};
use crate::storage::lexicon::Lexicon;
use crate::text::symbol::{Symbol, stands_alone};

/// For each atom, the lengths of the longest words that start and that end with it.
#[derive(Default)]
pub struct Matches {
    starting: Vec<u32>,
    ending: Vec<u32>,
    rival: Vec<u32>,
    finder: LexiconScan,
}

impl Matches {
    /// Finds the words of `symbols`. A hint counts as a word of the lexicon.
    pub fn find(&mut self, lexicon: &Lexicon, symbols: &[Symbol], hints: &[Hint]) -> &mut Self {
        for lengths in [&mut self.starting, &mut self.ending] {
            lengths.clear();
            lengths.resize(symbols.len(), 1);
        }
        let mut note = |start: usize, length: usize| {
            for longest in [&mut self.starting[start], &mut self.ending[start + length - 1]] {
                *longest = (length as u32).max(*longest);
            }
        };
        for window in windows(symbols.len()) {
            self.finder.find(lexicon, symbols, window.clone());
            window
                .zip(&self.finder.pairs)
                .for_each(|(start, &(_, count))| note(start, 1 + usize::from(count > 0)));
            self.finder.longer.iter().for_each(|&(start, word)| note(start, word.length));
        }
        hints.iter().for_each(|hint| note(hint.start as usize, (hint.end - hint.start) as usize));
        self
    }

    /// Appends the ends of the words from `start` up to `end`, taken from the left.
    pub fn forward(&self, mut start: u32, end: u32, ends: &mut Vec<u32>) {
        while start < end {
            start = end.min(start + self.starting[start as usize]);
            ends.push(start);
        }
    }

    /// Appends the ends of the words from `start` up to `end`, taken from the right.
    pub fn backward(&self, start: u32, mut end: u32, ends: &mut Vec<u32>) {
        let first = ends.len();
        while end > start {
            ends.push(end);
            end -= self.ending[end as usize - 1];
        }
        ends[first..].reverse();
    }

    /// For each clause, takes the direction with fewer words, then fewer words of one atom, and
    /// else the backward one, which is right more often.
    pub fn bidirectional(&mut self, symbols: &[Symbol], ends: &mut Vec<u32>) {
        let mut rival = std::mem::take(&mut self.rival);
        let mut start = 0;
        for clause in symbols.split_inclusive(|&symbol| stands_alone(symbol)) {
            let (first, end) = (ends.len(), start + clause.len() as u32);
            self.backward(start, end, ends);
            rival.clear();
            self.forward(start, end, &mut rival);
            if cost(start, &rival) < cost(start, &ends[first..]) {
                ends.truncate(first);
                ends.extend(&rival);
            }
            start = end;
        }
        self.rival = rival;
    }
}

fn cost(mut start: u32, ends: &[u32]) -> (usize, usize) {
    let singles = ends.iter().filter(|&&end| end - std::mem::replace(&mut start, end) == 1);
    (ends.len(), singles.count())
}
