//! The states that each position of a sentence may take.

use super::{BOUNDARY, State, Transitions};
use crate::hmm::lattice::{Lattice, Node};

/// A state, with the log probability that it emits what was observed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Candidate {
    /// The state.
    pub state: State,
    /// Its emission score.
    pub score: f32,
}

/// A column of candidates for each position. States that are left out are impossible there.
#[derive(Debug, Default)]
pub struct Trellis {
    candidates: Vec<Candidate>,
    ends: Vec<usize>,
}

impl Trellis {
    /// Removes every column, and keeps the memory.
    pub fn clear(&mut self) {
        self.candidates.clear();
        self.ends.clear();
    }

    /// Appends a column, whose states must differ from each other.
    #[inline]
    pub fn push(&mut self, column: impl IntoIterator<Item = Candidate>) {
        self.candidates.extend(column);
        self.ends.push(self.candidates.len());
    }

    /// The columns, in order.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = &[Candidate]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.candidates[std::mem::replace(&mut start, end)..end])
    }
}

/// The trellis as a graph. A node's label has its state in the lowest byte and, for the second
/// order, the state before in the next.
pub fn trellis_lattice<'a, 'b>(
    transitions: &'a Transitions,
    columns: impl Iterator<Item = &'b [Candidate]>,
) -> Lattice<'a> {
    let (mut nodes, mut length) = (Vec::new(), 0);
    let mut earlier = vec![BOUNDARY];
    for column in columns {
        for &Candidate { state, score } in column {
            nodes.extend(earlier.iter().map(|&before| {
                let label = u32::from_le_bytes([state, before, 0, 0]);
                Node { start: length, end: length + 1, label, score }
            }));
        }
        if !transitions.is_first_order() {
            earlier = column.iter().map(|candidate| candidate.state).collect();
        }
        length += 1;
    }
    // Every byte of the edge nodes' label is the boundary.
    Lattice::new(length, nodes, |from, to| {
        let ([last, before, ..], [next, expected, ..]) = (from.to_le_bytes(), to.to_le_bytes());
        match expected == last || expected == BOUNDARY {
            true => transitions.score(transitions.context(before, last), next),
            false => f32::NEG_INFINITY,
        }
    })
}
