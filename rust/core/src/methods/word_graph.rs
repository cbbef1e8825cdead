//! The word graph: every word of the lexicon in a text, and the likeliest path through them.
//!
//! The hybrid method adds word bigrams, and unknown words scored by a character HMM.

use std::sync::LazyLock;

use super::Hint;
use super::bigrams::{Context, Links, UNKNOWN, UNLINKED};
use super::characters::Emissions;
use super::graph::{self, EDGE, Graph};
use crate::hmm::{BOUNDARY, State};
use crate::lexicon::{Lexicon, Node, Word};
use crate::model::Hybrid;
use crate::perceptron::viterbi::{B, E, M, S};
use crate::symbol::Symbol;

/// The most atoms in an unknown word.
const LONGEST_UNKNOWN: usize = 6;
/// The count of an atom that the lexicon lacks, where no HMM scores it.
const UNSEEN_COUNT: f32 = 0.1;
/// The probability of a hint that has no frequency.
const HINT_PROBABILITY: f32 = 1e-4;
/// A power of two above the length of any word, hints included.
const REACH: usize = (crate::text::MAX_TOKEN_LENGTH + 1).next_power_of_two();

static NO_LINKS: LazyLock<Links> = LazyLock::new(Links::default);

/// The probability of an unknown word's atoms, with the chance of any unknown word multiplied in.
struct Spelling<'a> {
    emissions: &'a Emissions,
    /// By state, with the boundary last.
    transitions: [[f32; 5]; 5],
    unknown: f32,
}

/// The words of one text.
pub struct WordGraph<'a> {
    lexicon: &'a Lexicon,
    symbols: &'a [Symbol],
    hints: &'a [Hint],
    log_total: f32,
    links: &'a Links,
    spelling: Option<Spelling<'a>>,
}

/// The best path that ends with a certain word.
#[derive(Clone, Copy)]
struct Path {
    score: f64,
    word: Node,
    context: Context,
    /// Where the path before this word is in the history.
    before: u32,
}

/// Memory that decoding reuses.
#[derive(Default)]
pub struct Scratch {
    /// The paths that end at each of the next places, in a ring.
    arriving: Vec<Vec<Path>>,
    /// Each path's end, and the path before it.
    history: Vec<(u32, u32)>,
}

impl<'a> WordGraph<'a> {
    /// The lexicon's words, each scored by its count alone.
    pub fn new(lexicon: &'a Lexicon, symbols: &'a [Symbol], hints: &'a [Hint]) -> Self {
        let log_total = (lexicon.total().max(1) as f32).ln();
        Self { lexicon, symbols, hints, log_total, links: &NO_LINKS, spelling: None }
    }

    /// The same with bigrams and unknown words.
    pub fn with(self, Hybrid { bigrams, spelling }: &'a Hybrid) -> Self {
        let table = spelling.hmm().transitions();
        let states = [B as State, M as State, E as State, S as State, BOUNDARY];
        let spelling = Spelling {
            emissions: spelling.emissions(),
            transitions: states
                .map(|from| states.map(|to| table.score(table.context(BOUNDARY, from), to))),
            unknown: (bigrams.outside()[0] as f32).ln() - self.log_total,
        };
        Self { links: bigrams.links(self.lexicon), spelling: Some(spelling), ..self }
    }

    /// Visits the length, node and score of each word that begins at `start`, one for each length.
    /// `hints` begins with those at `start`, and is moved past them.
    #[inline(always)]
    fn words_at(&self, start: usize, hints: &mut &[Hint], mut visit: impl FnMut(usize, Node, f32)) {
        let rest = &self.symbols[start..];
        let unigram = |word: Word| (word.count as f32).ln() - self.log_total;
        let bit = |length: usize| 1_u64.checked_shl(length as u32).unwrap_or(0);
        let mut taken = 0;
        while let Some((hint, later)) =
            hints.split_first().filter(|(hint, _)| hint.start as usize == start)
        {
            let length = (hint.end - hint.start) as usize;
            let score = match hint.frequency {
                0 => HINT_PROBABILITY.ln(),
                frequency => ((frequency as f32).ln() - self.log_total).min(0.0),
            };
            match self.lexicon.find(&rest[..length]) {
                Some(word) => visit(length, word.node, score.max(unigram(word))),
                None => visit(length, UNLINKED, score),
            }
            (*hints, taken) = (later, taken | bit(length));
        }
        let mut known = |word: Word| {
            if taken & bit(word.length) == 0 {
                visit(word.length, word.node, unigram(word));
                taken |= bit(word.length);
            }
        };
        self.lexicon.single(rest[0]).map(&mut known);
        self.lexicon.for_each_prefix(rest, known);
        let mut unknown = |length, score| {
            if taken & bit(length) == 0 {
                visit(length, UNKNOWN, score);
            }
        };
        match &self.spelling {
            Some(spelling) => spelling.score_prefixes(rest, unknown),
            None => unknown(1, UNSEEN_COUNT.ln() - self.log_total),
        }
    }

    /// Appends the index after each word's last atom to `ends`.
    pub fn cut(&self, scratch: &mut Scratch, ends: &mut Vec<u32>) {
        let Scratch { arriving, history } = scratch;
        arriving.resize_with(REACH, Vec::new);
        history.clear();
        // All unknown words lead on alike, so only the best that ends at each place is kept.
        let nothing = Path {
            score: f64::NEG_INFINITY,
            word: UNKNOWN,
            context: self.links.context(UNKNOWN),
            before: 0,
        };
        let mut unknown = [nothing; LONGEST_UNKNOWN.next_power_of_two()];
        let mut here =
            vec![Path { score: 0.0, word: EDGE, context: self.links.context(EDGE), before: 0 }];
        let mut hints = self.hints;
        for start in 0..self.symbols.len() {
            super::look_ahead(self.lexicon, self.symbols, start);
            let first = history.len() as u32;
            history.extend(here.iter().map(|path| (start as u32, path.before)));
            let to_unknown = self.best_way_to(UNKNOWN, &here, first);
            self.words_at(start, &mut hints, |length, word, score| {
                if word == UNKNOWN {
                    let (score, best) = (
                        to_unknown.0 + f64::from(score),
                        &mut unknown[(start + length) % unknown.len()],
                    );
                    (best.score, best.before) = std::hint::select_unpredictable(
                        score > best.score,
                        (score, to_unknown.1),
                        (best.score, best.before),
                    );
                } else {
                    let (reached, before) = self.best_way_to(word, &here, first);
                    let (score, context) = (reached + f64::from(score), self.links.context(word));
                    arriving[(start + length) % REACH].push(Path { score, word, context, before });
                }
            });
            here.clear();
            here.append(&mut arriving[(start + 1) % REACH]);
            here.push(std::mem::replace(&mut unknown[(start + 1) % unknown.len()], nothing));
        }
        let first = history.len() as u32;
        history.extend(here.iter().map(|path| (self.symbols.len() as u32, path.before)));
        let (_, mut step) = self.best_way_to(EDGE, &here, first);
        let first_end = ends.len();
        while step != 0 {
            let end;
            (end, step) = history[step as usize];
            ends.push(end);
        }
        ends[first_end..].reverse();
    }

    /// The score of the best of `paths` once linked to `next`, and its place, counted from `first`.
    #[inline(always)]
    fn best_way_to(&self, next: Node, paths: &[Path], first: u32) -> (f64, u32) {
        (first..).zip(paths).fold((f64::NEG_INFINITY, first), |best, (step, path)| {
            let score = path.score + f64::from(self.links.score(path.word, path.context, next));
            std::hint::select_unpredictable(score > best.0, (score, step), best)
        })
    }

    /// Every word as a node, labelled with its node in the lexicon.
    pub fn graph(&self) -> Graph<'a> {
        let (mut nodes, mut hints, links) = (Vec::new(), self.hints, self.links);
        for start in 0..self.symbols.len() {
            self.words_at(start, &mut hints, |length, label, score| {
                nodes.push(graph::Node {
                    start: start as u32,
                    end: (start + length) as u32,
                    label,
                    score,
                });
            });
        }
        Graph::new(self.symbols.len() as u32, nodes, |word, next| {
            links.score(word, links.context(word), next)
        })
    }
}

impl Spelling<'_> {
    /// Visits the length and score of each unknown word that `symbols` could begin with.
    #[inline(always)]
    fn score_prefixes(&self, symbols: &[Symbol], mut visit: impl FnMut(usize, f32)) {
        const OUTSIDE: usize = 4;
        let (first, after) = (self.emissions.of(symbols[0]), &self.transitions);
        visit(1, self.unknown + after[OUTSIDE][S] + first.candidates[S].score + after[S][OUTSIDE]);
        if first.alone {
            return;
        }
        let (mut last, mut score) =
            (B, self.unknown + after[OUTSIDE][B] + first.candidates[B].score);
        for (length, &symbol) in (2..=LONGEST_UNKNOWN).zip(&symbols[1..]) {
            let column = self.emissions.of(symbol);
            if column.alone {
                return;
            }
            visit(length, score + after[last][E] + column.candidates[E].score + after[E][OUTSIDE]);
            (last, score) = (M, score + after[last][M] + column.candidates[M].score);
        }
    }
}
