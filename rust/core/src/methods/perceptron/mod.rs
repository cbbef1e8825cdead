//! The default method: a structured perceptron scores B, M, E and S for each atom, and Viterbi
//! picks the best valid sequence.
//!
//! Each step through the symbols finds three rows of weights: for the symbol, for its pair with
//! the next one, and for the [`shape`] of its neighbourhood. A row scores four positions, from the
//! one before the step to the second after it. Words of the lexicon add the row of their class.

pub mod viterbi;
mod window;

use wide::i16x8;

use crate::Result;
use crate::methods::Hint;
use crate::methods::bmes::{B, E, M};
use crate::storage::lexicon::Lexicon;
use crate::storage::{Array, Sections, Writer, damaged};
use crate::text::symbol::{Symbol, stands_alone};
use viterbi::{Scores, Transitions};
use window::Window;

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

/// What a hint adds for each of its atoms: about twice the margin by which training separates tags.
const HINT_BONUS: i16 = 55;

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
    // Left to itself, the compiler adds four lanes one at a time. The other four are dropped.
    let lanes = rows[..4].as_flattened();
    let part = |step: usize| i16x8::new(*lanes[12 * (step + 1)..].first_chunk().expect("64 lanes"));
    *(part(0) + part(1) + part(2) + part(3)).as_array().first_chunk().expect("eight lanes")
}

/// The sum of each lane. Written as a plain loop, which compiles to one vector addition.
#[inline(always)]
pub fn add<const N: usize>(mut sums: [i16; N], more: [impl Copy + Into<i16>; N]) -> [i16; N] {
    for lane in 0..N {
        sums[lane] = sums[lane].wrapping_add(more[lane].into());
    }
    sums
}

/// Adds the first `N` of a word's weights to the scores from its start on.
#[inline(always)]
pub fn add_word<const N: usize>(scores: &mut [Scores], weights: &WordRow) {
    let scores = scores.as_flattened_mut().first_chunk_mut::<N>().expect("room past the end");
    *scores = add(*scores, *weights.first_chunk().expect("no more than a row"));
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

/// Memory that decoding reuses.
#[derive(Default)]
pub struct Scratch {
    window: Window,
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
    #[inline(always)]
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
            let scores =
                self.score_piece(lexicon, symbols, start..end, inside, &mut scratch.window);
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
        self.score_piece(lexicon, symbols, 0..symbols.len(), hints, &mut Window::default()).to_vec()
    }

    /// The scores of `symbols[piece]`.
    #[inline(always)]
    fn score_piece<'a>(
        &self,
        lexicon: &Lexicon,
        symbols: &[Symbol],
        piece: std::ops::Range<usize>,
        hints: &[Hint],
        window: &'a mut Window,
    ) -> &'a [Scores] {
        let scores = window.score(self, lexicon, symbols, piece.clone());
        for hint in hints {
            let span = hint.start as usize - piece.start..hint.end as usize - piece.start;
            favour(&mut scores[span], hint.frequency);
        }
        scores
    }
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
