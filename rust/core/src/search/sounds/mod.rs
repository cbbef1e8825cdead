//! Search as Chinese is typed: the terms of pinyin, and what completes or corrects a query.
//!
//! A field with pinyin has two more parts. Its *sounds* are each character's syllable, and each two
//! neighbours' loose syllables with an apostrophe between them. Its *initials* are the first
//! letters of each two neighbours, with positions, so that a phrase of them finds `cqyh`.

mod alignments;
mod completions;
mod latin;
mod terms;

pub use alignments::{Alignment, Difference, Step, alignments};
pub use completions::{Completion, completions};
pub use latin::{is_similar, latin_units};
pub use terms::SoundTerms;
pub(super) use terms::{find_initials, for_each_term, initials_phrase};

use super::terms::Analyzed;
use crate::analysis::{Analyzer, Filtered};
use crate::pinyin::{Readings, Syllable};
use crate::{Result, Span};

/// The most readings that a character is found by.
const MAX_READINGS: usize = 3;

/// The ways in which people read one unit, the right one first. Any but a Han character has none.
#[derive(Clone, Copy, Default)]
pub struct Sounds([Option<Syllable>; MAX_READINGS]);

impl Sounds {
    /// Those of each unit.
    pub fn of_units(analyzer: &Analyzer, text: &Filtered) -> Vec<Self> {
        Self::of(analyzer, text, text.units().iter().map(|unit| unit.span))
    }

    pub(super) fn of_grams(text: &Analyzed) -> Vec<Self> {
        Self::of(text.analyzer, text.filtered, text.grams.iter().map(|gram| gram.span))
    }

    fn of(analyzer: &Analyzer, text: &Filtered, spans: impl Iterator<Item = Span>) -> Vec<Self> {
        let (readings, in_context) = (Readings::bundled(), analyzer.syllables(text));
        let sounds = spans.map(|span| span.start as usize).map(|at| {
            let (mut sounds, written, folded) =
                (Self::default(), text.unfolded(at), text.text()[at]);
            let as_folded =
                (written != folded).then(|| readings.common(folded)).into_iter().flatten();
            for syllable in
                in_context[at].into_iter().chain(readings.common(written)).chain(as_folded)
            {
                let is_its = |slot: &&mut Option<Syllable>| {
                    slot.is_none_or(|other| other.letters() == syllable.letters())
                };
                sounds.0.iter_mut().find(is_its).map(|slot| slot.get_or_insert(syllable));
            }
            sounds
        });
        sounds.collect()
    }

    /// The readings.
    pub fn iter(self) -> impl Iterator<Item = Syllable> {
        self.0.into_iter().flatten()
    }

    /// The first letter of the right one.
    pub fn initial(self) -> Option<u8> {
        self.0[0].map(|syllable| syllable.letters().as_bytes()[0])
    }
}

fn filter(analyzer: &Analyzer, text: &[u32], filtered: &mut Filtered) -> Result<()> {
    analyzer.check(text)?;
    analyzer.filter_chars(text, filtered);
    Ok(())
}
