//! Gives each symbol a row of weights and a class.

use hancut_core::internal::kind::Kind;
use hancut_core::internal::methods::bmes::{B, E, M, S};
use hancut_core::internal::methods::perceptron::{CLASS_COUNT, FORBIDDEN, Perceptron, Row};
use hancut_core::internal::symbol::{self, Symbol, stands_alone};
use hancut_core::text::numerals::Numeral;

use crate::examples::Examples;

const BLANK: u8 = 0;
const MARK: u8 = 1;
const LETTERS: u8 = 2;
const DIGITS: u8 = 3;
const NUMERAL: u8 = 4;
const DATE_UNIT: u8 = 5;
const RARE: u8 = 6;
/// Other Han characters take nine classes, by how often they begin and how often they end a word.
const COMMON: u8 = 7;

/// A character's habits are trusted from this many sightings on.
const MIN_SIGHTINGS: u32 = 5;

pub struct Alphabet {
    pub index: Vec<u16>,
    pub classes: Vec<u8>,
    /// The weights to start from.
    pub rows: Vec<Row>,
}

impl Alphabet {
    /// Symbols of the corpus get a row of their own. Others share the first rows, by class.
    pub fn new(examples: &Examples, base: Option<&Perceptron>) -> Self {
        let mut sightings = vec![[0; 4]; 1 << Symbol::BITS];
        for (&symbol, &tag) in examples.symbols.iter().zip(&examples.tags) {
            sightings[usize::from(symbol)][usize::from(tag)] += 1;
        }
        let mut alphabet = base.map_or_else(Self::unseen, |base| Self {
            index: base.index.to_vec(),
            classes: base.classes.to_vec(),
            rows: base.symbols.to_vec(),
        });
        for (symbol, counts) in (0..=Symbol::MAX).zip(sightings) {
            let shares_a_row = usize::from(alphabet.index[usize::from(symbol)]) < CLASS_COUNT;
            if shares_a_row && counts != [0; 4] {
                alphabet.index[usize::from(symbol)] = alphabet.rows.len() as u16;
                alphabet.classes.push(class(symbol, counts));
                alphabet.rows.push(starting_row(stands_alone(symbol)));
            }
        }
        alphabet
    }

    fn unseen() -> Self {
        let shared_row = |symbol| match class(symbol, [0; 4]) {
            class if class != BLANK && stands_alone(symbol) => MARK.into(),
            class => class.into(),
        };
        let classes = 0..CLASS_COUNT as u8;
        Self {
            index: (0..=Symbol::MAX).map(shared_row).collect(),
            rows: classes
                .clone()
                .map(|class| starting_row(matches!(class, BLANK | MARK)))
                .collect(),
            classes: classes.collect(),
        }
    }
}

fn starting_row(stands_alone: bool) -> Row {
    let mut row = [0; 16];
    if stands_alone {
        [B, M, E].into_iter().for_each(|tag| row[4 + tag] = FORBIDDEN);
    }
    row
}

fn class(symbol: Symbol, counts: [u32; 4]) -> u8 {
    let is_among = |characters: &str| characters.chars().any(|c| u32::from(c) == u32::from(symbol));
    let total: u32 = counts.iter().sum();
    let level = |count: u32| (3 * u64::from(count) / u64::from(total)).min(2) as u8;
    match symbol::kind(symbol) {
        Kind::Space => BLANK,
        Kind::Letters => LETTERS,
        Kind::Number => DIGITS,
        _ if stands_alone(symbol) => MARK,
        _ if Numeral::of(symbol.into()).is_some() => NUMERAL,
        _ if is_among("年月日") => DATE_UNIT,
        _ if total < MIN_SIGHTINGS => RARE,
        _ => COMMON + 3 * level(counts[B] + counts[S]) + level(counts[E] + counts[S]),
    }
}
