//! Trains hancut's models and scores them.
//!
//! A [`corpus`] is read once. Its words are counted in a `tally`, from which [`model`] makes the
//! tables of the classical methods; the [`perceptron`] learns from the same pass's [`examples`].

pub mod corpus;
pub mod discover;
pub mod evaluate;
pub mod examples;
pub mod learning;
pub mod model;
pub mod perceptron;
pub mod tagger;
mod tally;
pub mod word_list;

/// How far long work has come.
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    /// This many bytes of text have been read.
    Reading(u64),
    /// This share of what follows the reading is done.
    Working(f64),
}

/// Hears of the work several times a second, and stops it by returning an error.
pub type Progress<'a> = &'a mut dyn FnMut(Stage) -> hancut_core::Result<()>;
