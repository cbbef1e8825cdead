//! Terms that join neighbouring units, so that ranking sees what is adjacent without positions.
//!
//! Chinese is joined where two words meet: 长江/大桥 gives 江大. Letters and digits are joined
//! wherever people write them both together and apart: `Type-C` gives `typec`.

use crate::analysis::{Filtered, Tokens, Unit, UnitKind};
use crate::text::{Span, to_char};

/// The most pieces in one term, unless it is a whole identifier.
const MAX_PIECES: usize = 4;
/// Shorter numbers side by side are a date or a list, not the groups of one long number.
const MIN_DIGIT_GROUP: usize = 3;
/// The most letters in a unit of measure, as in `5000mAh`.
const MAX_MEASURE: usize = 4;
/// The most characters in a Chinese number.
const MAX_NUMERALS: usize = 16;

/// Visits the span of each two units where one word ends and the next begins, unless both are
/// letters or digits. Stop words and punctuation part words, since they are not among `words`.
pub(super) fn for_each_pair(filtered: &Filtered, words: &Tokens, mut visit: impl FnMut([Span; 2])) {
    let units = filtered.units();
    let mut reach = 0;
    for word in words.iter() {
        let (position, start) = (word.position as usize, word.span.start);
        // Positions count units, unless an over-long address has split one.
        let at = match units.get(position) {
            Some(unit) if unit.span.start == start => position,
            _ => units.partition_point(|unit| unit.span.end <= start),
        };
        if let Some(&[last, first]) = units.get(at.wrapping_sub(1)..=at)
            && last.span.end == reach
            && last.kind != UnitKind::Mark
            && first.kind != UnitKind::Mark
            && !(is_alphanumeric(&last) && is_alphanumeric(&first))
        {
            // A number is joined whole, or 第二十二条 would have the very terms of 第二条.
            let counts = |unit: &&Unit| is_numeral(filtered.text()[unit.span.start as usize]);
            let number = units[..at].iter().rev().take(MAX_NUMERALS).take_while(counts).last();
            let start = number.map_or(last.span.start, |unit| unit.span.start);
            visit([Span { start, ..last.span }, first.span]);
        }
        reach = reach.max(word.span.end);
    }
}

/// What stands between two pieces.
#[derive(Clone, Copy, Eq, PartialEq)]
enum Link {
    /// Nothing, or one mark such as a hyphen.
    Tight,
    /// A space, before a capital or a digit as in `Pro Max`.
    Name,
    /// Any other space.
    Prose,
}

/// Visits the pieces of each term that is made of letters and digits.
///
/// A piece is a unit, or a part of one such as the `Order` of `getOrderStatus`. That needs the
/// `original` text, which a query does not give: how it is capitalized should change nothing.
pub(super) fn for_each_joined(
    filtered: &Filtered,
    original: Option<&[u32]>,
    mut visit: impl FnMut(&[Span]),
) {
    let (text, units) = (filtered.text(), filtered.units());
    let mut run = Run::default();
    let mut previous = None;
    for (at, unit) in units.iter().enumerate().filter(|(_, unit)| is_alphanumeric(unit)) {
        let typed = original.map(|original| &original[filtered.original(unit.span).range()]);
        let is_prose = typed.is_some_and(|typed| typed.first().is_some_and(|&c| is_lower(c)));
        let link =
            previous.replace(at).and_then(|before| link(text, &units[before..=at], is_prose));
        if link.is_none() {
            run.finish(&mut visit);
        }
        if let (Some(&number), Some(Link::Tight), true) = (run.pieces.last(), link, typed.is_some())
            && units[at - 1].kind == UnitKind::Digits
            && unit.span.len() <= MAX_MEASURE
        {
            // People cut a unit of measure short: 256g for 256GB.
            let Span { start, end } = unit.span;
            (start + 1..end).for_each(|end| visit(&[number, Span { start, end }]));
        }
        let mut piece = unit.span;
        let mut link = link.unwrap_or(Link::Prose);
        for hump in humps(typed.filter(|typed| typed.len() == piece.len()).unwrap_or(&[])) {
            let head = Span { end: unit.span.start + hump as u32, ..piece };
            visit(&[head]);
            run.push(link, head, &mut visit);
            (piece.start, link) = (head.end, Link::Tight);
        }
        if piece != unit.span {
            visit(&[piece]);
        }
        run.push(link, piece, &mut visit);
        if let Some(sign) = units.get(at + 1)
            && (unit.kind, sign.span.start) == (UnitKind::Letters, unit.span.end)
            && matches!(to_char(text[sign.span.start as usize]), '+' | '#' | '*')
        {
            visit(&[piece, sign.span]);
        }
    }
    run.finish(&mut visit);
}

/// Pieces that are linked to one another.
#[derive(Default)]
struct Run {
    pieces: Vec<Span>,
    /// The first piece since a space in prose, and the first since any space.
    name: usize,
    identifier: usize,
}

impl Run {
    fn push(&mut self, link: Link, piece: Span, visit: &mut impl FnMut(&[Span])) {
        let last = self.pieces.len();
        if link != Link::Tight {
            self.end_identifier(visit);
        }
        if link == Link::Prose {
            self.name = last;
        }
        self.pieces.push(piece);
        let earliest = self.name.min(last.saturating_sub(1));
        for first in earliest.max((last + 1).saturating_sub(MAX_PIECES))..last {
            visit(&self.pieces[first..]);
        }
    }

    fn end_identifier(&mut self, visit: &mut impl FnMut(&[Span])) {
        if self.pieces.len() - self.identifier > MAX_PIECES {
            visit(&self.pieces[self.identifier..]);
        }
        self.identifier = self.pieces.len();
    }

    fn finish(&mut self, visit: &mut impl FnMut(&[Span])) {
        self.end_identifier(visit);
        self.pieces.clear();
        (self.name, self.identifier) = (0, 0);
    }
}

/// How the first and the last of `units` are linked, if they could be written as one word.
fn link(text: &[u32], units: &[Unit], is_prose: bool) -> Option<Link> {
    let (first, last) = (units.first()?, units.last()?);
    let between = &text[first.span.end as usize..last.span.start as usize];
    let are_numbers = first.kind == UnitKind::Digits && last.kind == UnitKind::Digits;
    if are_numbers && first.span.len().min(last.span.len()) < MIN_DIGIT_GROUP {
        return None;
    }
    match (between.len(), between.first().map(|&c| to_char(c))) {
        (0, _) | (1, Some('-' | '\u{2010}' | '_')) => Some(Link::Tight),
        (1, Some('.' | '\'' | '’')) if !are_numbers => Some(Link::Tight),
        _ if between.iter().any(|&c| to_char(c) != ' ') => None,
        _ => Some(if is_prose { Link::Prose } else { Link::Name }),
    }
}

/// Where a new word starts in `getOrderStatus` or `XMLParser`, but not in `iPhone` or `URLs`.
fn humps(typed: &[u32]) -> impl Iterator<Item = usize> {
    let lower = |at: usize| typed.get(at).is_some_and(|&c| is_lower(c));
    (2..typed.len().saturating_sub(1)).filter(move |&at| {
        to_char(typed[at]).is_uppercase() && (lower(at - 1) || lower(at + 1) && lower(at + 2))
    })
}

fn is_numeral(code: u32) -> bool {
    matches!(
        to_char(code),
        '第' | '〇'
            | '零'
            | '一'
            | '二'
            | '两'
            | '三'
            | '四'
            | '五'
            | '六'
            | '七'
            | '八'
            | '九'
            | '十'
            | '百'
            | '千'
            | '万'
    )
}

fn is_lower(code: u32) -> bool {
    to_char(code).is_lowercase()
}

fn is_alphanumeric(unit: &Unit) -> bool {
    matches!(unit.kind, UnitKind::Letters | UnitKind::Digits)
}
