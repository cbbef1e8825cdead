//! The ways to group atoms into words.

pub mod alternatives;
pub mod bigrams;
pub mod characters;
mod finder;
pub mod graph;
mod links;
mod matching;
mod singles;
mod word_graph;
mod word_path;

use std::str::FromStr;

use crate::processor::with_vectors;
use crate::symbol::Symbol;
use crate::{Error, Model, Result, perceptron};
use word_graph::WordGraph;

pub use word_graph::WordTables;

/// A way to group atoms into words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Viterbi on the scores of a structured perceptron.
    Perceptron,
    /// Viterbi on a hidden Markov model of characters.
    Hmm,
    /// Forward maximum matching.
    Fmm,
    /// Backward maximum matching.
    Bmm,
    /// Whichever of those two gives fewer words.
    Bimm,
    /// The path through the word graph whose words are the most frequent.
    Graph,
    /// The word graph with word bigrams, and a character HMM for unknown words.
    Hybrid,
}

const NAMES: [(&str, Method); 7] = [
    ("perceptron", Method::Perceptron),
    ("hmm", Method::Hmm),
    ("fmm", Method::Fmm),
    ("bmm", Method::Bmm),
    ("bimm", Method::Bimm),
    ("graph", Method::Graph),
    ("hybrid", Method::Hybrid),
];

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Error::choose("method", name, &NAMES)
    }
}

/// A place where one of the user's hints occurs. It covers two or more atoms, none standing alone.
#[derive(Clone, Copy, Debug)]
pub struct Hint {
    /// Its first atom.
    pub start: u32,
    /// The atom after its last.
    pub end: u32,
    /// The frequency that the user gave, or 0.
    pub frequency: u32,
}

/// Memory that the methods reuse.
#[derive(Default)]
pub struct Scratch {
    perceptron: perceptron::Scratch,
    characters: characters::Scratch,
    matches: matching::Matches,
    word_path: word_path::Scratch,
}

impl Method {
    /// Every method.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.into_iter().map(|(_, method)| method)
    }

    /// The name that users know.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].0
    }

    /// Whether the method tags atoms with B, M, E and S, rather than choosing among words.
    pub fn tags_atoms(self) -> bool {
        matches!(self, Self::Perceptron | Self::Hmm)
    }

    /// Refuses a model that lacks this method's tables.
    pub fn check(self, model: &Model) -> Result<()> {
        let serves = |method: &Self| match method {
            Self::Perceptron => model.perceptron().is_some(),
            Self::Hmm => model.characters().is_ok(),
            Self::Graph | Self::Hybrid => model.word_tables().is_some(),
            // Their N best cuts come from the word graph.
            _ => model.lexicon().total() > 0 && model.word_tables().is_some(),
        };
        if serves(&self) {
            return Ok(());
        }
        let served: Vec<_> = Self::all().filter(serves).map(Self::name).collect();
        let (name, served) = (self.name(), served.join(", "));
        Err(Error::Model(format!("the model has no tables for {name}; it serves {served}")))
    }

    /// Appends the index after each word's last atom to `ends`. `hints` are sorted by start, and
    /// the model has passed [`check`](Self::check).
    #[inline]
    pub fn cut(
        self,
        model: &Model,
        symbols: &[Symbol],
        hints: &[Hint],
        scratch: &mut Scratch,
        ends: &mut Vec<u32>,
    ) {
        let (lexicon, length) = (model.lexicon(), symbols.len() as u32);
        match self {
            Self::Perceptron => {
                let (weights, scratch) =
                    (model.perceptron().expect(CHECKED), &mut scratch.perceptron);
                with_vectors(
                    #[inline(always)]
                    || weights.cut(lexicon, symbols, hints, scratch, ends),
                );
            }
            Self::Hmm => model.characters().expect(CHECKED).cut(
                symbols,
                hints,
                &mut scratch.characters,
                ends,
            ),
            Self::Fmm => scratch.matches.find(lexicon, symbols, hints).forward(0, length, ends),
            Self::Bmm => scratch.matches.find(lexicon, symbols, hints).backward(0, length, ends),
            Self::Bimm => {
                scratch.matches.find(lexicon, symbols, hints).bidirectional(symbols, ends)
            }
            Self::Graph | Self::Hybrid => {
                let graph = self.word_graph(model, symbols, hints);
                word_path::cut(&graph, &mut scratch.word_path, ends);
            }
        }
    }

    fn word_graph<'a>(
        self,
        model: &'a Model,
        symbols: &'a [Symbol],
        hints: &'a [Hint],
    ) -> WordGraph<'a> {
        WordGraph::new(
            model.lexicon(),
            model.word_tables().expect(CHECKED),
            self == Self::Hybrid,
            symbols,
            hints,
        )
    }
}

const CHECKED: &str = "a segmenter checks that its model serves its method";
