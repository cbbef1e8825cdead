//! Pinyin: how each character is read in its context, and how typed letters split into syllables.
//!
//! A dictionary gives the readings of characters and of words. Where a character has several, a
//! linear model chooses. Neither depends on a segmenter, so a text reads the same under any model.
//!
//! ```
//! use hancut_core::{pinyin::Readings, text::from_str};
//!
//! let syllables = Readings::bundled().read(&from_str("银行!"));
//! let letters: Vec<_> = syllables.iter().map(|read| read.map(|read| read.letters())).collect();
//! assert_eq!(letters, [Some("yin"), Some("hang"), None]);
//! ```

mod dictionary;
mod features;
mod parses;
mod split;
mod syllable;
mod weights;

use std::sync::LazyLock;

pub use parses::{latin_spans, mixed_parses, parses};
pub use split::{Edge, Typed, lattice, split};
pub use syllable::{SYLLABLES, Syllable, Tones, loose};

use crate::Result;
use crate::storage::Sections;
use crate::text::Span;
use dictionary::{Dictionary, Word};
use features::Context;
use weights::Weights;

/// The dictionary of readings, and the model that chooses among them.
pub struct Readings {
    dictionary: Dictionary,
    weights: Weights,
}

impl Readings {
    /// The readings that come with hancut. They are loaded on the first call.
    pub fn bundled() -> &'static Self {
        static BUNDLED: LazyLock<Readings> = LazyLock::new(|| {
            let sections = Sections::from_bytes(include_bytes!("../../data/readings.hancut"));
            sections.and_then(|file| Readings::load(&file)).expect("the bundled readings are valid")
        });
        &BUNDLED
    }

    /// Reads a file that `recipe/readings` made.
    pub fn load(sections: &Sections) -> Result<Self> {
        Ok(Self { dictionary: Dictionary::load(sections)?, weights: Weights::load(sections)? })
    }

    /// The syllable of each character of `text`, or `None` where it has no reading.
    pub fn read(&self, text: &[u32]) -> Vec<Option<Syllable>> {
        let context = Context::new(&self.dictionary, text);
        let (mut candidates, mut scores) = (Vec::new(), Vec::new());
        let choose = |at| {
            if let sole @ Some(_) = context.sole_reading(at) {
                return sole;
            }
            context.candidates(at, &mut candidates);
            let mut best = 0;
            if candidates.len() > 1 {
                scores.clear();
                scores.resize(candidates.len(), 0);
                context.features(at, &candidates, |index, feature| {
                    scores[index] += self.weights.of(feature);
                });
                best = (0..scores.len()).min_by_key(|&index| -scores[index])?;
            }
            Some(candidates.get(best)?.reading.syllable)
        };
        (0..text.len()).map(choose).collect()
    }

    /// The readings that people commonly give a character, whatever its context.
    pub fn common(&self, code: u32) -> impl Iterator<Item = Syllable> {
        let readings = self.dictionary.readings(self.dictionary.character(code));
        readings.filter(|reading| reading.is_common).map(|reading| reading.syllable)
    }

    /// The words of folded text, each with the negative logarithm of its frequency in general use.
    /// Misspelt text falls apart into lone characters, and so costs more.
    pub fn words(&self, folded: &[u32]) -> Vec<(Span, f32)> {
        let mut words: Vec<_> = self.dictionary.places(folded).iter().map(|at| at.word).collect();
        words.dedup_by_key(|word| word.start);
        let span =
            |word: &Word| Span { start: word.start, end: word.start + u32::from(word.length) };
        words.iter().map(|word| (span(word), self.dictionary.cost(word.node))).collect()
    }

    /// For training: each reading between which the model chooses at `at`, with its features.
    #[doc(hidden)]
    pub fn features(&self, text: &[u32], at: usize) -> Vec<(Syllable, Vec<u32>)> {
        let (context, mut candidates) = (Context::new(&self.dictionary, text), Vec::new());
        if context.sole_reading(at).is_none() {
            context.candidates(at, &mut candidates);
        }
        let mut all: Vec<_> = candidates.iter().map(|c| (c.reading.syllable, Vec::new())).collect();
        context.features(at, &candidates, |index, feature| all[index].1.push(feature));
        all
    }
}
