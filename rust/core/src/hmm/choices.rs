//! The rivals of each decision, for `explain`.

use super::State;
use super::lattice::{Lattice, Node};
use crate::text::Span;
use crate::{Error, Result};

/// The longest text, in characters, whose graph is built.
pub const MAX_GRAPH_TEXT: usize = 2_000_000;

/// A tag for an atom or a word, or a word for some atoms.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice<'a> {
    /// What it covers.
    pub span: Span,
    /// The tag; for a word of the word graph, "known" or "unknown".
    pub label: &'a str,
    /// Its own score, without the links to its neighbours.
    pub score: f32,
    /// How far the best path through it falls behind the best path of all.
    pub loss: f64,
    /// Whether it is in the result.
    pub chosen: bool,
}

/// Refuses a text that is too long to explain or to find alternatives for.
pub fn check_graph_text(length: usize) -> Result<()> {
    if length <= MAX_GRAPH_TEXT {
        return Ok(());
    }
    Err(Error::Limit(format!(
        "the text has {length} characters and the limit here is {MAX_GRAPH_TEXT}; pass it in parts"
    )))
}

/// One choice for each state of each column of a trellis. Their spans count columns.
pub fn trellis_choices<'a>(
    graph: &Lattice,
    chosen: &[State],
    name: impl Fn(State) -> &'a str,
) -> std::vec::IntoIter<Choice<'a>> {
    // The second order has a node for each state that may come before.
    let losses = graph.losses();
    let merged =
        losses.chunk_by(|a, b| (a.0.start, a.0.label as State) == (b.0.start, b.0.label as State));
    let choices = merged.map(|nodes| {
        let Node { start, end, label, score } = nodes[0].0;
        let loss = nodes.iter().map(|node| node.1).fold(f64::INFINITY, f64::min);
        let state = label as State;
        Choice {
            span: Span { start, end },
            label: name(state),
            score,
            loss,
            chosen: chosen[start as usize] == state,
        }
    });
    Vec::from_iter(choices).into_iter()
}
