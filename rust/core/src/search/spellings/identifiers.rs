//! The `identifiers` filter: letters and digits joined and split.
//!
//! `Type-C` is `typec`, `iPhone 15 Pro` is `iphone15pro`, and `getOrderStatus` holds `status`. The
//! bigrams across a hyphen or a space are found with the grams. These are the longer terms, and
//! the shorter. A query that is one run of letters is not split, so `newyork` needs such a term.

use crate::search::grams::{Gap, GramKind, WHOLE};
use crate::search::terms::Analyzed;
use crate::text::{Span, to_char};

/// The most pieces in one term, unless it is a whole identifier.
const MAX_PIECES: usize = 4;

/// Visits each joined term. Without `by_case`, how the text is capitalized changes nothing, and
/// the plain bigrams are among them.
pub fn for_each_term(text: &Analyzed, by_case: bool, mut visit: impl FnMut(Span, &[u32])) {
    let (chars, mut term) = (text.filtered.text(), Vec::new());
    let mut emit = |pieces: &[Piece]| {
        let is_bigram = pieces.len() == 2 && pieces.iter().all(|piece| piece.is_whole);
        if !(by_case && is_bigram) {
            term.clear();
            term.extend(pieces.iter().all(|piece| piece.is_number).then_some(WHOLE));
            pieces.iter().for_each(|piece| term.extend_from_slice(&chars[piece.span.range()]));
            visit(Span { end: pieces[pieces.len() - 1].span.end, ..pieces[0].span }, &term);
        }
    };
    let mut run = Run::default();
    let grams = text.grams.iter().enumerate().filter(|(_, gram)| gram.kind.is_alphanumeric());
    for (at, gram) in grams {
        let goes_on = gram.is_joined && text.grams[at - 1].kind.is_alphanumeric();
        if !goes_on || gram.gap == Gap::Point {
            run.finish(&mut emit);
        }
        let typed = if by_case { text.filtered.source(gram.span) } else { &[] };
        let mut link = match gram.gap {
            Gap::Blank if typed.first().is_some_and(|&code| is_lower(code)) => Link::Prose,
            Gap::Blank => Link::Name,
            _ => Link::Tight,
        };
        let is_number = gram.kind == GramKind::Number;
        let mut piece = Piece { span: gram.span, is_number, is_whole: true };
        for hump in humps(if typed.len() == gram.span.len() { typed } else { &[] }) {
            let end = gram.span.start + hump as u32;
            piece.is_whole = false;
            run.push(link, Piece { span: Span { end, ..piece.span }, ..piece }, &mut emit);
            (piece.span.start, link) = (end, Link::Tight);
        }
        run.push(link, piece, &mut emit);
    }
    run.finish(&mut emit);
}

/// A gram, or a part of one such as the `Order` of `getOrderStatus`.
#[derive(Clone, Copy)]
struct Piece {
    span: Span,
    is_number: bool,
    is_whole: bool,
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

/// Pieces that are linked to one another.
#[derive(Default)]
struct Run {
    pieces: Vec<Piece>,
    /// The first piece since a space in prose, and the first since any space.
    name: usize,
    identifier: usize,
}

impl Run {
    fn push(&mut self, link: Link, piece: Piece, emit: &mut impl FnMut(&[Piece])) {
        let last = self.pieces.len();
        if link != Link::Tight {
            self.end_identifier(emit);
        }
        if link == Link::Prose {
            self.name = last;
        }
        self.pieces.push(piece);
        let earliest = self.name.min(last.saturating_sub(1));
        let end = last + usize::from(!piece.is_whole);
        for first in earliest.max((last + 1).saturating_sub(MAX_PIECES))..end {
            emit(&self.pieces[first..]);
        }
    }

    fn end_identifier(&mut self, emit: &mut impl FnMut(&[Piece])) {
        if self.pieces.len() - self.identifier > MAX_PIECES {
            emit(&self.pieces[self.identifier..]);
        }
        self.identifier = self.pieces.len();
    }

    fn finish(&mut self, emit: &mut impl FnMut(&[Piece])) {
        self.end_identifier(emit);
        self.pieces.clear();
        (self.name, self.identifier) = (0, 0);
    }
}

/// Where a new word starts in `getOrderStatus` or `XMLParser`, but not in `iPhone` or `URLs`.
fn humps(typed: &[u32]) -> impl Iterator<Item = usize> {
    let lower = |at: usize| typed.get(at).is_some_and(|&code| is_lower(code));
    (2..typed.len().saturating_sub(1)).filter(move |&at| {
        to_char(typed[at]).is_uppercase() && (lower(at - 1) || lower(at + 1) && lower(at + 2))
    })
}

fn is_lower(code: u32) -> bool {
    to_char(code).is_lowercase()
}
