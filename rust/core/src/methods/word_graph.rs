//! The word graph: every word of the lexicon in a text, scored by its count.
//!
//! The hybrid method adds links between words, and unknown words scored by a character HMM.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::LazyLock;

use super::Hint;
use super::characters::Emissions;
use super::finder::{Finder, windows};
use super::graph::{self, EDGE, Graph};
use super::links::{EDGE_RANK, Links, Rank, UNKNOWN_RANK, UNLINKED_RANK};
use crate::hmm::{BOUNDARY, State, quick_log};
use crate::lexicon::{Lexicon, Node};
use crate::model::Hybrid;
use crate::perceptron::viterbi::{B, E, M, S};
use crate::symbol::Symbol;

/// The most atoms in an unknown word.
pub const LONGEST_UNKNOWN: usize = 6;
/// The count of an atom that the lexicon lacks, where no HMM scores it.
const UNSEEN_COUNT: f32 = 0.1;
/// The probability of a hint that has no frequency.
const HINT_PROBABILITY: f32 = 1e-4;
const IMPOSSIBLE: f32 = f32::NEG_INFINITY;

static NO_LINKS: LazyLock<Links> = LazyLock::new(Links::none);

/// The words that start at one atom. Each length has one word at most, so paths are distinct cuts.
#[derive(Clone, Copy)]
pub struct Place {
    /// From one atom up. Past two atoms these are unknown words, and known ones are [`Longer`].
    pub scores: [f32; LONGEST_UNKNOWN],
    /// Of the words of one and of two atoms.
    pub ranks: [Rank; 2],
}

/// A known word of three or more atoms.
#[derive(Clone, Copy)]
pub struct Longer {
    pub start: usize,
    pub length: usize,
    pub rank: Rank,
    pub score: f32,
}

/// The words that start in one window.
#[derive(Default)]
pub struct Words {
    pub places: Vec<Place>,
    /// Sorted by start.
    pub longer: Vec<Longer>,
    finder: Finder,
    emissions: Vec<[f32; 4]>,
}

/// The character HMM of unknown words.
struct Spelling<'a> {
    emissions: &'a Emissions,
    /// By state, with the boundary last.
    transitions: [[f32; 5]; 5],
}

/// The words of one text.
pub struct WordGraph<'a> {
    lexicon: &'a Lexicon,
    pub symbols: &'a [Symbol],
    hints: &'a [Hint],
    pub links: &'a Links,
    spelling: Option<Spelling<'a>>,
    log_total: f32,
    /// The log probability that a word is unknown.
    unknown: f32,
}

impl<'a> WordGraph<'a> {
    /// The lexicon's words, each scored by its count alone.
    pub fn new(lexicon: &'a Lexicon, symbols: &'a [Symbol], hints: &'a [Hint]) -> Self {
        let log_total = quick_log(lexicon.total().max(1) as f32);
        let unknown = UNSEEN_COUNT.ln() - log_total;
        Self { lexicon, symbols, hints, links: &NO_LINKS, spelling: None, log_total, unknown }
    }

    /// The same with bigrams and unknown words.
    pub fn with(self, Hybrid { bigrams, spelling }: &'a Hybrid) -> Self {
        let table = spelling.hmm().transitions();
        let states = [B as State, M as State, E as State, S as State, BOUNDARY];
        let transitions =
            states.map(|from| states.map(|to| table.score(table.context(BOUNDARY, from), to)));
        Self {
            links: bigrams.links(self.lexicon),
            spelling: Some(Spelling { emissions: spelling.emissions(), transitions }),
            unknown: quick_log(bigrams.outside()[0] as f32) - self.log_total,
            ..self
        }
    }

    /// Replaces `words` with those that start in `window`.
    pub fn find(&self, window: Range<usize>, words: &mut Words) {
        words.finder.find(self.lexicon, self.symbols, window.clone());
        words
            .finder
            .pairs
            .iter()
            .for_each(|&(node, count)| self.links.fetch(select_unpredictable(count > 0, node, 0)));
        self.spell(window.clone(), words);
        let Words { places, longer, finder, .. } = words;
        let unigram = |count: u32| quick_log(count as f32) - self.log_total;
        for ((place, &symbol), &pair) in
            places.iter_mut().zip(&self.symbols[window.clone()]).zip(&finder.pairs)
        {
            let single = self.lexicon.single(symbol).map_or((0, 0), |word| (word.node, word.count));
            for (at, (node, count)) in [single, pair].into_iter().enumerate() {
                let node: Node = select_unpredictable(count > 0, node, 0);
                let (known, unknown) =
                    ((unigram(count), self.links.rank(node)), (place.scores[at], UNKNOWN_RANK));
                (place.scores[at], place.ranks[at]) =
                    select_unpredictable(count > 0, known, unknown);
            }
        }
        longer.clear();
        longer.extend(finder.longer.iter().map(|&(start, word)| Longer {
            start,
            length: word.length,
            rank: self.links.rank(word.node),
            score: unigram(word.count),
        }));
        if !self.hints.is_empty() {
            self.add_hints(window.clone(), words);
        }
        for word in words.longer.iter().filter(|word| word.length <= LONGEST_UNKNOWN) {
            words.places[word.start - window.start].scores[word.length - 1] = IMPOSSIBLE;
        }
    }

    /// Fills the places with unknown words.
    fn spell(&self, window: Range<usize>, Words { places, emissions, .. }: &mut Words) {
        const OUTSIDE: usize = 4;
        let mut place = Place { scores: [IMPOSSIBLE; LONGEST_UNKNOWN], ranks: [UNKNOWN_RANK; 2] };
        place.scores[0] = self.unknown;
        places.clear();
        places.resize(window.len(), place);
        let Some(Spelling { emissions: table, transitions: after }) = &self.spelling else {
            return;
        };
        let reach = window.len() + LONGEST_UNKNOWN - 1;
        emissions.clear();
        emissions.extend(self.symbols[window.start..].iter().take(reach).map(|&symbol| {
            let column = table.of(symbol);
            let scores = column.candidates.map(|candidate| candidate.score);
            select_unpredictable(
                column.alone,
                [IMPOSSIBLE, IMPOSSIBLE, IMPOSSIBLE, scores[S]],
                scores,
            )
        }));
        emissions.resize(reach, [IMPOSSIBLE; 4]);
        for (place, atoms) in places.iter_mut().zip(emissions.windows(LONGEST_UNKNOWN)) {
            place.scores[0] += after[OUTSIDE][S] + after[S][OUTSIDE] + atoms[0][S];
            let (mut last, mut score) =
                (B, self.unknown + after[OUTSIDE][B] + after[E][OUTSIDE] + atoms[0][B]);
            for (word, atom) in place.scores.iter_mut().zip(atoms).skip(1) {
                *word = score + after[last][E] + atom[E];
                (last, score) = (M, score + after[last][M] + atom[M]);
            }
        }
    }

    /// A hint is a known word that is at least as frequent as the user says.
    fn add_hints(&self, window: Range<usize>, Words { places, longer, .. }: &mut Words) {
        let first = self.hints.partition_point(|hint| (hint.start as usize) < window.start);
        for hint in self.hints[first..].iter().take_while(|hint| (hint.start as usize) < window.end)
        {
            let (start, length) = (hint.start as usize, (hint.end - hint.start) as usize);
            let score = match hint.frequency {
                0 => HINT_PROBABILITY.ln(),
                frequency => ((frequency as f32).ln() - self.log_total).min(0.0),
            };
            if length > 2 {
                longer.push(Longer { start, length, rank: UNLINKED_RANK, score });
                continue;
            }
            let Place { scores, ranks } = &mut places[start - window.start];
            scores[1] = scores[1].max(score);
            if ranks[1] == UNKNOWN_RANK {
                ranks[1] = UNLINKED_RANK;
            }
        }
        longer.sort_by_key(|word| (word.start, word.length));
        longer.dedup_by(|hint, word| {
            let same = (hint.start, hint.length) == (word.start, word.length);
            word.score = if same { word.score.max(hint.score) } else { word.score };
            same
        });
    }

    /// Every word as a node, labelled with its rank.
    pub fn graph(&self) -> Graph<'a> {
        let (mut nodes, mut words, links) = (Vec::new(), Words::default(), self.links);
        let mut add = |start: usize, length: usize, label, score| {
            if score > IMPOSSIBLE {
                nodes.push(graph::Node {
                    start: start as u32,
                    end: (start + length) as u32,
                    label,
                    score,
                });
            }
        };
        for window in windows(self.symbols.len()) {
            self.find(window.clone(), &mut words);
            for (start, Place { scores, ranks }) in window.zip(&words.places) {
                for (at, &score) in scores.iter().enumerate() {
                    add(start, at + 1, ranks.get(at).copied().unwrap_or(UNKNOWN_RANK), score);
                }
            }
            words
                .longer
                .iter()
                .for_each(|word| add(word.start, word.length, word.rank, word.score));
        }
        let linked = move |label| links.ranked(if label == EDGE { EDGE_RANK } else { label });
        Graph::new(self.symbols.len() as u32, nodes, move |word, next| {
            links.score(linked(word), linked(next))
        })
    }
}
