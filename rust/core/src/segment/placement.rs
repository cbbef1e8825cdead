//! Decides which occurrences of the user's words count.

use crate::methods::Hint;
use crate::segment::user_words::{Match, Role};
use crate::text::Span;
use crate::text::atoms::{Atoms, may_split_word};
use crate::text::kind::may_cluster;
use crate::text::symbol::{self, stands_alone};

/// Drops the matches that would cut into a grapheme, an address, a Latin word or a number, and
/// lists those that win in `forced`: the leftmost, then the longest.
///
/// A hint that holds a blank, a mark or a Latin word is forced too, since no model would join it.
pub fn settle(text: &[u32], atoms: &Atoms, matches: &mut Vec<Match>, forced: &mut Vec<Span>) {
    let may_cut = |atom: usize, offset: u32| {
        let inside = (offset - atoms.starts[atom]) as usize;
        inside == 0
            || atoms.symbols[atom] == symbol::LETTERS
                && !may_cluster(text[offset as usize])
                && may_split_word(&text[atoms.span(atom, atom + 1).range()], inside)
    };
    let mut first = 0;
    matches.retain(|&Match { span, role, .. }| {
        first = atoms.seek(first, span.start);
        let after = atoms.seek(first, span.end);
        if !may_cut(first, span.start) || !may_cut(after, span.end) {
            return false;
        }
        let beyond_models = || {
            after > first + 1
                && atoms.symbols[first..after].iter().any(|&symbol| stands_alone(symbol))
        };
        if role == Role::Forced || role == Role::Hint && beyond_models() {
            match forced.last_mut() {
                Some(last) if last.start == span.start => *last = span,
                Some(last) if last.end > span.start => {}
                _ => forced.push(span),
            }
        }
        true
    });
}

/// Lists the hints that a method can weigh among these atoms.
pub fn place_hints(atoms: &Atoms, matches: &[Match], hints: &mut Vec<Hint>) {
    let mut start = 0;
    for &Match { span, frequency, .. } in matches.iter().filter(|found| found.role == Role::Hint) {
        start = atoms.seek(start, span.start);
        let end = atoms.seek(start, span.end);
        let joinable = !atoms.symbols[start..end].iter().any(|&symbol| stands_alone(symbol));
        if end > start + 1 && atoms.span(start, end) == span && joinable {
            hints.push(Hint { start: start as u32, end: end as u32, frequency });
        }
    }
}
