//! A trained model: the tables that the methods read.

use crate::lexicon::Lexicon;
use crate::perceptron::Perceptron;
use crate::storage::Sections;
use crate::{Method, Result};

/// An immutable model, read in place from the bytes of its file.
#[derive(Debug)]
pub struct Model {
    sections: Sections,
    lexicon: Lexicon,
    perceptron: Option<Perceptron>,
}

impl Model {
    /// Checks each section before it can be used.
    pub fn new(sections: Sections) -> Result<Self> {
        Ok(Self {
            lexicon: Lexicon::load(&sections)?,
            perceptron: Perceptron::load(&sections)?,
            sections,
        })
    }

    /// The model's file.
    pub fn sections(&self) -> &Sections {
        &self.sections
    }

    /// The method that the model was trained for.
    pub fn method(&self) -> Method {
        Method::Perceptron
    }

    /// The model's words.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// The perceptron's weights, if one was trained.
    pub fn perceptron(&self) -> Option<&Perceptron> {
        self.perceptron.as_ref()
    }
}
