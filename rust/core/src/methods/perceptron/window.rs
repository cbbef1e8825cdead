//! Adds up the perceptron's weights for one piece of text.
//!
//! The passes do not branch on the text, so their cache misses overlap, and each asks early for
//! what a later one will read.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::viterbi::Scores;
use super::{
    CONTEXT, MAX_FEATURE_WORD, Perceptron, Row, SHAPE_COUNT, add, add_word, gather, room, shape,
};
use crate::storage::lexicon::{Branch, Lexicon, Node, Pair};
use crate::text::symbol::{BLANK, Symbol};

/// Up to this many walks leave the memory idle, so their next level is fetched on the off chance.
const FEW_WALKS: usize = 32;

/// A walk down the trie that its node's filter lets go on.
#[derive(Clone, Copy, Default)]
struct Walk {
    /// The step at which its word starts.
    start: u32,
    node: Node,
    path: u64,
}

/// A piece with its context, and the memory for scoring it.
///
/// Step k is at `symbols[k + 1]`. Steps run from two before the piece to one after it.
#[derive(Default)]
pub struct Window {
    symbols: Vec<Symbol>,
    slots: Vec<u32>,
    rows: Vec<Row>,
    walks: Vec<Walk>,
    scores: Vec<Scores>,
}

impl Window {
    /// The scores of `symbols[piece]`.
    #[inline(always)]
    pub fn score(
        &mut self,
        weights: &Perceptron,
        lexicon: &Lexicon,
        symbols: &[Symbol],
        piece: Range<usize>,
    ) -> &mut [Scores] {
        let (from, to) =
            (piece.start.saturating_sub(CONTEXT), symbols.len().min(piece.end + CONTEXT));
        self.symbols.clear();
        self.symbols.resize(from + CONTEXT - piece.start, BLANK);
        self.symbols.extend_from_slice(&symbols[from..to]);
        self.symbols.resize(piece.len() + 2 * CONTEXT, BLANK);
        self.add_up(weights, lexicon);
        &mut self.scores[..piece.len()]
    }

    #[inline(always)]
    fn add_up(&mut self, weights: &Perceptron, lexicon: &Lexicon) {
        let (window, length) = (&self.symbols[..], self.symbols.len() - 2 * CONTEXT);
        let (slots, rows) = (room(&mut self.slots, length + 3), room(&mut self.rows, length + 3));
        let (stepped, walks) = (&window[1..], room(&mut self.walks, length + 3));
        locate_pairs(lexicon, stepped, slots);
        start_rows(weights, window, rows);
        let count = add_pairs(lexicon, stepped, slots, rows, walks);
        let in_piece = |walk: &Walk| (2..length + 2).contains(&(walk.start as usize));
        let mut walks = &mut walks[..count];
        while walks.first().is_some_and(|walk| !in_piece(walk)) {
            walks = &mut walks[1..];
        }
        if walks.last().is_some_and(|walk| !in_piece(walk)) {
            walks.split_off_last_mut();
        }
        locate_branches(lexicon, stepped, 2, walks, slots);
        if walks.len() <= FEW_WALKS {
            for walk in &*walks {
                let path = Branch::path(walk.path, symbol_at(stepped, walk.start as usize + 3));
                lexicon.locate_branch(path);
            }
        }
        let scores = room(&mut self.scores, length + MAX_FEATURE_WORD);
        for (score, rows) in scores.iter_mut().zip(rows.windows(4)) {
            *score = gather(rows);
        }
        for depth in 2..MAX_FEATURE_WORD {
            // Narrow additions overlap less, and one that overlaps the last must wait for it.
            let kept = match depth {
                ..4 => add_words::<16>(weights, lexicon, stepped, depth, walks, slots, scores),
                _ => add_words::<32>(weights, lexicon, stepped, depth, walks, slots, scores),
            };
            if kept == 0 {
                return;
            }
            walks = &mut walks[..kept];
            locate_branches(lexicon, stepped, depth + 1, walks, slots);
        }
    }
}

#[inline(always)]
fn symbol_at(symbols: &[Symbol], at: usize) -> Symbol {
    symbols.get(at).copied().unwrap_or(BLANK)
}

#[inline(always)]
fn locate_pairs(lexicon: &Lexicon, stepped: &[Symbol], slots: &mut [u32]) {
    for (slot, pair) in slots.iter_mut().zip(stepped.windows(2)) {
        *slot = lexicon.locate_pair(Pair::key(pair[0], pair[1]));
    }
}

/// Sets each step's row to the weights of its symbol and its shape.
#[inline(always)]
fn start_rows(weights: &Perceptron, window: &[Symbol], rows: &mut [Row]) {
    let (index, classes) = (&weights.index[..1 << Symbol::BITS], &*weights.classes);
    let (symbols, shapes) = (&weights.symbols[..classes.len()], &weights.shapes[..SHAPE_COUNT]);
    let look_up = |symbol: Symbol| {
        let at = usize::from(index[usize::from(symbol)]);
        (&symbols[at], classes[at])
    };
    let (mut own, class) = look_up(window[1]);
    let (mut around, mut near) = ([0, window[0], window[1]], [0, look_up(window[0]).1, class]);
    for (row, &symbol) in rows.iter_mut().zip(&window[2..]) {
        let (next, class) = look_up(symbol);
        (around, near) = ([around[1], around[2], symbol], [near[1], near[2], class]);
        *row = add(*own, shapes[shape(around, near)]);
        own = next;
    }
}

/// Adds the weights of each step's pair. Returns how many `walks` start at those pairs.
#[inline(always)]
fn add_pairs(
    lexicon: &Lexicon,
    stepped: &[Symbol],
    slots: &[u32],
    rows: &mut [Row],
    walks: &mut [Walk],
) -> usize {
    let (pairs, mut key, mut count) = (&*lexicon.pairs, Pair::key(stepped[0], stepped[1]), 0);
    for (step, ((row, &slot), &next)) in rows.iter_mut().zip(slots).zip(&stepped[2..]).enumerate() {
        let pair = &pairs[slot as usize];
        let pair = select_unpredictable(pair.key == key, pair, &Pair::EMPTY);
        *row = add(*row, pair.weights);
        walks[count] = Walk { start: step as u32, node: slot, path: key.into() };
        count += usize::from(pair.may_precede(next));
        key = Pair::key(key as Symbol, next);
    }
    count
}

/// Extends the path of each walk by the symbol at `depth`.
#[inline(always)]
fn locate_branches(
    lexicon: &Lexicon,
    stepped: &[Symbol],
    depth: usize,
    walks: &mut [Walk],
    slots: &mut [u32],
) {
    for (walk, slot) in walks.iter_mut().zip(slots) {
        walk.path = Branch::path(walk.path, symbol_at(stepped, walk.start as usize + depth));
        *slot = lexicon.locate_branch(walk.path);
    }
}

/// Adds `N` weights of each word that ends at `depth`. Returns how many `walks` go on.
#[inline(always)]
fn add_words<const N: usize>(
    weights: &Perceptron,
    lexicon: &Lexicon,
    stepped: &[Symbol],
    depth: usize,
    walks: &mut [Walk],
    slots: &[u32],
    scores: &mut [Scores],
) -> usize {
    let (branches, word_rows, mut kept) = (&*lexicon.branches, &*weights.words, 0);
    for (at, &slot) in slots[..walks.len()].iter().enumerate() {
        let (walk, branch) = (walks[at], &branches[slot as usize]);
        let last = walk.start as usize + depth;
        let found = (branch.parent == walk.node) & (branch.symbol == symbol_at(stepped, last));
        let branch = select_unpredictable(found, branch, &Branch::EMPTY);
        if let Some(row) = word_rows.get(usize::from(branch.class)) {
            add_word::<N>(&mut scores[walk.start as usize - 2..], row);
        }
        walks[kept] = Walk { node: lexicon.pairs.len() as Node + slot, ..walk };
        kept += usize::from(branch.may_precede(symbol_at(stepped, last + 1)));
    }
    kept
}
