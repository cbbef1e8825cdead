//! The terms of a field with pinyin, and where they stand in a text.

use super::Sounds;
use crate::Span;
use crate::pinyin::loose;
use crate::search::grams::{Gap, GramKind};
use crate::search::terms::{Analyzed, term};

/// Stands between two runs of initials, so that no phrase joins them.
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
    /// Those of an analyzed text.
    pub fn new(text: &Analyzed) -> Self {
        let (sounds, mut terms) = (Sounds::of_grams(text), Self::default());
        for_each_term(text, &sounds, |_, term| terms.sounds.extend([term, " "]));
        let mut is_in_run = false;
        for pair in initial_pairs(text, &sounds) {
            match pair {
                Some([first, last]) => terms.initials.extend([first, last, b' '].map(char::from)),
                None if is_in_run => terms.initials.push_str(BREAK),
                None => {}
            }
            is_in_run = pair.is_some();
        }
        terms
    }
}

/// Visits each term of the sounds. Letters beside a character make a pair with it, as in `t'xu`.
pub(crate) fn for_each_term(text: &Analyzed, sounds: &[Sounds], mut visit: impl FnMut(Span, &str)) {
    let mut pair = String::new();
    let letters = |at: usize| {
        (text.grams[at].kind == GramKind::Letters).then(|| loose(&term(text.form(at).text)))
    };
    for (at, own) in sounds.iter().enumerate() {
        own.iter().for_each(|syllable| visit(text.grams[at].span, syllable.letters()));
        if !follows(text, at) || own.initial().or(sounds[at - 1].initial()).is_none() {
            continue;
        }
        let (span, before, after) = (text.span_of(at - 1..at + 1), letters(at - 1), letters(at));
        for first in sounds[at - 1].iter().map(|it| it.loose()).chain(before.as_deref()) {
            for second in own.iter().map(|it| it.loose()).chain(after.as_deref()) {
                pair.clear();
                pair.extend([first, "'", second]);
                visit(span, &pair);
            }
        }
    }
}

/// Whether the gram `at` is read on from the one before.
fn follows(text: &Analyzed, at: usize) -> bool {
    text.is_joined(at) || matches!(text.grams[at].gap, Gap::None | Gap::Blank)
}

/// The phrase that finds two or more initials in a row: `cq qy yh` for cqyh.
pub(crate) fn initials_phrase(initials: &[u8]) -> Option<String> {
    let pairs = Vec::from_iter(initials.windows(2).map(String::from_utf8_lossy));
    (!pairs.is_empty()).then(|| pairs.join(" "))
}

/// Appends the spans that have such a phrase.
pub(crate) fn find_initials(
    text: &Analyzed,
    sounds: &[Sounds],
    phrase: &str,
    spans: &mut Vec<Span>,
) {
    let wanted = Vec::from_iter(phrase.split(' ').map(|pair| pair.as_bytes().try_into().ok()));
    let pairs = Vec::from_iter(initial_pairs(text, sounds));
    let found = pairs.windows(wanted.len()).enumerate().filter(|(_, run)| *run == wanted);
    spans.extend(found.map(|(at, run)| text.span_of(at..at + run.len() + 1)));
}

/// For each two neighbours, their initials if they have any. A lone letter is its own: tx for T恤.
fn initial_pairs(text: &Analyzed, sounds: &[Sounds]) -> impl Iterator<Item = Option<[u8; 2]>> {
    let initial = |at: usize| match *text.form(at).text {
        [letter @ 0x61..=0x7A] => Some(letter as u8),
        _ => sounds[at].initial(),
    };
    (1..sounds.len()).map(move |at| {
        sounds[at - 1].initial().or(sounds[at].initial()).filter(|_| follows(text, at))?;
        Some([initial(at - 1)?, initial(at)?])
    })
}
