//! The streams of a completion field.
//!
//! Such a field stores every path through its stream, so each path is one whole term.

use super::piece::{Type, Writer, append};
use crate::analysis::{Filtered, UnitKind};
use crate::pinyin::{Readings, Syllable};
use crate::text::{Span, to_string};

/// These start the paths of pinyin and of initials. Lucene counts the places where a prefix ends
/// to decide how many paths to visit, so a text must not be reached twice from one of them.
const PINYIN: char = '>';
const INITIALS: char = '^';

/// A character with another common reading gives more paths, if it is among so many units.
const LEADING_UNITS: usize = 2;

/// The text, its pinyin and its initials.
pub(super) fn for_index(text: &Filtered, writer: Writer) {
    let mut paths = vec![spell(text, &[], false)];
    for reading in readings(text) {
        paths.push(format!("{PINYIN}{}", spell(text, &reading, false)));
        paths.push(format!("{INITIALS}{}", spell(text, &reading, true)));
    }
    write(text, paths, writer);
}

/// The text, and what it stands for if it ends in letters.
pub(super) fn for_search(text: &Filtered, writer: Writer) {
    let mut paths = vec![spell(text, &[], false)];
    if text.units().iter().any(|unit| unit.kind == UnitKind::Letters) {
        for reading in readings(text) {
            paths.push(format!("{PINYIN}{}", spell(text, &reading, false)));
            paths.push(format!("{INITIALS}{}", spell(text, &reading, true)));
        }
    }
    write(text, paths, writer);
}

/// The readings in context, and those with another common reading of a leading character.
fn readings(text: &Filtered) -> Vec<Vec<Option<Syllable>>> {
    let in_context = Readings::bundled().read(text.text());
    let mut leading = text.units().iter().take(LEADING_UNITS).map(|unit| unit.span.start as usize);
    let other = leading.find_map(|at| {
        let usual = in_context[at]?.letters();
        let other = Readings::bundled().common(text.text()[at]).find(|it| it.letters() != usual)?;
        let mut reading = in_context.clone();
        reading[at] = Some(other);
        Some(reading)
    });
    [in_context].into_iter().chain(other).collect()
}

/// The units without punctuation, each character replaced by its reading if it is given one.
fn spell(text: &Filtered, reading: &[Option<Syllable>], as_initials: bool) -> String {
    let units = text.units().iter().filter(|unit| unit.kind != UnitKind::Mark);
    let spelled = units.map(|unit| match reading.get(unit.span.start as usize) {
        Some(Some(syllable)) if as_initials => syllable.letters()[..1].to_owned(),
        Some(Some(syllable)) => syllable.letters().to_owned(),
        _ => to_string(&text.text()[unit.span.range()]),
    });
    spelled.collect()
}

fn write(text: &Filtered, mut paths: Vec<String>, mut writer: Writer) {
    let mut chars = Vec::new();
    if !paths[0].is_empty() {
        let offsets = writer.offsets_of(Span::new(0, text.text().len()));
        writer.advance(offsets);
        paths.sort_unstable();
        paths.dedup();
        paths.iter().for_each(|path| writer.push(Type::Word, append(&mut chars, path), offsets));
    }
    writer.finish(&chars, &[]);
}
