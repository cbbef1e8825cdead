//! Search as Chinese is typed: the terms of pinyin, and what completes or corrects a query.
//!
//! A field with pinyin has two more parts. Its *sounds* are each character's syllable, and each two
//! neighbours' loose syllables with an apostrophe between them. Its *initials* are the first
//! letters of each two neighbours, with positions, so that a phrase of them finds `cqyh`.

mod completions;
mod corrections;
mod held;
mod latin;
mod terms;

pub use completions::{Completer, Completion, Fit};
pub use corrections::{Correction, Corrector};
pub use latin::{correctable, latin_units};
pub use terms::SoundTerms;
pub(super) use terms::{find_initials, for_each_term, initials_phrase};

use super::terms::Analyzed;
use crate::Span;
use crate::analysis::{Analyzer, Filtered};
use crate::pinyin::{Readings, Syllable};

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

/// The `original` of the units in a span, without markup and with one space for any whitespace.
fn spelling(original: &[u32], text: &Filtered, span: Span) -> Vec<u32> {
    let (mut spelling, mut previous, mut copied) = (Vec::new(), u32::MAX, 0);
    for unit in &text.units()[text.units_in(span)] {
        // One character of the original can give several units.
        let Span { start, end } = text.original(unit.span);
        spelling.extend((unit.span.start > previous).then_some(u32::from(' ')));
        spelling.extend(&original[Span { start: start.max(copied), end }.range()]);
        (previous, copied) = (unit.span.end, end);
    }
    spelling
}
