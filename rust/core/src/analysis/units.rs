//! Units: the pieces that positions count and phrases match. They depend on no model.

use std::hint::select_unpredictable;

use crate::text::atoms::grapheme_end;
use crate::text::kind::{Kind, is_common_han, may_cluster};
use crate::text::{MAX_TOKEN_LENGTH, Span};

/// What a unit consists of.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum UnitKind {
    /// One Han character, kana or Hangul syllable.
    Han,
    /// A run of letters.
    Letters,
    /// A run of digits.
    Digits,
    /// One emoji.
    Emoji,
    /// Any other visible character.
    Mark,
}

/// One or more whole grapheme clusters. White space and control characters are in no unit.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Unit {
    /// Where it is in the filtered text.
    pub span: Span,
    /// What it consists of.
    pub kind: UnitKind,
}

/// Replaces `units` with those of `text`.
pub(super) fn find_units(text: &[u32], units: &mut Vec<Unit>) {
    units.clear();
    let mut at = 0;
    while at < text.len() {
        // Of a run of lone characters, only the last can have anything attached.
        let run = text[at + 1..].iter().take_while(|&&next| is_lone(next));
        let plain = if is_lone(text[at]) { run.count() } else { 0 };
        units.extend((at..).zip(&text[at..at + plain]).map(|(at, &c)| {
            let kind = select_unpredictable(is_common_han(c), UnitKind::Han, UnitKind::Mark);
            Unit { span: Span::new(at, at + 1), kind }
        }));
        at += plain;
        let unit = unit_at(text, at);
        units.extend(unit);
        at = unit.map_or(at + 1, |unit| unit.span.end as usize);
    }
}

/// Common Han characters and punctuation alternate too quickly to predict, so they share a loop.
#[inline]
fn is_lone(c: u32) -> bool {
    (is_common_han(c) | (Kind::of(c) == Kind::Punctuation)) & !may_cluster(c)
}

#[inline]
fn unit_at(text: &[u32], start: usize) -> Option<Unit> {
    let first = Kind::of(text[start]);
    let kind = match first {
        Kind::Han | Kind::Kana | Kind::Hangul => UnitKind::Han,
        Kind::Letters => UnitKind::Letters,
        Kind::Number => UnitKind::Digits,
        Kind::Emoji => UnitKind::Emoji,
        _ if is_blank(text[start]) => return None,
        _ => UnitKind::Mark,
    };
    let mut end = grapheme_end(text, start);
    while first.is_alphanumeric() && text.get(end).is_some_and(|&c| Kind::of(c) == first) {
        match grapheme_end(text, end) {
            next if next - start > MAX_TOKEN_LENGTH => break,
            next => end = next,
        }
    }
    // A few prefixed signs form a cluster with whatever follows them, even a space.
    let visible = text[start..end].iter().take_while(|&&c| !is_blank(c)).count();
    let span = Span::new(start, start + visible);
    Some(Unit { span, kind })
}

#[inline]
fn is_blank(c: u32) -> bool {
    matches!(c, ..0x20 | 0x7F..0xA0) || Kind::of(c) == Kind::Space
}
