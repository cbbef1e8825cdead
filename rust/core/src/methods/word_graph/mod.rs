//! The word graph: every word of the lexicon in a text, scored by its count.
//!
//! The hybrid method adds links between words, and unknown words scored by a character HMM.

pub mod bigram_counts;
pub(crate) mod bigram_model;
mod symbol_scores;
pub(crate) mod viterbi;

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::OnceLock;

use self::bigram_counts::BigramCounts;
use self::bigram_model::{BigramModel, EDGE_RANK, Rank, UNKNOWN_RANK, UNLINKED_RANK, choose};
use self::symbol_scores::{SymbolScores, SymbolTable};
use crate::hmm::lattice::{self, EDGE, Lattice};
use crate::hmm::{BOUNDARY, State, quick_log};
use crate::methods::Hint;
use crate::methods::bmes::{B, E, M, S};
use crate::methods::character_hmm::CharacterHmm;
use crate::methods::lexicon_scan::{LexiconScan, windows};
use crate::simd::prefetch;
use crate::storage::lexicon::Lexicon;
use crate::text::symbol::{BLANK, Symbol};

/// The most atoms in an unknown word.
pub const LONGEST_UNKNOWN: usize = 6;
/// The count of an atom that the lexicon lacks, where no HMM scores it.
const UNSEEN_COUNT: f32 = 0.1;
/// The probability of a hint that has no frequency.
const HINT_PROBABILITY: f32 = 1e-4;
const IMPOSSIBLE: f32 = f32::NEG_INFINITY;

/// The words that start at one atom. Each length has one word at most, so paths are distinct cuts.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    /// From one atom up. Past two atoms these are unknown words, and known ones are [`Longer`].
    pub scores: [f32; LONGEST_UNKNOWN],
    /// Of the words of one and of two atoms.
    pub ranks: [Rank; 2],
}

/// A known word of three or more atoms.
#[derive(Clone, Copy)]
pub(crate) struct Longer {
    pub start: usize,
    pub length: usize,
    pub rank: Rank,
    pub score: f32,
}

/// The words that start in one window.
#[derive(Default)]
pub(crate) struct Words {
    pub places: Vec<Place>,
    /// Sorted by start.
    pub longer: Vec<Longer>,
    finder: LexiconScan,
    singles: Vec<SymbolScores>,
}

/// What the word graph reads besides the lexicon.
#[derive(Debug)]
pub struct WordTables {
    /// Which words follow which.
    pub bigrams: BigramCounts,
    /// An HMM of the atoms of rare words.
    pub spelling: CharacterHmm,
    /// Without bigrams and unknown words, and with them.
    scores: [OnceLock<Scores>; 2],
}

/// Made from the counts on first use.
#[derive(Debug)]
struct Scores {
    links: BigramModel,
    singles: SymbolTable,
    /// The transitions inside unknown words, by state, with the boundary last.
    spelling: Option<[[f32; 5]; 5]>,
    log_total: f32,
    /// The log probability that a word is unknown.
    unknown: f32,
}

impl WordTables {
    pub(crate) fn new(bigrams: BigramCounts, spelling: CharacterHmm) -> Self {
        Self { bigrams, spelling, scores: Default::default() }
    }

    fn estimate(&self, lexicon: &Lexicon, hybrid: bool) -> Scores {
        let links = if hybrid {
            BigramModel::estimate(&self.bigrams, lexicon)
        } else {
            BigramModel::none()
        };
        let table = self.spelling.hmm().transitions();
        let states = [B as State, M as State, E as State, S as State, BOUNDARY];
        let row = |from| states.map(|to| table.score(table.context(BOUNDARY, from), to));
        let log_total = quick_log(lexicon.total().max(1) as f32);
        let unknown = if hybrid { self.bigrams.outside()[0] as f32 } else { UNSEEN_COUNT };
        Scores {
            singles: SymbolTable::new(lexicon, &links, self.spelling.emissions()),
            spelling: hybrid.then(|| states.map(row)),
            unknown: unknown.ln() - log_total,
            links,
            log_total,
        }
    }
}

/// The words of one text.
pub(crate) struct WordGraph<'a> {
    lexicon: &'a Lexicon,
    pub symbols: &'a [Symbol],
    hints: &'a [Hint],
    scores: &'a Scores,
}

impl<'a> WordGraph<'a> {
    /// The lexicon's words, each scored by its count; if `hybrid`, with bigrams and unknown words.
    #[inline]
    pub fn new(
        lexicon: &'a Lexicon,
        tables: &'a WordTables,
        hybrid: bool,
        symbols: &'a [Symbol],
        hints: &'a [Hint],
    ) -> Self {
        let scores =
            tables.scores[usize::from(hybrid)].get_or_init(|| tables.estimate(lexicon, hybrid));
        Self { lexicon, symbols, hints, scores }
    }

    pub fn links(&self) -> &'a BigramModel {
        &self.scores.links
    }

    /// Replaces `words` with those that start in `window`.
    pub fn find(&self, window: Range<usize>, words: &mut Words) {
        let Scores { links, log_total, .. } = self.scores;
        words.finder.find(self.lexicon, self.symbols, window.clone());
        for (node, count) in &mut words.finder.pairs {
            *node = select_unpredictable(*count > 0, *node, 0);
            links.fetch(*node);
        }
        words.finder.longer.iter().for_each(|(_, word)| links.fetch(word.node));
        self.start_places(window.clone(), words);
        let Words { places, longer, finder, .. } = words;
        let unigram = |count: u32| quick_log(count as f32) - log_total;
        for (place, &(node, count)) in places.iter_mut().zip(&finder.pairs) {
            place.scores[1] = choose(count > 0, unigram(count), place.scores[1]);
            place.ranks[1] = select_unpredictable(count > 0, links.rank(node), UNKNOWN_RANK);
            place.ranks.iter().for_each(|&rank| prefetch(links.ranked(rank)));
        }
        longer.clear();
        longer.extend(finder.longer.iter().map(|&(start, word)| Longer {
            start,
            length: word.length,
            rank: links.rank(word.node),
            score: unigram(word.count),
        }));
        if !self.hints.is_empty() {
            self.add_hints(window.clone(), words);
        }
        for word in words.longer.iter().filter(|word| word.length <= LONGEST_UNKNOWN) {
            words.places[word.start - window.start].scores[word.length - 1] = IMPOSSIBLE;
        }
    }

    /// Fills the places with the words of one atom, and with unknown words.
    fn start_places(&self, window: Range<usize>, Words { places, singles, .. }: &mut Words) {
        const OUTSIDE: usize = 4;
        let &Scores { unknown, log_total, ref spelling, .. } = self.scores;
        let reach = window.len() + LONGEST_UNKNOWN - 1;
        singles.clear();
        singles.extend(
            self.symbols[window.start..]
                .iter()
                .take(reach)
                .map(|&symbol| *self.scores.singles.of(symbol)),
        );
        singles.resize(reach, *self.scores.singles.of(BLANK));
        places.clear();
        places.extend(singles.windows(LONGEST_UNKNOWN).map(|atoms| {
            let SymbolScores { emissions: first, log_count, rank } = atoms[0];
            let mut scores = [IMPOSSIBLE; LONGEST_UNKNOWN];
            scores[0] = unknown;
            if let Some(after) = spelling {
                scores[0] += after[OUTSIDE][S] + after[S][OUTSIDE] + first[S];
                let (mut last, mut score) =
                    (B, unknown + after[OUTSIDE][B] + after[E][OUTSIDE] + first[B]);
                for at in 1..LONGEST_UNKNOWN {
                    scores[at] = score + after[last][E] + atoms[at].emissions[E];
                    (last, score) = (M, score + after[last][M] + atoms[at].emissions[M]);
                }
            }
            scores[0] = choose(rank == UNKNOWN_RANK, scores[0], log_count - log_total);
            Place { scores, ranks: [rank, UNKNOWN_RANK] }
        }));
    }

    /// A hint is a known word that is at least as frequent as the user says.
    fn add_hints(&self, window: Range<usize>, Words { places, longer, .. }: &mut Words) {
        let first = self.hints.partition_point(|hint| (hint.start as usize) < window.start);
        for hint in self.hints[first..].iter().take_while(|hint| (hint.start as usize) < window.end)
        {
            let (start, length) = (hint.start as usize, (hint.end - hint.start) as usize);
            let score = match hint.frequency {
                0 => HINT_PROBABILITY.ln(),
                frequency => ((frequency as f32).ln() - self.scores.log_total).min(0.0),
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
    pub fn lattice(&self) -> Lattice<'a> {
        let (mut nodes, mut words, links) = (Vec::new(), Words::default(), self.links());
        let mut add = |start: usize, length: usize, label, score| {
            if score > IMPOSSIBLE {
                nodes.push(lattice::Node {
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
        Lattice::new(self.symbols.len() as u32, nodes, move |word, next| {
            links.score(linked(word), linked(next))
        })
    }
}
