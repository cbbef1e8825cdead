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
pub use terms::{SoundMatcher, SoundTerms};

use crate::Result;
use crate::analysis::{Analyzer, Filtered};
use crate::pinyin::{Readings, Syllable};

/// The most readings that a character is found by.
const MAX_READINGS: usize = 3;

/// The ways in which people read one unit, the right one first. Any but a Han character has none.
#[derive(Clone, Copy, Default)]
struct Sounds([Option<Syllable>; MAX_READINGS]);

impl Sounds {
    /// Those of each unit.
    fn of(filtered: &Filtered) -> Vec<Self> {
        let (readings, text) = (Readings::bundled(), filtered.text());
        let in_context = readings.read(text);
        let starts = filtered.units().iter().map(|unit| unit.span.start as usize);
        let sounds = starts.map(|at| {
            let mut sounds = Self::default();
            for syllable in in_context[at].into_iter().chain(readings.common(text[at])) {
                let is_its = |slot: &&mut Option<Syllable>| {
                    slot.is_none_or(|other| other.letters() == syllable.letters())
                };
                sounds.0.iter_mut().find(is_its).map(|slot| slot.get_or_insert(syllable));
            }
            sounds
        });
        sounds.collect()
    }

    fn iter(self) -> impl Iterator<Item = Syllable> {
        self.0.into_iter().flatten()
    }

    fn initial(self) -> Option<u8> {
        self.0[0].map(|syllable| syllable.letters().as_bytes()[0])
    }
}

fn filter(analyzer: &Analyzer, text: &[u32], filtered: &mut Filtered) -> Result<()> {
    analyzer.check(text)?;
    analyzer.filter_chars(text, filtered);
    Ok(())
}
