//! What the averaged perceptrons share: passes over a corpus, and the averaging of weights.

use hancut_core::Result;
use hancut_core::internal::methods::perceptron::FORBIDDEN;

/// How many sentences pass between two reports of progress.
const REPORT_EVERY: i64 = 1024;

/// How often a corpus is gone through, and in which order.
#[derive(Clone, Copy, Debug)]
pub struct Passes {
    /// How many there are.
    pub epochs: usize,
    /// Seeds the order of the sentences.
    pub seed: u64,
}

impl Passes {
    /// Calls `learn` with the index of each sentence in each pass, and the time: how many calls
    /// came before. Returns the time at the end. `progress` hears the share done.
    pub(crate) fn run(
        self,
        sentence_count: usize,
        progress: &mut dyn FnMut(f64) -> Result<()>,
        mut learn: impl FnMut(usize, i64),
    ) -> Result<i64> {
        let mut order: Vec<_> = (0..sentence_count).collect();
        let (mut random, mut time) = (fastrand::Rng::with_seed(self.seed), 0);
        for _ in 0..self.epochs {
            // Drawn as u32, so that the order is the same on every platform.
            (1..order.len()).for_each(|at| order.swap(at, random.u32(..=at as u32) as usize));
            for &index in &order {
                learn(index, time);
                time += 1;
                if time % REPORT_EVERY == 0 {
                    progress(time as f64 / (self.epochs as f64 * order.len() as f64))?;
                }
            }
        }
        Ok(time.max(1))
    }
}

/// What it takes to average rows of weights: the sum of each change times its time.
pub(crate) struct Averaged<const N: usize> {
    timed_changes: Vec<[i64; N]>,
    scale: f64,
}

impl<const N: usize> Averaged<N> {
    /// Brings stored `weights` to the scale of training.
    pub fn new(weights: &mut [[i16; N]], scale: f64) -> Self {
        for weight in weights.as_flattened_mut().iter_mut().filter(|weight| **weight != FORBIDDEN) {
            *weight = (f64::from(*weight) * scale).round() as i16;
        }
        Self { timed_changes: vec![[0; N]; weights.len()], scale }
    }

    #[inline]
    pub fn change(
        &mut self,
        weights: &mut [[i16; N]],
        row: usize,
        lane: usize,
        by: i16,
        time: i64,
    ) {
        weights[row][lane] = weights[row][lane].saturating_add(by);
        self.timed_changes[row][lane] += i64::from(by) * time;
    }

    /// Replaces `weights` with their averages, on the scale in which they are stored.
    pub fn average(&self, weights: &mut [[i16; N]], time: i64) {
        let lanes = weights.as_flattened_mut().iter_mut().zip(self.timed_changes.as_flattened());
        for (weight, &timed) in lanes.filter(|(weight, _)| **weight != FORBIDDEN) {
            *weight =
                ((f64::from(*weight) - timed as f64 / time as f64) / self.scale).round() as i16;
        }
    }
}
