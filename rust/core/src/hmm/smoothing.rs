//! Smoothing: its settings, and transition probabilities estimated from trigram counts.

use serde::{Deserialize, Serialize};

use super::{BOUNDARY, State, log};
use crate::{Error, Result};

/// Even without smoothing, what was never seen is only very unlikely, so every text has a path.
pub(super) const LEAST_SMOOTHING: f64 = 1e-12;

/// How the probability of a character that was never seen is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unseen {
    /// From smoothing alone.
    Uniform,
    /// From the characters of its kind: Han, letters, digits or marks.
    Class,
}

/// How counts become probabilities, and how widely Viterbi searches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// How many earlier states a state depends on: 1 or 2.
    pub order: u8,
    /// Added to the count of each possible transition.
    pub transition_smoothing: f64,
    /// Added to the count of each emission.
    pub emission_smoothing: f64,
    /// What to do about unseen characters.
    pub unseen: Unseen,
    /// Paths that fall this far behind the best, in natural logs, are dropped.
    pub beam: Option<f32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            order: 1,
            transition_smoothing: 0.1,
            emission_smoothing: 0.1,
            unseen: Unseen::Class,
            beam: None,
        }
    }
}

impl Settings {
    /// Refuses values that have no meaning.
    pub fn check(&self) -> Result<()> {
        let factors = [self.transition_smoothing, self.emission_smoothing];
        let fault = if !matches!(self.order, 1 | 2) {
            format!("order must be 1 or 2, not {}", self.order)
        } else if let Some(factor) = factors.iter().find(|factor| !(0.0..=1e9).contains(*factor)) {
            format!("smoothing must be between 0 and 1e9, not {factor}")
        } else if let Some(beam) = self.beam.filter(|beam| !(beam.is_finite() && *beam >= 0.0)) {
            format!("beam must be a finite number from 0 up, not {beam}")
        } else {
            return Ok(());
        };
        Err(Error::Argument(fault))
    }
}

/// Witten-Bell weight: each distinct follower of a pair of states counts as this many unseen ones.
const UNSEEN_PER_FOLLOWER: f64 = 4.0;

/// The states that the next one depends on, as the offset of their row of probabilities.
pub type Context = u32;

/// Log probabilities of each state, and of the sentence's end, in each context.
#[derive(Clone, Debug)]
pub struct Transitions {
    first_order: bool,
    /// The number of states, plus one for the boundary.
    width: usize,
    /// By pair of states. A pair that was never seen shares the first-order row of its last state.
    contexts: Vec<Context>,
    scores: Vec<f32>,
}

/// The boundary comes first.
#[inline]
fn index(state: State) -> usize {
    state.wrapping_sub(BOUNDARY).into()
}

impl Transitions {
    /// Adds the smoothing factor to the count of each `possible` pair of states; other pairs stay
    /// impossible. The second order interpolates the sorted `trigrams` with that estimate.
    pub(super) fn estimate(
        states: usize,
        trigrams: impl Iterator<Item = ([State; 3], u32)>,
        settings: &Settings,
        possible: fn(State, State) -> bool,
    ) -> Self {
        let (width, first_order) = (states + 1, settings.order == 1);
        let trigrams: Vec<_> = trigrams.filter(|&([_, from, to], _)| possible(from, to)).collect();
        let all = || (0..states as State).chain([BOUNDARY]);
        let mut pairs = vec![0.0; width * width];
        for (from, to) in all().flat_map(|from| all().map(move |to| (from, to))) {
            if possible(from, to) {
                pairs[index(from) * width + index(to)] =
                    settings.transition_smoothing.max(LEAST_SMOOTHING);
            }
        }
        for &([_, from, to], count) in &trigrams {
            pairs[index(from) * width + index(to)] += f64::from(count);
        }
        for row in pairs.chunks_mut(width) {
            let total: f64 = row.iter().sum();
            row.iter_mut().for_each(|count| *count /= total);
        }

        let mut scores: Vec<_> = pairs.iter().copied().map(log).collect();
        let mut contexts: Vec<_> =
            (0..width * width).map(|pair| (pair % width * width) as Context).collect();
        for followers in trigrams.chunk_by(|a, b| a.0[..2] == b.0[..2]).filter(|_| !first_order) {
            let [before, last, _] = followers[0].0.map(index);
            let unseen = followers.len() as f64 * UNSEEN_PER_FOLLOWER;
            let total = followers.iter().map(|&(_, count)| f64::from(count)).sum::<f64>() + unseen;
            let (row, shorter, backoff) = (scores.len(), last * width, log(unseen / total));
            scores.extend_from_within(shorter..shorter + width);
            scores[row..].iter_mut().for_each(|score| *score += backoff);
            for &([.., next], count) in followers {
                let interpolated = f64::from(count) + unseen * pairs[shorter + index(next)];
                scores[row + index(next)] = log(interpolated / total);
            }
            contexts[before * width + last] = row as Context;
        }
        Self { first_order, width, contexts, scores }
    }

    /// Numbers the pairs of states, the boundary among them, from 0.
    #[inline]
    pub fn place(&self, from: State, to: State) -> usize {
        index(from) * self.width + index(to)
    }

    /// Adds to the first-order score of the pair of states at `place`.
    #[inline]
    pub fn raise(&mut self, place: usize, by: f32) {
        self.scores[place] += by;
    }

    /// Whether only the last state matters.
    #[inline]
    pub fn is_first_order(&self) -> bool {
        self.first_order
    }

    /// The context of a sentence's first state.
    pub fn start(&self) -> Context {
        self.context(BOUNDARY, BOUNDARY)
    }

    /// The context after the states `before` and then `last`.
    #[inline]
    pub fn context(&self, before: State, last: State) -> Context {
        self.contexts[index(before) * self.width + index(last)]
    }

    /// The log probability of `next`, which is [`BOUNDARY`] for the end of the sentence.
    #[inline]
    pub fn score(&self, context: Context, next: State) -> f32 {
        self.scores[context as usize + index(next)]
    }
}
