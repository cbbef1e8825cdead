//! The ways to group atoms into words.

use std::str::FromStr;

use crate::symbol::Symbol;
use crate::{Error, Model, Result, perceptron};

/// A way to group atoms into words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Viterbi on the scores of a structured perceptron.
    Perceptron,
}

const NAMES: [(&str, Method); 1] = [("perceptron", Method::Perceptron)];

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
}

impl Method {
    /// The name that users know.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].0
    }

    /// Refuses a model that lacks this method's tables.
    pub fn check(self, model: &Model) -> Result<()> {
        let missing = || Error::Model("the model has no perceptron".to_owned());
        model.perceptron().map(drop).ok_or_else(missing)
    }

    /// Appends the index after each word's last atom to `ends`. `hints` are sorted by start.
    pub fn cut(
        self,
        model: &Model,
        symbols: &[Symbol],
        hints: &[Hint],
        scratch: &mut Scratch,
        ends: &mut Vec<u32>,
    ) {
        if let Some(weights) = model.perceptron() {
            weights.cut(model.lexicon(), symbols, hints, &mut scratch.perceptron, ends);
        }
    }
}
