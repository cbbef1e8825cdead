//! The character HMM: each atom is emitted by one of the states B, M, E and S.

use std::sync::OnceLock;

use super::Hint;
use crate::Result;
use crate::hmm::{Candidate, Counts, Hmm, State, Unseen, Viterbi};
use crate::methods::bmes::{B, BMES, E, S, ends_word, place, possible};
use crate::storage::{Sections, damaged};
use crate::text::kind::Kind;
use crate::text::symbol::{self, Symbol, stands_alone};

/// How many values [`class`] has.
const CLASS_COUNT: usize = 4;

/// Han, number, other word or mark: what is known of a symbol that was never seen.
pub fn class(symbol: Symbol) -> usize {
    match symbol::kind(symbol) {
        Kind::Han => 0,
        Kind::Number => 1,
        kind if kind.is_word() => 2,
        _ => 3,
    }
}

/// Empty counts for these states.
pub fn new_counts() -> Counts {
    Counts { states: BMES.map(str::to_owned).to_vec(), ..Counts::default() }
}

/// A symbol's emission scores.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    /// In the order B, M, E, S, so that the states that end a word are a suffix.
    pub candidates: [Candidate; 4],
    /// Whether the symbol is always a word by itself.
    pub alone: bool,
}

/// The smoothed emissions of every symbol.
#[derive(Debug)]
pub struct Emissions {
    index: Vec<u32>,
    columns: Vec<Column>,
}

impl Emissions {
    fn estimate(hmm: &Hmm) -> Self {
        let mut by_class = [[0.0; 4]; CLASS_COUNT];
        let mut seen = Vec::new();
        for (key, row) in hmm.emissions().iter() {
            let (mut counts, &[symbol]) = ([0.0; 4], key) else { continue };
            for (state, count) in row.iter() {
                counts[usize::from(state)] = count as f32;
                by_class[class(symbol)][usize::from(state)] += count as f32;
            }
            seen.push((symbol, counts));
        }
        let column = |counts: [f32; 4], alone| {
            let candidate = |state: State| Candidate {
                state,
                score: hmm.emission(state, counts[usize::from(state)]),
            };
            Column { candidates: [0, 1, 2, 3].map(candidate), alone }
        };
        // Backing off, an unseen symbol counts as seen once, shared out as its class is.
        let share = |counts: [f32; 4]| match hmm.settings().unseen {
            Unseen::Class => counts.map(|count| count / counts.iter().sum::<f32>().max(1.0)),
            Unseen::Uniform => [0.0; 4],
        };
        let unseen = by_class.map(|counts| [false, true].map(|alone| column(share(counts), alone)));
        let mut columns = unseen.as_flattened().to_vec();
        let unseen_place = |symbol| 2 * class(symbol) as u32 + u32::from(stands_alone(symbol));
        let mut index: Vec<_> = (0..=Symbol::MAX).map(unseen_place).collect();
        for (symbol, counts) in seen {
            index[usize::from(symbol)] = columns.len() as u32;
            columns.push(column(counts, stands_alone(symbol)));
        }
        Self { index, columns }
    }

    /// The scores of a Han character that was never seen.
    pub fn of_unseen_han(&self) -> &Column {
        &self.columns[0]
    }

    /// The scores of a symbol.
    #[inline]
    pub fn of(&self, symbol: Symbol) -> &Column {
        &self.columns[self.index[usize::from(symbol)] as usize]
    }
}

/// Memory that decoding reuses.
#[derive(Default)]
pub struct Scratch {
    viterbi: Viterbi,
    columns: Vec<Column>,
    states: Vec<State>,
}

/// An HMM over B, M, E and S.
#[derive(Debug)]
pub struct CharacterHmm {
    hmm: Hmm,
    emissions: OnceLock<Emissions>,
}

impl CharacterHmm {
    /// Reads the sections that start with `name`.
    pub fn load(sections: &Sections, name: &str) -> Result<Self> {
        let hmm = Hmm::load(sections, name, possible)?;
        if hmm.states() != BMES {
            return Err(damaged(format!("the states of {name} are not B, M, E and S")));
        }
        Ok(Self { hmm, emissions: OnceLock::new() })
    }

    /// The counts and transitions.
    pub fn hmm(&self) -> &Hmm {
        &self.hmm
    }

    /// The emissions.
    #[inline]
    pub fn emissions(&self) -> &Emissions {
        self.emissions.get_or_init(|| Emissions::estimate(&self.hmm))
    }

    /// Replaces `columns` with each atom's scores, raised where a hint wants a word.
    pub fn score(&self, symbols: &[Symbol], hints: &[Hint], columns: &mut Vec<Column>) {
        let emissions = self.emissions();
        columns.clear();
        columns.extend(symbols.iter().map(|&symbol| *emissions.of(symbol)));
        for hint in hints {
            let word = &mut columns[hint.start as usize..hint.end as usize];
            let (length, bonus) = (word.len(), 3.0 + 0.2 * (hint.frequency.max(1) as f32).ln());
            for (at, column) in word.iter_mut().enumerate() {
                column.candidates[usize::from(place(at, length))].score += bonus;
            }
        }
    }

    /// Appends the index after each word's last atom to `ends`.
    pub fn cut(
        &self,
        symbols: &[Symbol],
        hints: &[Hint],
        scratch: &mut Scratch,
        ends: &mut Vec<u32>,
    ) {
        let Scratch { viterbi, columns, states } = scratch;
        self.score(symbols, hints, columns);
        states.clear();
        self.hmm.decode(allowed(columns), viterbi, states);
        // Writing every index and keeping only some saves a branch that cannot be predicted.
        let mut count = ends.len();
        ends.resize(count + states.len(), 0);
        for (end, &state) in (1..).zip(&*states) {
            ends[count] = end;
            count += usize::from(ends_word(state));
        }
        ends.truncate(count);
    }
}

/// The candidates that the text rules leave to each atom. A beam cannot then lead to a dead end.
#[inline]
pub fn allowed(columns: &[Column]) -> impl Iterator<Item = &[Candidate]> {
    columns.iter().enumerate().map(|(at, column)| {
        let must_end = columns.get(at + 1).is_none_or(|next| next.alone);
        &column.candidates[if column.alone {
            S
        } else if must_end {
            E
        } else {
            B
        }..]
    })
}
