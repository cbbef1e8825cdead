//! Finds new words in raw text: strings that are frequent, hold together, and have many different
//! neighbours, and that a model does not take for a fragment or a phrase.

mod grammar;

use std::cmp::Reverse;

use hancut_core::internal::kind::Kind;
use hancut_core::internal::lexicon::Lexicon;
use hancut_core::{Error, Result, Segmenter, text};
use hashbrown::HashMap;

use crate::examples::Speller;
use crate::{Progress, Stage};
use grammar::{Grammar, Usage};

/// The most characters in a word that can be found.
pub const MAX_LENGTH: usize = 16;
/// Phrases have neighbours even more varied than words do, so more than this earns nothing.
const ENOUGH_ENTROPY: f64 = 2.0;
/// A string is a fragment unless this share of its occurrences leave the known words whole.
const LEAST_WHOLE: f64 = 1.0 / 3.0;
/// A part that the model does not know is bound to a string that has this share of its occurrences.
const BOUND: f64 = 0.8;
/// Stands for whatever lies between two runs of Han characters.
const GAP: u32 = 0;
/// Positions are sorted in this many parts, between which the work can be stopped.
const PARTS: usize = 256;

/// What a string needs to be a word.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The fewest characters, from 2.
    pub min_length: usize,
    /// The most characters, up to [`MAX_LENGTH`].
    pub max_length: usize,
    /// The fewest occurrences.
    pub min_count: u32,
    /// The least [`Found::cohesion`].
    pub min_cohesion: f64,
    /// The least [`Found::entropy`].
    pub min_entropy: f64,
}

/// A string that behaves like a word.
#[derive(Clone, Debug)]
pub struct Found {
    /// As the text has it.
    pub word: String,
    /// Its occurrences.
    pub count: u32,
    /// The pointwise mutual information of its two parts at the weakest split, in nats.
    pub cohesion: f64,
    /// The entropy of its left or right neighbours, whichever is lower, in nats.
    pub entropy: f64,
    /// The three combined with how often it leaves the known words whole, for ranking.
    pub score: f64,
}

/// The runs of Han characters in some texts.
pub struct RawText(Vec<u32>);

impl Default for RawText {
    fn default() -> Self {
        Self(vec![GAP])
    }
}

impl RawText {
    /// Adds a text. No word spans two texts.
    pub fn push(&mut self, text: &[u32]) -> Result<()> {
        for run in text.split(|&code| Kind::of(code) != Kind::Han).filter(|run| !run.is_empty()) {
            self.0.extend(run);
            self.0.push(GAP);
        }
        text::check_length(self.0.len())
    }

    /// The words that are in none of the `known` lexicons, best first. `segmenter`, whose model
    /// must tag as the bundled one does, tells fragments and phrases.
    pub fn discover(
        mut self,
        known: &[&Lexicon],
        segmenter: &Segmenter,
        options: &Options,
        progress: Progress,
    ) -> Result<Vec<Found>> {
        let Options { min_length, max_length, .. } = *options;
        if !(2 <= min_length && min_length <= max_length && max_length <= MAX_LENGTH) {
            return Err(Error::Argument(format!(
                "word lengths must rise from 2 to at most {MAX_LENGTH}"
            )));
        }
        self.0.extend([GAP; MAX_LENGTH]);
        let text = &self.0[..];
        let no_tagger = || Error::Model("the model has no tagger".to_owned());
        let tagger = segmenter.model().tagger().ok_or_else(no_tagger)?;
        let grammar = &Grammar::new(text, segmenter, tagger, progress)?;
        let mut parts = vec![Vec::new(); PARTS];
        for (at, &code) in (0..).zip(text).filter(|&(_, &code)| code != GAP) {
            parts[code as usize % PARTS].push(at);
        }
        let total = parts.iter().map(Vec::len).sum::<usize>() as f64;
        let mut strings =
            Strings { text, grammar, options, counts: HashMap::new(), free: Vec::new() };
        for (done, mut starts) in parts.into_iter().enumerate() {
            progress(Stage::Working(done as f64 / PARTS as f64))?;
            strings.extend(&mut starts, 0);
        }

        let Strings { counts, free, .. } = strings;
        let mut speller = Speller::default();
        let mut found = Vec::new();
        for (word, entropy, usage) in free {
            let count = f64::from(counts[word]);
            // A function word may be part of a word (对乙酰氨基酚) if the rest is no word alone.
            let is_phrase = usage.content.is_some_and(|content| {
                let content = &word[content];
                content.len() < 2
                    || count < BOUND * f64::from(counts[content])
                    || segmenter.model().lexicon().count(speller.symbols(&text::to_string(content)))
                        > 0
            });
            if is_phrase || usage.whole < LEAST_WHOLE {
                continue;
            }
            let splits = (1..word.len())
                .map(|at| [&word[..at], &word[at..]].map(|part| f64::from(counts[part])));
            let cohesion =
                (count * total / splits.map(|[left, right]| left * right).fold(0.0, f64::max)).ln();
            let word = text::to_string(word);
            let symbols = speller.symbols(&word);
            if cohesion >= options.min_cohesion
                && known.iter().all(|known| known.count(symbols) == 0)
            {
                let score =
                    count.ln().powi(2) * cohesion * entropy.min(ENOUGH_ENTROPY) * usage.whole;
                found.push(Found { word, count: count as u32, cohesion, entropy, score });
            }
        }
        found.sort_by(|a, b| {
            b.score
                .total_cmp(&a.score)
                .then_with(|| (Reverse(a.count), &a.word).cmp(&(Reverse(b.count), &b.word)))
        });
        Ok(found)
    }
}

/// The frequent strings of a text.
struct Strings<'a> {
    text: &'a [u32],
    grammar: &'a Grammar,
    options: &'a Options,
    counts: HashMap<&'a [u32], u32>,
    /// Those of a word's length that have varied neighbours, with their entropy and usage.
    free: Vec<(&'a [u32], f64, Usage)>,
}

impl Strings<'_> {
    /// Notes the frequent strings that continue the `length` characters that all `starts` share.
    fn extend(&mut self, starts: &mut [u32], length: usize) {
        let (text, options) = (self.text, self.options);
        let next = |start: &u32| text[*start as usize + length];
        starts.sort_by_cached_key(next);
        for same in starts.chunk_by_mut(|a, b| next(a) == next(b)) {
            if next(&same[0]) == GAP || same.len() < options.min_count as usize {
                continue;
            }
            let word = &text[same[0] as usize..][..=length];
            self.counts.insert(word, same.len() as u32);
            if word.len() >= options.min_length {
                let left = entropy(same.iter().map(|&start| text[start as usize - 1]));
                let entropy =
                    left.min(entropy(same.iter().map(|&start| text[start as usize + word.len()])));
                if entropy >= options.min_entropy {
                    self.free.push((word, entropy, self.grammar.usage(same, word.len())));
                }
            }
            if word.len() < options.max_length {
                self.extend(same, word.len());
            }
        }
    }
}

/// Each gap counts as a neighbour unlike any other, since a word surely ends there.
fn entropy(neighbours: impl Iterator<Item = u32>) -> f64 {
    let mut neighbours: Vec<_> = neighbours.collect();
    neighbours.sort_unstable();
    let total = neighbours.len() as f64;
    let runs = neighbours.chunk_by(|a, b| a == b && *a != GAP).map(|run| run.len() as f64);
    runs.map(|count| count / total * (total / count).ln()).sum()
}
