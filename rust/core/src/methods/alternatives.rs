//! The cuts that a segmenter did not choose: the N best, and the rivals of each choice.

use super::characters::{BMES, allowed, ends_word, place, possible};
use super::graph::{Graph, Node};
use super::{CHECKED, Hint, Method};
use crate::hmm::{State, trellis_graph};
use crate::perceptron::FORBIDDEN;
use crate::perceptron::viterbi::S;
use crate::symbol::Symbol;
use crate::text::Span;
use crate::{Error, Mode, Model, Result, Scratch, Segmenter};

/// The most cuts that [`best_cuts`] gives.
pub const MAX_CUTS: usize = 1_000;
/// The most characters in all those cuts together.
pub const MAX_CUT_CHARACTERS: usize = 20_000_000;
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

/// Up to `n` distinct cuts of `text` with their scores, best first. Maximum matching has no
/// scores, so it borrows those of the word graph.
pub fn best_cuts(segmenter: &Segmenter, text: &[u32], n: usize) -> Result<Vec<(Vec<Span>, f64)>> {
    check_graph_text(text.len())?;
    if n == 0 {
        return Err(Error::Argument("n must be at least 1".to_owned()));
    }
    if n > MAX_CUTS || n * text.len() > MAX_CUT_CHARACTERS {
        return Err(Error::Limit(format!(
            "n can be at most {MAX_CUTS}, and n times the text's length at most {MAX_CUT_CHARACTERS}"
        )));
    }
    let (method, mut scratch) = (segmenter.method(), Scratch::default());
    segmenter.prepare(text, &mut scratch);
    let (symbols, hints) = (scratch.atoms.symbols.clone(), scratch.hints.clone());
    let graph = method.graph(segmenter.model(), &symbols, &hints);
    let mut wanted = n;
    loop {
        let paths = graph.best_paths(wanted);
        let mut cuts: Vec<(Vec<Span>, f64)> = Vec::new();
        for (path, score) in &paths {
            let last_nodes =
                path.iter().filter(|node| !method.tags_atoms() || ends_word(node.label as State));
            scratch.ends = last_nodes.map(|node| node.end).collect();
            segmenter.split_disallowed(text, &mut scratch);
            let words: Vec<_> =
                words(&scratch.ends).map(|(start, end)| scratch.atoms.span(start, end)).collect();
            // Splitting a banned word can give a cut that is there already.
            if cuts.len() < n && cuts.iter().all(|cut| cut.0 != words) {
                cuts.push((words, if text.is_empty() { 0.0 } else { *score }));
            }
        }
        wanted *= 4;
        if cuts.len() == n
            || paths.len() * 4 < wanted
            || wanted > 4 * MAX_CUTS
            || wanted * text.len() > MAX_CUT_CHARACTERS
        {
            return Ok(cuts);
        }
    }
}

/// Everything that the segmenter could have chosen in `text`, by start.
pub fn choices(segmenter: &Segmenter, text: &[u32]) -> Result<Vec<Choice<'static>>> {
    check_graph_text(text.len())?;
    let (method, mut scratch) = (segmenter.method(), Scratch::default());
    segmenter.segment(text, Mode::Precise, &mut scratch, &mut Vec::new());
    let Scratch { atoms, hints, ends, .. } = &scratch;
    let graph = method.graph(segmenter.model(), &atoms.symbols, hints);
    let span = |start: u32, end: u32| atoms.span(start as usize, end as usize);
    if method.tags_atoms() {
        let tags = words(ends)
            .flat_map(|(start, end)| (start..end).map(move |at| place(at - start, end - start)));
        let choices =
            trellis_choices(&graph, &Vec::from_iter(tags), |state| BMES[usize::from(state)]);
        return Ok(choices
            .map(|choice| Choice { span: span(choice.span.start, choice.span.end), ..choice })
            .collect());
    }
    let chosen: Vec<_> = words(ends).collect();
    let choice = |(Node { start, end, label, score }, loss)| Choice {
        span: span(start, end),
        label: if label == super::links::UNKNOWN_RANK { "unknown" } else { "known" },
        chosen: chosen.binary_search(&(start as usize, end as usize)).is_ok(),
        score,
        loss,
    };
    let mut choices: Vec<_> = graph.losses().into_iter().map(choice).collect();
    choices.sort_by_key(|choice| choice.span);
    Ok(choices)
}

/// One choice for each state of each column of a trellis. Their spans count columns.
pub fn trellis_choices<'a>(
    graph: &Graph,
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

fn words(ends: &[u32]) -> impl Iterator<Item = (usize, usize)> {
    let mut start = 0;
    ends.iter().map(move |&end| (std::mem::replace(&mut start, end as usize), end as usize))
}

impl Method {
    fn graph<'a>(self, model: &'a Model, symbols: &'a [Symbol], hints: &'a [Hint]) -> Graph<'a> {
        match self {
            Self::Perceptron => perceptron_graph(model, symbols, hints),
            Self::Hmm => {
                let (characters, mut columns) = (model.characters().expect(CHECKED), Vec::new());
                characters.score(symbols, hints, &mut columns);
                trellis_graph(characters.hmm().transitions(), allowed(&columns))
            }
            _ => self.word_graph(model, symbols, hints).graph(),
        }
    }
}

fn perceptron_graph<'a>(model: &'a Model, symbols: &[Symbol], hints: &[Hint]) -> Graph<'a> {
    let perceptron = model.perceptron().expect(CHECKED);
    let mut nodes = Vec::new();
    for (start, scores) in (0..).zip(perceptron.scores(model.lexicon(), symbols, hints)) {
        let allowed =
            (0..).zip(scores).filter(|&(label, score)| score > FORBIDDEN / 2 || label == S as u32);
        nodes.extend(allowed.map(|(label, score)| Node {
            start,
            end: start + 1,
            label,
            score: score.into(),
        }));
    }
    // To the perceptron, the edges of a text are tagged S.
    Graph::new(symbols.len() as u32, nodes, |from, to| {
        let [from, to] = [from, to].map(|label| S.min(label as usize));
        match possible(from as State, to as State) {
            true => perceptron.transitions[from][to].into(),
            false => f32::NEG_INFINITY,
        }
    })
}
