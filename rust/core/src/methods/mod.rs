//! The ways to group atoms into words.

pub mod bmes;
pub mod character_hmm;
mod lexicon_scan;
pub mod maximum_matching;
pub mod perceptron;
pub mod word_graph;

use std::str::FromStr;

use crate::{Error, Result};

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
}
