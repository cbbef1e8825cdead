//! The ways to read typed letters as a whole: syllables, initials, and a Latin word among them.

use super::split::{Edge, Typed, lattice};
use super::syllable::{MAX_LETTERS, find};
use crate::text::{Span, to_char, to_string};

/// The most letters in a Latin word among pinyin, and in a run that has initials.
const MAX_LENGTH: usize = 20;
/// The most ways to split letters into syllables.
const MAX_SPLITS: usize = 8;

/// Every likely reading of some lower-case `letters`, but that of one Latin word. Those of full
/// syllables come first, the likeliest at the head.
///
/// ```
/// use hancut_core::{pinyin::parses, text::from_str};
///
/// let lengths = |letters| -> Vec<Vec<usize>> {
///     let all = parses(&from_str(letters), false, |word| word.len() == 2);
///     all.iter().map(|parse| parse.iter().map(|edge| edge.span.len()).collect()).collect()
/// };
/// assert_eq!(lengths("xian")[..2], [vec![4], vec![2, 2]]);
/// assert_eq!(lengths("qqyouxiang")[0], [2, 3, 5]);
/// ```
pub fn parses(letters: &[u32], is_open: bool, is_word: impl Fn(Span) -> bool) -> Vec<Vec<Edge>> {
    let edges = lattice(letters, is_open);
    // An unfinished syllable is only a last resort: xian is not xia and the n of 年.
    let is_likely = |edge: &&Edge| match edge.typed {
        Typed::Syllable(_) => true,
        typed => edge.is_best && typed != Typed::Stray,
    };
    let mut paths = vec![(0, Vec::new())];
    for edge in edges.iter().filter(is_likely) {
        paths.retain(|(end, _)| *end >= edge.span.start);
        paths.sort_by_key(|(_, path): &(u32, Vec<Edge>)| {
            path.iter().filter(|it| !it.is_best).count()
        });
        let leading_here = paths.iter().filter(|(end, _)| *end == edge.span.start).take(MAX_SPLITS);
        let longer = leading_here.map(|(_, path)| (edge.span.end, [&path[..], &[*edge]].concat()));
        paths.extend(Vec::from_iter(longer));
    }
    let whole = paths.into_iter().filter(|(end, _)| *end as usize == letters.len());
    let mut splits: Vec<_> = whole.map(|(_, path)| path).collect();
    splits.sort_by_key(|path| path.iter().filter(|edge| !edge.is_best).count());
    splits.truncate(MAX_SPLITS);
    splits.extend(mixed_parses(letters, is_open, is_word));
    splits
}

/// The readings that have a Latin word for which `is_word` holds (`txu`), initials (`wangxm`,
/// `zhchsh`), or both (`oaxt`). Those without initials come first, and then the shorter word.
pub fn mixed_parses(
    letters: &[u32],
    is_open: bool,
    is_word: impl Fn(Span) -> bool,
) -> Vec<Vec<Edge>> {
    let has_initial = |parse: &Vec<Edge>| parse.iter().any(|edge| edge.typed == Typed::Initial);
    let mut parses = spelt(letters, Span::new(0, letters.len()), is_open);
    parses.retain(has_initial);
    for word in latin_spans(letters).into_iter().filter(|&word| is_word(word)) {
        let latin = [Edge { span: word, typed: Typed::Latin, is_best: true }];
        for before in spelt(letters, Span { start: 0, end: word.start }, false) {
            for after in spelt(letters, Span::new(word.end as usize, letters.len()), is_open) {
                let parse = [&before[..], &latin, &after].concat();
                // One letter among initials is one more of them.
                parses.extend(Some(parse).filter(|parse| word.len() > 1 || !has_initial(parse)));
            }
        }
    }
    parses.sort_by_key(has_initial);
    parses
}

/// Where a Latin word may stand in some letters, the shortest first: at either end, or between
/// full syllables if the letters are not all such.
pub fn latin_spans(letters: &[u32]) -> Vec<Span> {
    let count = letters.len();
    let is_syllable = |start: usize, end: usize| find(&to_string(&letters[start..end])).is_some();
    let (mut head_is_full, mut tail_is_full) = (vec![true; count + 1], vec![true; count + 1]);
    for length in 1..=count {
        let (mut sizes, start) = (1..=length.min(MAX_LETTERS), count - length);
        head_is_full[length] = sizes
            .clone()
            .any(|size| head_is_full[length - size] && is_syllable(length - size, length));
        tail_is_full[start] =
            sizes.any(|size| tail_is_full[start + size] && is_syllable(start, start + size));
    }
    let lengths = 1..count.min(MAX_LENGTH + 1);
    let spans = lengths.flat_map(|length| (0..=count - length).map(move |at| (at, at + length)));
    let may_be = |&(start, end): &(usize, usize)| {
        let is_between = head_is_full[start] && tail_is_full[end] && !head_is_full[count];
        start == 0 || end == count || is_between
    };
    spans.filter(may_be).map(|(start, end)| Span::new(start, end)).collect()
}

/// A stretch as its likeliest syllables with initials for the other letters, and as initials alone.
fn spelt(letters: &[u32], stretch: Span, is_open: bool) -> Vec<Vec<Edge>> {
    let own = &letters[stretch.range()];
    let initial = |span| Edge { span, typed: Typed::Initial, is_best: true };
    let mut likeliest: Vec<Edge> = Vec::new();
    for edge in lattice(own, is_open).into_iter().filter(|edge| edge.is_best) {
        let pair = likeliest.last().map(|last| {
            (last.typed, to_string(&own[last.span.start as usize..edge.span.end as usize]))
        });
        match (edge.typed, pair) {
            (Typed::Stray | Typed::Unfinished, Some((Typed::Initial, pair)))
                if ["zh", "ch", "sh"].contains(&&*pair) =>
            {
                let last = likeliest.len() - 1;
                likeliest[last].span.end = edge.span.end;
            }
            (Typed::Stray, _) => likeliest.push(initial(edge.span)),
            _ => likeliest.push(edge),
        }
    }
    let mut parses =
        vec![likeliest, (0..own.len()).map(|at| initial(Span::new(at, at + 1))).collect()];
    parses.dedup();
    parses.retain(|parse| {
        let mut initials = parse.iter().filter(|edge| edge.typed == Typed::Initial);
        let starts_syllable = |code| matches!(to_char(code), 'a'..='h' | 'j'..='t' | 'w'..='z');
        initials
            .all(|edge| parse.len() <= MAX_LENGTH && starts_syllable(own[edge.span.start as usize]))
    });
    parses.iter_mut().flatten().for_each(|edge| edge.span = edge.span.shifted(stretch.start));
    parses
}
