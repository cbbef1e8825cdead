//! The streams of a completion field.
//!
//! Such a field stores every path through its stream, so each path is one whole term.

use super::piece::{Type, Writer, append};
use super::pinyin::{Way, ways_to_read};
use crate::analysis::{Analyzer, Filtered, UnitKind};
use crate::pinyin::Syllable;
use crate::search::sounds::Sounds;
use crate::text::{Span, to_string};

/// These start the paths of pinyin and of initials. Lucene counts the places where a prefix ends
/// to decide how many paths to visit, so a text must not be reached twice from one of them.
const PINYIN: char = '>';
const INITIALS: char = '^';

/// A character with another reading gives two more paths, if it is among so many units.
const LEADING_UNITS: usize = 2;
/// The most paths of a prefix.
const MAX_PATHS: usize = 32;

/// A text as it is written, in pinyin and by its initials.
#[derive(Clone, Default)]
struct Spelling([String; 3]);

/// The text, its pinyin and its initials.
pub(super) fn for_index(analyzer: &Analyzer, text: &Filtered, writer: Writer) {
    write(text, spellings(analyzer, text), true, writer);
}

/// The text. If it has letters, also the pinyin and the initials that it may start.
pub(super) fn for_search(analyzer: &Analyzer, text: &Filtered, writer: Writer) {
    let mut spellings = spellings(analyzer, text);
    let runs = Vec::from_iter(text.units().iter().filter(|unit| unit.kind == UnitKind::Letters));
    let ways = runs.iter().rev().flat_map(|run| {
        let typed = to_string(&text.text()[run.span.range()]);
        ways_to_read(text, run).into_iter().map(move |way| (typed.clone(), way))
    });
    // Most parses spell the letters as they are.
    let differs =
        |(typed, way): &(String, Way)| way.initials.is_some() || way.terms.concat() != *typed;
    for (typed, way) in ways.filter(differs).take(MAX_PATHS) {
        let others = [&way.terms.concat(), way.initials.as_ref().unwrap_or(&typed)];
        let mut spelling = spellings[0].clone();
        for (path, other) in spelling.0[1..].iter_mut().zip(others) {
            let at = path.rfind(&typed).expect("each spelling has the letters");
            path.replace_range(at..at + typed.len(), other);
        }
        spellings.push(spelling);
    }
    write(text, spellings, !runs.is_empty(), writer);
}

/// With the readings in context, and with another reading of a leading character.
fn spellings(analyzer: &Analyzer, text: &Filtered) -> Vec<Spelling> {
    let sounds = Sounds::of_units(analyzer, text);
    let usual = Vec::from_iter(sounds.iter().map(|sounds| sounds.iter().next()));
    let other = sounds.iter().take(LEADING_UNITS).enumerate().find_map(|(at, sounds)| {
        Some([&usual[..at], &[Some(sounds.iter().nth(1)?)], &usual[at + 1..]].concat())
    });
    [usual].into_iter().chain(other).map(|readings| spell(text, &readings)).collect()
}

/// Leaves out punctuation and spaces, which people seldom type as a title has them.
fn spell(text: &Filtered, readings: &[Option<Syllable>]) -> Spelling {
    let [mut written, mut pinyin, mut initials] = Spelling::default().0;
    let units = text.units().iter().zip(readings);
    for (unit, reading) in units.filter(|(unit, _)| unit.kind != UnitKind::Mark) {
        let own = to_string(&text.text()[unit.span.range()]);
        written += &own;
        pinyin += reading.map_or(&own, |syllable| syllable.letters());
        initials += reading.map_or(&own, |syllable| &syllable.letters()[..1]);
    }
    Spelling([written, pinyin, initials])
}

fn write(text: &Filtered, spellings: Vec<Spelling>, by_sound: bool, mut writer: Writer) {
    let (mut paths, mut chars) = (Vec::new(), Vec::new());
    for Spelling([written, pinyin, initials]) in
        spellings.into_iter().filter(|it| !it.0[0].is_empty())
    {
        paths.push(written);
        if by_sound {
            paths.extend([format!("{PINYIN}{pinyin}"), format!("{INITIALS}{initials}")]);
        }
    }
    let mut seen = foldhash::HashSet::default();
    paths.retain(|path| seen.insert(path.clone()));
    if !paths.is_empty() {
        let offsets = writer.offsets_of(Span::new(0, text.text().len()));
        writer.advance(offsets);
        for path in paths.iter().take(MAX_PATHS) {
            writer.push(Type::Word, append(&mut chars, path), offsets);
        }
    }
    writer.finish(&chars, &[]);
}
