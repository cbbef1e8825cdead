//! The forward algorithm.

use super::{BOUNDARY, Candidate, Context, State, Transitions};

/// The log probability of the observations, summed over every sequence of states.
pub fn log_likelihood<'a>(
    transitions: &Transitions,
    columns: impl Iterator<Item = &'a [Candidate]>,
) -> f64 {
    let first_order = transitions.is_first_order();
    let reach = |paths: &[(State, Context, f64)], next| {
        log_sum(
            paths
                .iter()
                .map(|&(_, context, sum)| sum + f64::from(transitions.score(context, next))),
        )
    };
    let mut paths = vec![(BOUNDARY, transitions.start(), 0.0)];
    for column in columns {
        let mut extended = Vec::new();
        for &Candidate { state, score } in column {
            for merging in paths.chunk_by(|a, b| first_order || a.0 == b.0) {
                let context = transitions.context(merging[0].0, state);
                extended.push((state, context, reach(merging, state) + f64::from(score)));
            }
        }
        paths = extended;
    }
    reach(&paths, BOUNDARY)
}

/// The log of a sum of numbers given as logs, without underflow.
fn log_sum(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    let greatest = logs.clone().fold(f64::MIN, f64::max);
    greatest + logs.map(|log| (log - greatest).exp()).sum::<f64>().ln()
}
