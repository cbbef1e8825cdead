//! The streams for Lucene's synonym filters, which take no stacked terms.

use super::index::phrase_term;
use super::piece::{Type, Writer, append};
use super::search::{covers, slots};
use crate::analysis::{SynonymMatch, UnitKind};
use crate::search::{Analyzed, Word};
use crate::text::{Span, to_string};

/// One term for each clause, with the `entries` of a synonym filter spelled out.
pub(super) fn for_query(
    text: &Analyzed,
    words: &[Word],
    entries: &[SynonymMatch],
    mut writer: Writer,
) {
    // A lone character is a clause already, unless it is inside a word, which it must not replace.
    let is_character = |span: Span| matches!(&text.filtered.units()[text.filtered.units_in(span)], [it] if it.kind == UnitKind::Han);
    let entries = entries.iter().map(|entry| entry.span).filter(|&span| !is_character(span));
    let entries = Vec::from_iter(entries);
    let slots = slots(text.filtered, words, true);
    let (mut slots, mut entries) = (slots.iter().peekable(), entries.iter().peekable());
    let (units, mut chars, mut at) = (text.filtered.units(), Vec::new(), 0);
    writer.for_each_position(units, |unit, _, writer| {
        at += units[at..].iter().take_while(|other| *other != unit).count();
        while entries.next_if(|entry| entry.end <= unit.span.start).is_some() {}
        let entry = entries.peek().filter(|entry| entry.start <= unit.span.start);
        let clause = slots.next_if(|slot| slot.unit == at).map(|slot| slot.anchor);
        let spelled = entry.and_then(|&&entry| spell(text, at, entry));
        let clause = clause.filter(|term| entry.is_none_or(|&&entry| !covers(entry, term.span)));
        if let Some(span) = spelled {
            let term = append(&mut chars, &to_string(&text.filtered.text()[span.range()]));
            writer.push(Type::Word, term, writer.offsets_of(span));
        } else if let Some(term) = clause {
            writer.push(Type::Word, append(&mut chars, &term.text), writer.offsets_of(term.span));
        }
    });
    writer.finish(&chars, text.words.as_slice());
}

/// A whole text as an entry of a synonym filter, which allows no gaps.
pub(super) fn for_entry(text: &Analyzed, mut writer: Writer) {
    let (units, all) = (text.filtered.units(), Span::new(0, text.filtered.text().len()));
    for at in (0..units.len()).filter(|&at| units[at].kind != UnitKind::Mark) {
        if let Some(span) = spell(text, at, all) {
            writer.push_next(Type::Word, span, writer.offsets_of(span));
        }
    }
    writer.finish(text.filtered.text(), &[]);
}

/// The term of an entry on the position of one unit. A filter may make a phrase of these terms or
/// let them go loose, so they are bigrams where they can be, and the last character has none.
fn spell(text: &Analyzed, at: usize, entry: Span) -> Option<Span> {
    let units = text.filtered.units();
    let inside = |at: usize| units.get(at).filter(|unit| covers(entry, unit.span));
    let bigram = |at: usize| {
        let [first, second] = [inside(at)?, inside(at + 1)?];
        let are_han = first.kind == UnitKind::Han && second.kind == UnitKind::Han;
        (are_han && first.span.end == second.span.start)
            .then_some(Span { end: second.span.end, ..first.span })
    };
    let is_covered_end = inside(at + 1).is_none() && at > 0 && bigram(at - 1).is_some();
    let own = || phrase_term(text.filtered, text.words.as_slice(), &units[at]);
    bigram(at).or_else(|| (!is_covered_end).then(own))
}
