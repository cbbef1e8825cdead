//! The Viterbi recurrence in log space, for any number of states and either order.

use super::{BOUNDARY, Candidate, Context, State, Transitions};

/// The best path so far among those that end in one context.
#[derive(Clone, Copy, Debug, Default)]
struct Path {
    score: f32,
    context: Context,
    /// Where its last step is in the history.
    step: u32,
    state: State,
}

/// Finds best paths. It holds only memory for reuse.
#[derive(Debug, Default)]
pub struct Viterbi {
    paths: Vec<Path>,
    extended: Vec<Path>,
    /// Each step's state, and the step before it.
    history: Vec<(State, u32)>,
}

impl Viterbi {
    /// Appends the likeliest state of each column to `states`.
    ///
    /// Paths that fall more than `beam` behind the best are dropped, so only `f32::MAX` is
    /// exact. Whatever state a path is in, the next column must offer it a possible transition.
    pub fn decode<'a>(
        &mut self,
        transitions: &Transitions,
        columns: impl Iterator<Item = &'a [Candidate]>,
        beam: f32,
        states: &mut Vec<State>,
    ) {
        self.history.clear();
        self.history.push((BOUNDARY, 0));
        self.paths.clear();
        self.paths.push(Path {
            score: 0.0,
            context: transitions.start(),
            step: 0,
            state: BOUNDARY,
        });
        for column in columns {
            if let ([path], &[Candidate { state, .. }]) = (&mut self.paths[..], column) {
                // With nothing to choose, no score is needed.
                self.history.push((state, path.step));
                let (context, step) =
                    (transitions.context(path.state, state), self.history.len() as u32 - 1);
                *path = Path { score: 0.0, context, step, state };
            } else {
                self.advance(transitions, column, beam);
            }
        }
        let (_, mut step) = best_way_to(BOUNDARY, &self.paths, transitions);
        let first = states.len();
        while step != 0 {
            let state;
            (state, step) = self.history[step as usize];
            states.push(state);
        }
        states[first..].reverse();
    }

    #[inline]
    fn advance(&mut self, transitions: &Transitions, column: &[Candidate], beam: f32) {
        // Paths compete when they lead to one context: in the first order all of them do, in the
        // second those that share their last state, which are next to each other.
        let first_order = transitions.is_first_order();
        let mut best = f32::NEG_INFINITY;
        self.extended.clear();
        for &Candidate { state, score: emission } in column {
            for rivals in self.paths.chunk_by(|a, b| first_order || a.state == b.state) {
                let (score, step) = best_way_to(state, rivals, transitions);
                let (score, context) =
                    (score + emission, transitions.context(rivals[0].state, state));
                best = if score > best { score } else { best };
                self.extended.push(Path { score, context, step, state });
            }
        }
        self.paths.clear();
        for path in &self.extended {
            // Scores are kept relative to the best, so that a long text costs no precision.
            let score = path.score - best;
            if score >= -beam {
                self.paths.push(Path { score, step: self.history.len() as u32, ..*path });
                self.history.push((path.state, path.step));
            }
        }
    }
}

/// The score and last step of the path that reaches `next` best.
#[inline]
fn best_way_to(next: State, paths: &[Path], transitions: &Transitions) -> (f32, u32) {
    paths.iter().fold((f32::NEG_INFINITY, 0), |best, path| {
        let score = path.score + transitions.score(path.context, next);
        let step = std::hint::select_unpredictable(score > best.0, path.step, best.1);
        (if score > best.0 { score } else { best.0 }, step)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hmm::Settings;

    fn log_probability(path: &[State], columns: &[Vec<Candidate>], model: &Transitions) -> f32 {
        let padded = [&[BOUNDARY; 2], path, &[BOUNDARY]].concat();
        let moves = padded.windows(3).map(|at| model.score(model.context(at[0], at[1]), at[2]));
        let emissions = path.iter().zip(columns).map(|(&state, all)| all[state as usize].score);
        moves.chain(emissions).sum()
    }

    #[test]
    fn finds_a_best_path_as_brute_force_does() {
        let mut random = fastrand::Rng::with_seed(5);
        for order in [1, 2].repeat(100) {
            let trigrams =
                (0..27).map(|code| ([code / 9, code / 3 % 3, code % 3], random.u32(1..9)));
            let settings = Settings { order, ..Settings::default() };
            let model = Transitions::estimate(3, trigrams, &settings, |_, _| true);
            let length = random.u32(1..=5);
            let mut candidate = |state| Candidate { state, score: -3.0 * random.f32() };
            let columns =
                Vec::from_iter((0..length).map(|_| [0, 1, 2].map(&mut candidate).to_vec()));

            let mut found = Vec::new();
            let slices = columns.iter().map(Vec::as_slice);
            Viterbi::default().decode(&model, slices, f32::MAX, &mut found);
            let path = |code| Vec::from_iter((0..length).map(|at| code / 3u8.pow(at) % 3));
            let scores =
                (0..3u8.pow(length)).map(|code| log_probability(&path(code), &columns, &model));
            let best = scores.fold(f32::MIN, f32::max);
            assert!((log_probability(&found, &columns, &model) - best).abs() < 1e-4);
        }
    }
}
