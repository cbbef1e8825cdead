//! Splits a run of letters into syllables, in time that is linear in its length.

use super::syllable::{MAX_LETTERS, find};
use crate::text::Span;

/// The syllables that start at `start`, shortest first.
fn syllables_at(letters: &[u32], start: usize) -> impl Iterator<Item = (Span, &'static str)> {
    let mut bytes = [0; MAX_LETTERS];
    (0..MAX_LETTERS).zip(&letters[start..]).filter_map(move |(at, &letter)| {
        bytes[at] = u8::try_from(letter).unwrap_or(0).to_ascii_lowercase();
        Some((Span::new(start, start + at + 1), find(&bytes[..=at])?))
    })
}

/// The likeliest way to read all of `letters` as syllables, or `None` if there is none.
///
/// It has the fewest syllables, and follows the rule that one which starts with a vowel would have
/// an apostrophe before it: `xian` is one syllable, and `fangan` is `fan gan`.
///
/// ```
/// use hancut_core::{pinyin::split, text::from_str};
///
/// let syllables = split(&from_str("fangan")).unwrap();
/// assert_eq!(syllables.iter().map(|(_, letters)| *letters).collect::<Vec<_>>(), ["fan", "gan"]);
/// ```
pub fn split(letters: &[u32]) -> Option<Vec<(Span, &'static str)>> {
    // For each offset: the cost of the rest, and the syllable that it starts with.
    let mut best = vec![None; letters.len() + 1];
    best[letters.len()] = Some((0, Span::new(0, 0), ""));
    for start in (0..letters.len()).rev() {
        let ways = syllables_at(letters, start).filter_map(|(span, syllable)| {
            let (rest, ..) = best[span.end as usize]?;
            Some((rest + 2 + usize::from(syllable.starts_with(['a', 'e', 'o'])), span, syllable))
        });
        best[start] = ways.min_by_key(|&(cost, ..)| cost);
    }
    let (mut syllables, mut at) = (Vec::new(), 0);
    while at < letters.len() {
        let (_, span, syllable) = best[at]?;
        syllables.push((span, syllable));
        at = span.end as usize;
    }
    Some(syllables)
}
