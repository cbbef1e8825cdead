//! Word lists from outside the corpus.

use hancut_core::internal::symbol::Symbol;

use crate::examples::Speller;

/// A word of a list.
pub(crate) struct Listed {
    pub symbols: Vec<Symbol>,
    pub frequency: u32,
    pub tag: Option<String>,
}

/// Words with frequencies, and tags if known. The perceptron learns how far to trust each list.
#[derive(Default)]
pub struct WordList {
    pub(crate) words: Vec<Listed>,
    speller: Speller,
}

impl WordList {
    /// The symbols of each word.
    pub fn spellings(&self) -> impl Iterator<Item = &[Symbol]> {
        self.words.iter().map(|word| &word.symbols[..])
    }

    /// Each word with its frequency, scaled so that the list does not outweigh a corpus of
    /// `counted` words. Without a corpus, the frequencies stay.
    pub(crate) fn scaled_to(&self, counted: u64) -> impl Iterator<Item = (&Listed, u32)> {
        let total: u128 = self.words.iter().map(|word| u128::from(word.frequency)).sum();
        let weight = if counted == 0 { total } else { total.min(counted.into()) };
        self.words
            .iter()
            .map(move |word| (word, (u128::from(word.frequency) * weight / total) as u32))
    }

    /// Adds a word. Any frequency counts as at least 1.
    pub fn push(&mut self, word: &str, frequency: u32, tag: Option<&str>) {
        let symbols = self.speller.symbols(word).to_vec();
        self.words.push(Listed {
            symbols,
            frequency: frequency.max(1),
            tag: tag.map(str::to_owned),
        });
    }
}
