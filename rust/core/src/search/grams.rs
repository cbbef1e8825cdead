//! Grams: the units of a text without its punctuation, and with each number whole.
//!
//! Two neighbours make a bigram: 江大, `t恤`, `mate60`, `2.5kg`. Grams depend on no model or list.

use smallvec::SmallVec;

use crate::analysis::{Spellings, Unit, UnitKind};
use crate::text::{Span, to_char};

/// Starts the term of a whole number, which would otherwise be that of the 5 in 2.5.
pub(super) const WHOLE: u32 = '#' as u32;
/// Shorter numbers side by side are a date or a list, not the groups of one long number.
const DIGIT_GROUP: usize = 3;
/// More letters than this are a word of their own, and make no bigram with a Han character.
const SHORT_WORD: usize = 2;

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum GramKind {
    Han,
    Letters,
    Number,
    /// The end of `C++`, `C#` or `50%`.
    Sign,
    Emoji,
}

impl GramKind {
    pub fn is_alphanumeric(self) -> bool {
        matches!(self, Self::Letters | Self::Number)
    }
}

/// What stands between a gram and the one before.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Gap {
    None,
    Blank,
    /// The dot of a foreign name.
    Dot,
    /// A hyphen, or another mark that identifiers hold.
    Joiner,
    /// A full stop in a version or a date, such as 3.11.7.
    Point,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Gram {
    pub span: Span,
    pub kind: GramKind,
    pub gap: Gap,
    /// Whether it makes a bigram with the gram before.
    pub is_joined: bool,
}

/// Replaces `grams` with those of a text.
pub(super) fn find_grams(
    text: &[u32],
    units: &[Unit],
    spellings: Spellings,
    grams: &mut Vec<Gram>,
) {
    grams.clear();
    let mut at = 0;
    while let Some(unit) = units.get(at) {
        let before = grams.last().copied();
        let (kind, length) = match unit.kind {
            UnitKind::Han => (GramKind::Han, 1),
            UnitKind::Letters => (GramKind::Letters, 1),
            UnitKind::Digits => (GramKind::Number, number_length(text, units, at)),
            UnitKind::Emoji => (GramKind::Emoji, 1),
            UnitKind::Mark => (GramKind::Sign, sign_length(text, before, &units[at..])),
        };
        if length > 0 {
            let span = Span { end: units[at + length - 1].span.end, ..unit.span };
            let mut gram = Gram { span, kind, gap: Gap::Other, is_joined: false };
            if let Some(before) = before {
                gram.gap = gap(text, before, gram, units[at - 1]);
                gram.is_joined = joins(before, gram, spellings);
            }
            grams.push(gram);
        }
        at += length.max(1);
    }
}

/// The units of the number that starts `at`: with its thousands and its decimals.
fn number_length(text: &[u32], units: &[Unit], at: usize) -> usize {
    // The digits that directly follow the digits of `unit` and a `mark`.
    let digits_after = |unit: usize, mark: char| {
        let &[before, between, after] = units.get(unit..unit.checked_add(3)?)? else { return None };
        let are_digits = before.kind == UnitKind::Digits && after.kind == UnitKind::Digits;
        let touch = before.span.end + 1 == after.span.start;
        (are_digits && touch && text[between.span.start as usize] == u32::from(mark))
            .then(|| after.span.len())
    };
    if digits_after(at.wrapping_sub(2), '.').is_some() {
        return 1;
    }
    let mut last = at;
    while units[at].span.len() <= DIGIT_GROUP && digits_after(last, ',') == Some(DIGIT_GROUP) {
        last += 2;
    }
    let is_decimal = digits_after(last, '.').is_some() && digits_after(last + 2, '.').is_none();
    last - at + if is_decimal { 3 } else { 1 }
}

/// How many of the first two `units` are a sign that ends the gram `before`.
#[inline]
fn sign_length(text: &[u32], before: Option<Gram>, units: &[Unit]) -> usize {
    let Some(before) = before.filter(|before| before.kind.is_alphanumeric()) else { return 0 };
    let is_at = |at: usize, sign: char| {
        let start = before.span.end as usize + at;
        units.get(at).is_some_and(|unit| unit.span == Span::new(start, start + 1))
            && text[start] == u32::from(sign)
    };
    match before.kind {
        GramKind::Letters if is_at(0, '+') => 1 + usize::from(is_at(1, '+')),
        GramKind::Letters => usize::from(is_at(0, '#') || is_at(0, '*')),
        _ => usize::from(is_at(0, '%')),
    }
}

#[inline]
fn gap(text: &[u32], before: Gram, gram: Gram, last_unit: Unit) -> Gap {
    match text[before.span.end as usize..gram.span.start as usize] {
        [] => Gap::None,
        _ if last_unit.span.end == before.span.end => Gap::Blank,
        [mark] => match (to_char(mark), before.kind, gram.kind) {
            ('·', GramKind::Han, GramKind::Han) => Gap::Dot,
            ('.', GramKind::Number, GramKind::Number) => Gap::Point,
            ('-' | '\u{2010}' | '_' | '.' | '\'' | '’', ..) => Gap::Joiner,
            _ => Gap::Other,
        },
        _ => Gap::Other,
    }
}

#[inline]
fn joins(before: Gram, gram: Gram, spellings: Spellings) -> bool {
    use GramKind::{Emoji, Han, Letters, Number, Sign};
    match (before.kind, gram.gap, gram.kind) {
        (Han, Gap::None | Gap::Blank, Han) => true,
        (Sign | Emoji, ..) | (.., Emoji) | (_, Gap::Other, _) => false,
        (Han, _, Letters) if gram.span.len() > SHORT_WORD => false,
        (Letters, _, Han) if before.span.len() > SHORT_WORD => false,
        (_, Gap::None | Gap::Point, _) => true,
        (_, Gap::Dot, _) => spellings.names,
        (Han, gap, _) | (_, gap, Han) => gap == Gap::Blank,
        (Number, _, Number) if before.span.len().min(gram.span.len()) < DIGIT_GROUP => false,
        _ => spellings.identifiers,
    }
}

/// The code points of a term that is being written.
pub(super) type TermBuffer = SmallVec<[u32; 8]>;

/// A gram with its text, or another spelling in the place of some grams.
#[derive(Clone, Copy)]
pub(super) struct Form<'a> {
    pub text: &'a [u32],
    pub gram: Gram,
    /// Whether it is a whole word, of which only the outer characters make bigrams.
    pub is_word: bool,
}

impl<'a> Form<'a> {
    #[inline]
    pub fn of(text: &'a [u32], gram: Gram) -> Self {
        Self { text: &text[gram.span.range()], gram, is_word: false }
    }

    /// The same, but its bigrams hold all of it.
    pub fn whole(self) -> Self {
        Self { is_word: false, ..self }
    }

    /// Replaces `term` with its own.
    pub fn write(self, term: &mut TermBuffer) {
        term.clear();
        term.extend((self.gram.kind == GramKind::Number).then_some(WHOLE));
        term.extend_from_slice(self.text);
    }

    /// Replaces `term` with the bigram of it and the `next`, and gives that bigram's span.
    pub fn write_bigram(self, next: Self, term: &mut TermBuffer) -> Span {
        term.clear();
        term.extend(([self.gram.kind, next.gram.kind] == [GramKind::Number; 2]).then_some(WHOLE));
        term.extend_from_slice(&self.text[if self.is_word { self.text.len() - 1 } else { 0 }..]);
        term.extend((next.gram.gap == Gap::Point).then_some(u32::from('.')));
        term.extend_from_slice(self.head_of(next));
        Span { end: next.gram.span.end, ..self.gram.span }
    }

    /// Whether its bigram with the `next` leaves nothing of that out.
    pub fn holds_all_of(self, next: Self) -> bool {
        self.head_of(next).len() == next.gram.span.len()
            || (self.gram.kind, next.gram.kind) != (GramKind::Letters, GramKind::Number)
    }

    /// After letters a number is a version, of which the first part is enough: `usb3` is in USB3.0.
    fn head_of(self, next: Self) -> &'a [u32] {
        match self.gram.kind {
            _ if next.is_word => &next.text[..1],
            GramKind::Letters => {
                next.text.split(|&code| code == u32::from('.')).next().unwrap_or(&[])
            }
            _ => next.text,
        }
    }
}
