//! Transition probabilities of first and second order, estimated from trigram counts.

use super::{BOUNDARY, LEAST_SMOOTHING, Settings, State, log};

/// Witten-Bell weight: each distinct follower of a pair of states counts as this many unseen ones.
const UNSEEN_PER_FOLLOWER: f64 = 4.0;

/// The states that the next one depends on, as the offset of their row of probabilities.
pub type Context = u32;

/// Log probabilities of each state, and of the sentence's end, in each context.
#[derive(Debug)]
pub struct Transitions {
    first_order: bool,
    /// The number of states, plus one for the boundary, which comes last.
    width: usize,
    scores: Vec<f32>,
}

impl Transitions {
    /// Adds the smoothing factor to the count of each `possible` pair of states; other pairs stay
    /// impossible. The second order interpolates the trigrams with that estimate.
    pub(super) fn estimate(
        states: usize,
        trigrams: impl Iterator<Item = ([State; 3], u32)>,
        settings: &Settings,
        possible: fn(State, State) -> bool,
    ) -> Self {
        let (width, first_order) = (states + 1, settings.order == 1);
        let state = |index: usize| if index == states { BOUNDARY } else { index as State };
        let mut pairs = vec![0.0; width * width];
        let mut triples = vec![0.0; if first_order { 0 } else { width.pow(3) }];
        for (trigram, count) in trigrams.filter(|([_, from, to], _)| possible(*from, *to)) {
            let [before, from, to] = trigram.map(|state| states.min(state.into()));
            pairs[from * width + to] += f64::from(count);
            if let Some(cell) = triples.get_mut((before * width + from) * width + to) {
                *cell += f64::from(count);
            }
        }
        for (from, row) in pairs.chunks_mut(width).enumerate() {
            for (to, count) in row.iter_mut().enumerate() {
                if possible(state(from), state(to)) {
                    *count += settings.transition_smoothing.max(LEAST_SMOOTHING);
                }
            }
            let total: f64 = row.iter().sum();
            row.iter_mut().for_each(|count| *count /= total.max(f64::MIN_POSITIVE));
        }
        for (row, shorter) in triples.chunks_mut(width).zip(pairs.chunks(width).cycle()) {
            let followers = row.iter().filter(|&&count| count > 0.0).count().max(1);
            let unseen = followers as f64 * UNSEEN_PER_FOLLOWER;
            let total = row.iter().sum::<f64>() + unseen;
            for (count, shorter) in row.iter_mut().zip(shorter) {
                *count = (*count + unseen * shorter) / total;
            }
        }
        let probabilities = if first_order { pairs } else { triples };
        Self { first_order, width, scores: probabilities.into_iter().map(log).collect() }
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
        let before = if self.first_order { 0 } else { self.index(before) };
        ((before * self.width + self.index(last)) * self.width) as Context
    }

    /// The log probability of `next`, which is [`BOUNDARY`] for the end of the sentence.
    #[inline]
    pub fn score(&self, context: Context, next: State) -> f32 {
        self.scores[context as usize + self.index(next)]
    }

    #[inline]
    fn index(&self, state: State) -> usize {
        usize::from(state).min(self.width - 1)
    }
}
