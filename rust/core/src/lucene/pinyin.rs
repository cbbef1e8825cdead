//! The streams of a pinyin field. A syllable has the position and the offsets of its character.

use super::piece::{Type, Writer, append};
use crate::analysis::{Filtered, UnitKind};
use crate::pinyin::{Edge, Readings, Typed, lattice};
use crate::text::to_string;

/// The most ways to read a whole query, of each of which the server makes a phrase.
const MAX_PATHS: usize = 32;
/// Longer runs of letters are not taken for first letters.
const MAX_INITIALS: usize = 16;

/// Each common reading of a character and its first letter. Other units stay as they are.
pub(super) fn for_index(text: &Filtered, mut writer: Writer) {
    let readings = Readings::bundled();
    let in_context = readings.read(text.text());
    let (mut chars, mut terms) = (text.text().to_vec(), Vec::new());
    writer.for_each_position(text.units(), |unit, offsets, writer| {
        let at = unit.span.start as usize;
        let Some(reading) = in_context[at] else {
            return writer.push(Type::Unit, unit.span, offsets);
        };
        terms.clear();
        for letters in [reading].into_iter().chain(readings.common(text.text()[at])) {
            for term in [letters.letters(), &letters.letters()[..1]] {
                if !terms.contains(&term) {
                    terms.push(term);
                    writer.push(Type::Pinyin, append(&mut chars, term), offsets);
                }
            }
        }
    });
    writer.finish(&chars, &[]);
}

/// A character's reading, and for a run of letters a side path for each way to read it.
pub(super) fn for_search(text: &Filtered, mut writer: Writer) {
    let in_context = Readings::bundled().read(text.text());
    let (mut chars, mut room) = (text.text().to_vec(), MAX_PATHS);
    writer.for_each_position(text.units(), |unit, offsets, writer| {
        if let Some(reading) = in_context[unit.span.start as usize] {
            return writer.push(Type::Pinyin, append(&mut chars, reading.letters()), offsets);
        }
        if unit.kind != UnitKind::Letters {
            return writer.push(Type::Unit, unit.span, offsets);
        }
        let is_last = unit.span.end as usize == text.text().len();
        let paths = ways_to_read(&text.text()[unit.span.range()], is_last, room);
        room /= paths.len();

        // As in Lucene's synonym graphs, the paths' inner nodes are numbered one after another.
        let end = 1 + paths.iter().map(|path| path.len() as u32 - 1).sum::<u32>();
        let mut push = |writer: &mut Writer, term: &str, length| {
            writer.push_edge(Type::Pinyin, append(&mut chars, term), offsets, length);
        };
        let mut node = 1;
        for path in &paths {
            push(writer, &path[0], if path.len() == 1 { end } else { node });
            node += path.len() as u32 - 1;
        }
        node = 1;
        for path in &paths {
            for (count, term) in (2..).zip(&path[1..]) {
                writer.advance(offsets);
                push(writer, term, if count == path.len() { end - node } else { 1 });
                node += 1;
            }
        }
    });
    writer.finish(&chars, &[]);
}

/// From one to `room` of these: the likeliest syllables, the letters as a word of their own, each
/// letter as the first of a syllable, and other syllables.
fn ways_to_read(letters: &[u32], is_open: bool, room: usize) -> Vec<Vec<String>> {
    let edges = lattice(letters, is_open);
    let spell = |edge: &Edge| match edge.typed {
        Typed::Syllable(syllable) | Typed::Confused(syllable) => syllable.to_owned(),
        _ => to_string(&letters[edge.span.range()]),
    };
    let best = edges.iter().filter(|edge| edge.is_best);
    let mut paths = vec![best.clone().map(spell).collect(), vec![to_string(letters)]];
    if best.clone().any(|edge| edge.typed == Typed::Stray) {
        paths.swap(0, 1);
    }
    if letters.len() <= MAX_INITIALS {
        paths.push(letters.iter().map(|&letter| to_string(&[letter])).collect());
    }

    // An unfinished syllable is only a last resort: xian is not xia and the n of 年.
    let is_likely = |edge: &&Edge| edge.is_best || matches!(edge.typed, Typed::Syllable(_));
    let mut partial = vec![(0, Vec::new())];
    for edge in edges.iter().filter(is_likely) {
        let leading_here = partial.iter().filter(|(end, _)| *end == edge.span.start).take(room);
        let longer = leading_here.map(|(_, path)| (edge.span.end, [&path[..], &[edge]].concat()));
        let longer: Vec<_> = longer.collect();
        partial.retain(|(end, _)| *end >= edge.span.start);
        partial.extend(longer);
    }
    let whole = partial.into_iter().filter(|(end, _)| *end as usize == letters.len());
    paths.extend(whole.map(|(_, path)| path.into_iter().map(spell).collect()));

    let mut distinct = Vec::new();
    for path in paths {
        if distinct.len() < room && !distinct.contains(&path) {
            distinct.push(path);
        }
    }
    distinct
}
