//! Splits a run of letters into syllables, in time that is linear in its length.

use super::syllable::{MAX_LETTERS, SYLLABLES, find, find_confused};
use crate::text::Span;

const SYLLABLE: u32 = 2;
/// For a spelling that is no syllable, but is confused with one.
const CONFUSED: u32 = 6;
/// For a letter that is no part of a syllable.
const STRAY: u32 = 7;
/// A way that costs this much more than the best is still kept, as `xi an` is beside `xian`.
const TOLERANCE: u32 = 3;

/// What some typed letters stand for.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Typed {
    /// This syllable.
    Syllable(&'static str),
    /// This syllable, with zh and z or -ng and -n confused: `tin` for `ting`.
    Confused(&'static str),
    /// The start of a syllable, at the end of the letters.
    Unfinished,
    /// One letter that is not pinyin.
    Stray,
    /// The first letter of a syllable, or its zh, ch or sh. Only a whole parse has it.
    Initial,
    /// A word that is written in letters. Only a whole parse has it.
    Latin,
}

/// An edge of a [`lattice`].
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Edge {
    /// Its letters.
    pub span: Span,
    /// What they stand for.
    pub typed: Typed,
    /// Whether it is on the likeliest path.
    pub is_best: bool,
}

/// The likely ways to read `letters` as syllables, in the order of their starts.
///
/// The likeliest has the fewest syllables, and follows the rule that one which starts with a vowel
/// would have an apostrophe before it: `xian` is one syllable, and `fangan` is `fan gan`.
/// If the letters are `open`, the last syllable may be unfinished.
pub fn lattice(letters: &[u32], open: bool) -> Vec<Edge> {
    let mut edges = Vec::new();
    (0..letters.len()).for_each(|start| push_edges(letters, start, open, &mut edges));
    // The least cost of the letters before each offset, and of those after it.
    let (mut before, mut after) =
        (vec![u32::MAX; letters.len() + 1], vec![u32::MAX; letters.len() + 1]);
    (before[0], after[letters.len()]) = (0, 0);
    for &(span, _, cost) in &edges {
        let Span { start, end } = span;
        before[end as usize] = before[end as usize].min(before[start as usize] + cost);
    }
    for &(span, _, cost) in edges.iter().rev() {
        let Span { start, end } = span;
        after[start as usize] = after[start as usize].min(after[end as usize] + cost);
    }
    let mut reached = 0;
    let likely = edges.into_iter().filter_map(|(span, typed, cost)| {
        let extra = before[span.start as usize] + cost + after[span.end as usize] - after[0];
        let is_best = extra == 0 && span.start == reached;
        reached = if is_best { span.end } else { reached };
        let is_kept = is_best || extra <= TOLERANCE && typed != Typed::Stray;
        is_kept.then_some(Edge { span, typed, is_best })
    });
    likely.collect()
}

/// The likeliest way to read all of `letters` as syllables, or `None` if they are not pinyin.
///
/// ```
/// use hancut_core::{pinyin::split, text::from_str};
///
/// let syllables = split(&from_str("fangan")).unwrap();
/// assert_eq!(syllables.iter().map(|(_, letters)| *letters).collect::<Vec<_>>(), ["fan", "gan"]);
/// ```
pub fn split(letters: &[u32]) -> Option<Vec<(Span, &'static str)>> {
    let best = lattice(letters, false).into_iter().filter(|edge| edge.is_best);
    best.map(|edge| match edge.typed {
        Typed::Syllable(syllable) => Some((edge.span, syllable)),
        _ => None,
    })
    .collect()
}

/// Appends the edges that leave `start`, each with its cost.
fn push_edges(letters: &[u32], start: usize, open: bool, edges: &mut Vec<(Span, Typed, u32)>) {
    let mut typed = String::new();
    for (end, &letter) in (start + 1..).zip(letters[start..].iter().take(MAX_LETTERS)) {
        match char::from_u32(letter) {
            Some('ü' | 'Ü') => typed.push('v'),
            Some(letter) if letter.is_ascii_alphabetic() => typed.push(letter.to_ascii_lowercase()),
            _ => break,
        }
        let lacks_apostrophe = start > 0 && typed.starts_with(['a', 'e', 'o']);
        // The syllables of two letters are the common ones, as in 西安 and 女儿.
        let may_go_on = open && end == letters.len();
        let may_be_common = typed.len() == 2 || may_go_on && typed.len() == 1;
        let cost = SYLLABLE + u32::from(lacks_apostrophe) * if may_be_common { 1 } else { 2 };
        let is_start = || SYLLABLES.iter().any(|syllable| syllable.starts_with(&typed));
        let span = Span::new(start, end);
        if let Some(syllable) = find(&typed) {
            edges.push((span, Typed::Syllable(syllable), cost));
        } else if may_go_on && is_start() {
            edges.push((span, Typed::Unfinished, cost));
        } else if let Some(syllable) = find_confused(&typed) {
            edges.push((span, Typed::Confused(syllable), CONFUSED));
        }
    }
    edges.push((Span::new(start, start + 1), Typed::Stray, STRAY));
}
