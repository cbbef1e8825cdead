//! The default method: a structured perceptron scores B, M, E and S for each atom, and Viterbi
//! picks the best valid sequence.
//!
//! Each step through the symbols finds three rows of weights: for the symbol, for its pair with
//! the next one, and for the [`shape`] of its neighbourhood. A row scores four positions, from the
//! one before the step to the second after it. Words of the lexicon add the row of their class.

pub mod viterbi;

use std::hint::select_unpredictable;

use crate::Result;
use crate::lexicon::{Branch, Lexicon, Node, Pair};
use crate::methods::Hint;
use crate::perfect_hash::{mix, prefetch};
use crate::storage::{Array, Sections, Writer, damaged};
use crate::symbol::{BLANK, Symbol, stands_alone};
use viterbi::{B, E, M, Scores, Transitions};

/// The longest word, in symbols, that counts as a feature.
pub const MAX_FEATURE_WORD: usize = 8;
/// How many symbols before and after a stretch of text bear on its scores.
pub const CONTEXT: usize = 3;
/// How many classes of symbols there are.
pub const CLASS_COUNT: usize = 16;
/// How many values [`shape`] has.
pub const SHAPE_COUNT: usize = CLASS_COUNT.pow(3) * 4;
/// The score of a tag that a symbol cannot take. No sum of weights makes up for it.
pub const FORBIDDEN: i16 = -16_000;

/// What a hint adds for each of its atoms: about the margin by which training separates tags.
const HINT_BONUS: i16 = 35;

/// Long texts are decoded in pieces of about this many atoms, whose scratch memory stays in cache.
const PIECE: usize = 512;

/// Weights for four positions, four tags each.
pub type Row = [i16; 16];
/// Weights for the positions of a word, four tags each.
pub type WordRow = [i16; 4 * MAX_FEATURE_WORD];

/// The classes of three adjacent symbols, and whether the last repeats either of the others.
#[inline(always)]
pub fn shape(symbols: [Symbol; 3], classes: [u8; 3]) -> usize {
    let repeats =
        usize::from(symbols[2] == symbols[1]) | usize::from(symbols[2] == symbols[0]) << 1;
    let classes = classes.iter().fold(0, |code, &class| code * CLASS_COUNT + usize::from(class));
    (classes * 4 + repeats) % SHAPE_COUNT
}

/// A position's scores, from the rows of the steps two before it to one after it.
#[inline(always)]
pub fn gather(rows: &[Row]) -> Scores {
    let part = |step: usize| rows[step].as_chunks().0[3 - step];
    add(add(part(0), part(1)), add(part(2), part(3)))
}

/// The sum of each lane. Written as a plain loop, which compiles to one vector addition.
#[inline(always)]
pub fn add<const N: usize>(mut sums: [i16; N], more: [impl Copy + Into<i16>; N]) -> [i16; N] {
    for lane in 0..N {
        sums[lane] = sums[lane].wrapping_add(more[lane].into());
    }
    sums
}

/// Adds a word's weights to the scores from its start on, of which there must be eight.
#[inline(always)]
pub fn add_word(scores: &mut [Scores], weights: &WordRow) {
    let scores: &mut WordRow = scores.as_flattened_mut().first_chunk_mut().expect("eight scores");
    *scores = add(*scores, *weights);
}

/// The perceptron's weights, but for those of pairs, which the lexicon holds.
#[derive(Clone, Debug)]
pub struct Weights<Index, Classes, Rows, Shapes, Words> {
    /// For each symbol, its place in `classes` and `symbols`. Unseen symbols share a few.
    pub index: Index,
    /// The class of each symbol, below [`CLASS_COUNT`].
    pub classes: Classes,
    /// The weights of each symbol.
    pub symbols: Rows,
    /// The weights of each [`shape`].
    pub shapes: Shapes,
    /// The weights of each class of words.
    pub words: Words,
    /// The score of each tag after each tag.
    pub transitions: Transitions,
}

/// Weights as the trainer makes them.
pub type Trained = Weights<Vec<u16>, Vec<u8>, Vec<Row>, Vec<[i8; 16]>, Vec<WordRow>>;
/// Weights read in place from a model file.
pub type Perceptron = Weights<Array<u16>, Array<u8>, Array<Row>, Array<[i8; 16]>, Array<WordRow>>;

impl Trained {
    /// Writes the `perceptron.` sections.
    pub fn write(&self, writer: &mut Writer) {
        writer.put("perceptron.index", &self.index);
        writer.put("perceptron.classes", &self.classes);
        writer.put("perceptron.symbols", &self.symbols);
        writer.put("perceptron.shapes", &self.shapes);
        writer.put("perceptron.words", &self.words);
        writer.put("perceptron.transitions", &[self.transitions]);
    }
}

/// A walk down the trie that its node's filter lets go on.
#[derive(Clone, Copy, Default)]
struct Walk {
    start: u32,
    node: Node,
    path: u64,
}

/// Memory that decoding reuses.
#[derive(Default)]
pub struct Scratch {
    window: Vec<Symbol>,
    slots: Vec<u32>,
    rows: Vec<Row>,
    walks: Vec<Walk>,
    scores: Vec<Scores>,
    back: Vec<u8>,
}

/// The first `length` items of a buffer that only grows, so that it is not cleared for each use.
#[inline(always)]
fn room<T: Copy + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        buffer.resize(length, T::default());
    }
    &mut buffer[..length]
}

impl Perceptron {
    /// Reads the `perceptron.` sections, if the model has them.
    pub fn load(sections: &Sections) -> Result<Option<Self>> {
        if !sections.has("perceptron.index") {
            return Ok(None);
        }
        let symbols: Array<Row> = sections.array("perceptron.symbols")?;
        let weights = Self {
            index: sections.array_of("perceptron.index", 1 << Symbol::BITS)?,
            classes: sections.array_of("perceptron.classes", symbols.len())?,
            shapes: sections.array_of("perceptron.shapes", SHAPE_COUNT)?,
            words: sections.array("perceptron.words")?,
            transitions: sections.value("perceptron.transitions")?,
            symbols,
        };
        let last_row = weights.index.iter().copied().max().unwrap_or(0);
        let last_class = weights.classes.iter().copied().max().unwrap_or(0);
        if usize::from(last_row) >= weights.symbols.len() || usize::from(last_class) >= CLASS_COUNT
        {
            return Err(damaged("the perceptron points at weights that it does not have"));
        }
        Ok(Some(weights))
    }

    /// Appends the index after each word's last atom to `ends`. `hints` are sorted by start.
    pub fn cut(
        &self,
        lexicon: &Lexicon,
        symbols: &[Symbol],
        mut hints: &[Hint],
        scratch: &mut Scratch,
        ends: &mut Vec<u32>,
    ) {
        let mut start = 0;
        while start < symbols.len() {
            // Neither a word nor a choice of tags reaches past an atom that stands alone.
            let last = (start + PIECE..symbols.len()).find(|&at| stands_alone(symbols[at]));
            let end = last.map_or(symbols.len(), |last| last + 1);
            let inside;
            (inside, hints) = hints.split_at(hints.partition_point(|hint| hint.start < end as u32));
            self.score_piece(lexicon, symbols, start..end, inside, scratch);
            let scores = &scratch.scores[..end - start];
            viterbi::cut(
                scores,
                &self.transitions,
                room(&mut scratch.back, scores.len()),
                start,
                ends,
            );
            start = end;
        }
    }

    /// Each atom's score for each tag.
    pub fn scores(&self, lexicon: &Lexicon, symbols: &[Symbol], hints: &[Hint]) -> Vec<Scores> {
        let mut scratch = Scratch::default();
        self.score_piece(lexicon, symbols, 0..symbols.len(), hints, &mut scratch);
        scratch.scores.truncate(symbols.len());
        scratch.scores
    }

    /// Leaves the scores of `symbols[piece]` at the start of `scratch.scores`.
    fn score_piece(
        &self,
        lexicon: &Lexicon,
        symbols: &[Symbol],
        piece: std::ops::Range<usize>,
        hints: &[Hint],
        scratch: &mut Scratch,
    ) {
        let (from, to) =
            (piece.start.saturating_sub(CONTEXT), symbols.len().min(piece.end + CONTEXT));
        let window = &mut scratch.window;
        window.clear();
        window.resize(from + CONTEXT - piece.start, BLANK);
        window.extend_from_slice(&symbols[from..to]);
        window.resize(piece.len() + 2 * CONTEXT, BLANK);
        self.score_window(lexicon, scratch);
        for hint in hints {
            let span = hint.start as usize - piece.start..hint.end as usize - piece.start;
            favour(&mut scratch.scores[span], hint.frequency);
        }
    }

    fn score_window(&self, lexicon: &Lexicon, scratch: &mut Scratch) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") && !portable_only()
        {
            #[target_feature(enable = "avx2,bmi2")]
            fn with_avx2(weights: &Perceptron, lexicon: &Lexicon, scratch: &mut Scratch) {
                weights.add_up(lexicon, scratch);
            }
            // SAFETY: the processor has just been found to have these features.
            return unsafe { with_avx2(self, lexicon, scratch) };
        }
        self.add_up(lexicon, scratch);
    }

    /// Scores the window. The loops do not branch on the text, so their cache misses overlap.
    #[inline(always)]
    fn add_up(&self, lexicon: &Lexicon, scratch: &mut Scratch) {
        let window = &scratch.window[..];
        let length = window.len() - 2 * CONTEXT;
        // Step k is at window[k + 1], from two before the piece to one after it.
        let steps = length + 3;
        let pairs = &*lexicon.pairs;
        let slots = room(&mut scratch.slots, steps);
        for (slot, pair) in slots.iter_mut().zip(window[1..].windows(2)) {
            *slot = lexicon.pair_hash.slot(mix(Pair::key(pair[0], pair[1]).into())) as u32;
            prefetch(pairs.as_ptr().wrapping_add(*slot as usize));
        }

        let (index, classes) = (&self.index[..1 << Symbol::BITS], &*self.classes);
        let (symbol_rows, shape_rows) =
            (&self.symbols[..classes.len()], &self.shapes[..SHAPE_COUNT]);
        let row_of = |symbol: Symbol| usize::from(index[usize::from(symbol)]);
        let rows = room(&mut scratch.rows, steps);
        let walks = room(&mut scratch.walks, steps);
        let mut walk_count = 0;
        let mut own_row = row_of(window[1]);
        let mut near = [0, classes[row_of(window[0])], classes[own_row]];
        for (step, ((row, &slot), around)) in
            rows.iter_mut().zip(&*slots).zip(window.windows(4)).enumerate()
        {
            let next_row = row_of(around[2]);
            near = [near[1], near[2], classes[next_row]];
            let shape = &shape_rows[shape([around[0], around[1], around[2]], near)];
            let (key, pair) = (Pair::key(around[1], around[2]), &pairs[slot as usize]);
            let pair = select_unpredictable(pair.key == key, pair, &Pair::EMPTY);
            *row = add(add(symbol_rows[own_row], pair.weights), *shape);
            walks[walk_count] = Walk { start: step as u32, node: slot, path: key.into() };
            walk_count +=
                usize::from(pair.may_precede(around[3]) & (step.wrapping_sub(2) < length));
            own_row = next_row;
        }

        let scores = room(&mut scratch.scores, length + MAX_FEATURE_WORD);
        for (score, rows) in scores.iter_mut().zip(rows.windows(4)) {
            *score = gather(rows);
        }
        self.add_long_words(lexicon, &window[1..], &mut walks[..walk_count], slots, scores);
    }

    /// Takes all walks down the trie a level at a time. They count from two before the piece.
    #[inline(always)]
    fn add_long_words(
        &self,
        lexicon: &Lexicon,
        window: &[Symbol],
        mut walks: &mut [Walk],
        slots: &mut [u32],
        scores: &mut [Scores],
    ) {
        let (branches, word_rows) = (&*lexicon.branches, &*self.words);
        let symbol_at = |at: usize| window.get(at).copied().unwrap_or(BLANK);
        for depth in 2..MAX_FEATURE_WORD {
            if walks.is_empty() {
                return;
            }
            for (walk, slot) in walks.iter_mut().zip(&mut *slots) {
                walk.path = Branch::path(walk.path, symbol_at(walk.start as usize + depth));
                *slot = lexicon.branch_hash.slot(walk.path) as u32;
                prefetch(branches.as_ptr().wrapping_add(*slot as usize));
            }
            let mut kept = 0;
            for (at, &slot) in slots[..walks.len()].iter().enumerate() {
                let (walk, branch) = (walks[at], &branches[slot as usize]);
                let last = walk.start as usize + depth;
                let found = (branch.parent == walk.node) & (branch.symbol == symbol_at(last));
                let branch = select_unpredictable(found, branch, &Branch::EMPTY);
                if let Some(weights) = word_rows.get(usize::from(branch.class)) {
                    add_word(&mut scores[walk.start as usize - 2..], weights);
                }
                walks[kept] = Walk { node: lexicon.pairs.len() as Node + slot, ..walk };
                kept += usize::from(branch.may_precede(symbol_at(last + 1)));
            }
            walks = &mut walks[..kept];
        }
    }
}

/// `HANCUT_PORTABLE=1` turns the vector path off, so that the portable one can be tested.
#[cfg(target_arch = "x86_64")]
fn portable_only() -> bool {
    static SET: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        std::env::var_os("HANCUT_PORTABLE").is_some_and(|value| value == "1")
    });
    *SET
}

/// Raises the scores that make one word of these atoms, more for a more frequent hint.
fn favour(scores: &mut [Scores], frequency: u32) {
    let bonus = HINT_BONUS + 3 * frequency.max(1).ilog2() as i16;
    let last = scores.len() - 1;
    for (at, score) in scores.iter_mut().enumerate() {
        // The middle counts most, so that a hint beats the shorter hints that it is made of.
        let (tag, bonus) = if at == 0 {
            (B, bonus)
        } else if at == last {
            (E, bonus)
        } else {
            (M, 4 * bonus)
        };
        score[tag] = score[tag].saturating_add(bonus).min(-FORBIDDEN / 8);
    }
}
