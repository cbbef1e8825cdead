//! The terms of a field with pinyin, and where they stand in a text.

use std::collections::HashSet;

use super::{Sounds, filter};
use crate::analysis::{Analyzer, Filtered};
use crate::search::Workspace;
use crate::{Result, Span};

/// Stands between two runs of Han characters among the initials, so that no phrase joins them.
const BREAK: &str = "- ";

/// One value of a field with pinyin, ready for a whitespace tokenizer.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct SoundTerms {
    /// Syllables such as `chong`, and loose pairs such as `cong'qin`, each followed by a space.
    pub sounds: String,
    /// Pairs of initials such as `cq`, each followed by a space.
    pub initials: String,
}

impl SoundTerms {
    /// Reads `text`, unless it is past the analyzer's length limit.
    pub fn new(analyzer: &Analyzer, text: &[u32], workspace: &mut Workspace) -> Result<Self> {
        filter(analyzer, text, &mut workspace.filtered)?;
        let (sounds, mut terms) = (Sounds::of(&workspace.filtered), Self::default());
        for_each_term(&sounds, |term, _, _| terms.sounds.extend([term, " "]));
        for pair in sounds.windows(2) {
            match (pair[0].initial(), pair[1].initial()) {
                (Some(first), Some(last)) => {
                    terms.initials.extend([first, last, b' '].map(char::from))
                }
                (Some(_), None) => terms.initials.push_str(BREAK),
                (None, _) => {}
            }
        }
        Ok(terms)
    }
}

/// Visits each term of the sounds, with its first and its last unit.
fn for_each_term(sounds: &[Sounds], mut visit: impl FnMut(&str, usize, usize)) {
    let mut pair = String::new();
    for (at, own) in sounds.iter().enumerate() {
        for syllable in own.iter() {
            visit(syllable.letters(), at, at);
            for next in sounds.get(at + 1).into_iter().flat_map(|next| next.iter()) {
                pair.clear();
                pair.extend([syllable.loose(), "'", next.loose()]);
                visit(&pair, at, at + 1);
            }
        }
    }
}

/// The sounds and initials of one query, ready to be looked for in its hits.
#[derive(Default)]
pub struct SoundMatcher {
    /// Terms as in [`SoundTerms::sounds`].
    pub sounds: HashSet<String>,
    /// Whole runs of initials, such as `cqyh`.
    pub initials: Vec<String>,
}

impl SoundMatcher {
    /// Appends the spans of the original text that match.
    pub(crate) fn mark(&self, filtered: &Filtered, spans: &mut Vec<Span>) {
        if self.sounds.is_empty() && self.initials.is_empty() {
            return;
        }
        let (units, sounds) = (filtered.units(), Sounds::of(filtered));
        let mut mark = |first: usize, last: usize| {
            spans.extend(units[first..=last].iter().map(|unit| filtered.original(unit.span)));
        };
        for_each_term(&sounds, |term, first, last| {
            if self.sounds.contains(term) {
                mark(first, last);
            }
        });
        let initials: Vec<u8> = sounds.iter().map(|own| own.initial().unwrap_or(b' ')).collect();
        for wanted in self.initials.iter().filter(|wanted| !wanted.is_empty()) {
            let runs = initials.windows(wanted.len()).enumerate();
            let found = runs.filter(|(_, run)| *run == wanted.as_bytes());
            found.for_each(|(at, run)| mark(at, at + run.len() - 1));
        }
    }
}
