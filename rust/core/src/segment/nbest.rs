//! The cuts that a segmenter did not choose: the N best, and the rivals of each choice.

use crate::hmm::choices::{Choice, check_graph_text, trellis_choices};
use crate::hmm::lattice::{Lattice, Node};
use crate::hmm::{State, trellis_lattice};
use crate::methods::bmes::{BMES, S, ends_word, place, possible};
use crate::methods::character_hmm::allowed;
use crate::methods::perceptron::FORBIDDEN;
use crate::methods::word_graph::bigram_model::UNKNOWN_RANK;
use crate::methods::{Hint, Method};
use crate::model::CHECKED;
use crate::text::Span;
use crate::text::symbol::Symbol;
use crate::{Error, Mode, Model, Result, Scratch, Segmenter};

/// The most cuts that [`best_cuts`] gives.
pub const MAX_CUTS: usize = 1_000;
/// The most characters in all those cuts together.
pub const MAX_CUT_CHARACTERS: usize = 20_000_000;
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
    let graph = lattice(method, segmenter.model(), &symbols, &hints);
    let mut wanted = n;
    loop {
        let paths = graph.best_paths(wanted);
        let mut cuts: Vec<(Vec<Span>, f64)> = Vec::new();
        for (path, score) in &paths {
            let last_nodes =
                path.iter().filter(|node| !method.tags_atoms() || ends_word(node.label as State));
            scratch.ends = last_nodes.map(|node| node.end).collect();
            segmenter.amend(text, &mut scratch);
            let words: Vec<_> =
                words(&scratch.ends).map(|(start, end)| scratch.atoms.span(start, end)).collect();
            // Joining or splitting words can give a cut that is there already.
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
    let graph = lattice(method, segmenter.model(), &atoms.symbols, hints);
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
        label: if label == UNKNOWN_RANK { "unknown" } else { "known" },
        chosen: chosen.binary_search(&(start as usize, end as usize)).is_ok(),
        score,
        loss,
    };
    let mut choices: Vec<_> = graph.losses().into_iter().map(choice).collect();
    choices.sort_by_key(|choice| choice.span);
    Ok(choices)
}

fn words(ends: &[u32]) -> impl Iterator<Item = (usize, usize)> {
    let mut start = 0;
    ends.iter().map(move |&end| (std::mem::replace(&mut start, end as usize), end as usize))
}

fn lattice<'a>(
    method: Method,
    model: &'a Model,
    symbols: &'a [Symbol],
    hints: &'a [Hint],
) -> Lattice<'a> {
    match method {
        Method::Perceptron => perceptron_lattice(model, symbols, hints),
        Method::Hmm => {
            let (characters, mut columns) = (model.characters().expect(CHECKED), Vec::new());
            characters.score(symbols, hints, &mut columns);
            trellis_lattice(characters.hmm().transitions(), allowed(&columns))
        }
        _ => model.word_graph(method, symbols, hints).lattice(),
    }
}

fn perceptron_lattice<'a>(model: &'a Model, symbols: &[Symbol], hints: &[Hint]) -> Lattice<'a> {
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
    Lattice::new(symbols.len() as u32, nodes, |from, to| {
        let [from, to] = [from, to].map(|label| S.min(label as usize));
        match possible(from as State, to as State) {
            true => perceptron.transitions[from][to].into(),
            false => f32::NEG_INFINITY,
        }
    })
}
