//! A hidden Markov model with any number of states: BMES tags for cutting, parts of speech for
//! tagging.
//!
//! A model file holds only [`Counts`]. Probabilities are smoothed from them on first use, so other
//! [`Settings`], or more data, need no second pass over a corpus.

pub mod choices;
mod count_table;
mod counts;
mod forward;
pub mod lattice;
mod smoothing;
mod trellis;
mod viterbi;

use std::f32::consts::{FRAC_1_SQRT_2, LN_2};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::storage::{Array, Sections, Writer, damaged};
use smoothing::LEAST_SMOOTHING;

pub use count_table::{CountTable, Row, Tallies};
pub use counts::{Counts, saturate};
pub use forward::log_likelihood;
pub use smoothing::{Context, Settings, Transitions, Unseen};
pub use trellis::{Candidate, Trellis, trellis_lattice};
pub use viterbi::Viterbi;

/// A hidden state, as an index into [`Hmm::states`].
pub type State = u8;
/// What comes before a sentence's first state and after its last.
pub const BOUNDARY: State = State::MAX;
/// The most states in a model.
pub const MAX_STATES: usize = BOUNDARY as usize;

/// The small part of a stored model.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Header {
    settings: Settings,
    states: Vec<String>,
    /// How many observations each state emitted.
    totals: Vec<u64>,
    /// How many distinct observations there were.
    observations: u64,
}

/// Counts read in place, and the probabilities that they give.
#[derive(Debug)]
pub struct Hmm {
    header: Header,
    /// Three states in the low bytes of a number, and their count.
    trigrams: Array<[u32; 2]>,
    emissions: CountTable,
    /// For each state, the log of its smoothed total.
    log_totals: Vec<f32>,
    possible: fn(State, State) -> bool,
    transitions: OnceLock<Transitions>,
}

impl Hmm {
    /// Reads the sections that [`Counts::write`] made. Only `possible` pairs of states may follow
    /// each other.
    pub fn load(
        sections: &Sections,
        name: &str,
        possible: fn(State, State) -> bool,
    ) -> Result<Self> {
        let header: Header = sections.json(&format!("{name}.header"))?;
        header.settings.check().map_err(damaged)?;
        let states = header.states.len();
        if !(1..=MAX_STATES).contains(&states) || header.totals.len() != states {
            return Err(damaged(format!("{name} has {states} states")));
        }
        // One more observation than was seen stands for all the unseen.
        let added = header.settings.emission_smoothing.max(LEAST_SMOOTHING)
            * (header.observations as f64 + 1.0);
        Ok(Self {
            trigrams: sections.array(&format!("{name}.trigrams"))?,
            emissions: CountTable::load(sections, &format!("{name}.emissions"), states)?,
            log_totals: header.totals.iter().map(|&total| log(total as f64 + added)).collect(),
            transitions: OnceLock::new(),
            header,
            possible,
        })
    }

    /// The name of each state.
    pub fn states(&self) -> &[String] {
        &self.header.states
    }

    /// The smoothing and the search.
    pub fn settings(&self) -> Settings {
        self.header.settings
    }

    /// Writes the one section that differs in a copy of this model with other `settings`.
    pub fn write_settings(
        &self,
        writer: &mut Writer,
        name: &str,
        settings: Settings,
    ) -> Result<()> {
        settings.check()?;
        writer.put_json(&format!("{name}.header"), &Header { settings, ..self.header.clone() });
        Ok(())
    }

    /// How often each state emitted each observation.
    pub fn emissions(&self) -> &CountTable {
        &self.emissions
    }

    /// The log probability that `state` emits something that it was seen to emit `count` times.
    #[inline]
    pub fn emission(&self, state: State, count: f32) -> f32 {
        let added = self.header.settings.emission_smoothing.max(LEAST_SMOOTHING) as f32;
        quick_log(count + added) - self.log_total(state)
    }

    /// The log of how many observations `state` emitted, smoothing included.
    #[inline]
    pub fn log_total(&self, state: State) -> f32 {
        self.log_totals[usize::from(state)]
    }

    /// The smoothed transitions.
    #[inline]
    pub fn transitions(&self) -> &Transitions {
        self.transitions.get_or_init(|| {
            Transitions::estimate(
                self.states().len(),
                self.trigrams(),
                &self.header.settings,
                self.possible,
            )
        })
    }

    /// Appends the likeliest state of each column to `states`.
    #[inline]
    pub fn decode<'a>(
        &self,
        columns: impl Iterator<Item = &'a [Candidate]>,
        viterbi: &mut Viterbi,
        states: &mut Vec<State>,
    ) {
        viterbi.decode(self.transitions(), columns, self.beam(), states);
    }

    /// How far a path may fall behind the best before it is dropped.
    #[inline]
    pub fn beam(&self) -> f32 {
        self.header.settings.beam.unwrap_or(f32::MAX)
    }

    /// A copy of the counts, to add to or to smooth otherwise.
    pub fn counts(&self) -> Counts {
        Counts {
            states: self.states().to_vec(),
            trigrams: self.trigrams().map(|(trigram, count)| (trigram, count.into())).collect(),
            emissions: self.emissions.tallies(),
        }
    }

    fn trigrams(&self) -> impl Iterator<Item = ([State; 3], u32)> {
        let exists = |&state: &State| state == BOUNDARY || usize::from(state) < self.states().len();
        let unpacked = self.trigrams.iter().map(|&[states, count]| {
            let [first, second, third, _] = states.to_le_bytes();
            ([first, second, third], count)
        });
        unpacked.filter(move |(trigram, _)| trigram.iter().all(exists))
    }
}

fn log(probability: f64) -> f32 {
    probability.ln() as f32
}

/// The natural log of a positive, normal number, to within 1e-5. It is inlined and has no branch.
#[inline(always)]
pub fn quick_log(number: f32) -> f32 {
    // The number is 2^power times a rest near 1, where the series of artanh converges fast.
    let power = (number.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()) as i32) >> 23;
    let rest = f32::from_bits(number.to_bits().wrapping_sub((power << 23) as u32));
    let ratio = (rest - 1.0) / (rest + 1.0);
    let square = ratio * ratio;
    power as f32 * LN_2 + ratio * (2.0 + square * (2.0 / 3.0 + square * 0.4))
}
