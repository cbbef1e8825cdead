//! The streams of a pinyin field. A syllable has the position and the offsets of its character.

use super::piece::{Type, Writer, append};
use crate::analysis::{Analyzer, Filtered, Unit, UnitKind};
use crate::pinyin::{Edge, Typed, parses, split};
use crate::search::sounds::Sounds;
use crate::text::{Span, to_string};

/// The most ways to read a whole query, of each of which a server may make a phrase.
const MAX_PATHS: f32 = 512.0;
/// The most terms on the ways to read a query's letters, below the servers' limit on clauses.
const MAX_TERMS: usize = 600;
/// No Latin word is sought inside a longer run of letters, since each place costs a parse.
const MAX_MIXED: usize = 40;

/// Each reading of a character and its first letter. Other units stay as they are.
pub(super) fn for_index(analyzer: &Analyzer, text: &Filtered, mut writer: Writer) {
    let (mut chars, mut terms) = (text.text().to_vec(), Vec::new());
    for_each_position(analyzer, text, &mut writer, |unit, sounds, writer| {
        let offsets = writer.offsets_of(unit.span);
        terms.clear();
        for term in sounds.iter().flat_map(|it| [it.letters(), &it.letters()[..1]]) {
            if !terms.contains(&term) {
                terms.push(term);
                writer.push(Type::Pinyin, append(&mut chars, term), offsets);
            }
        }
        if terms.is_empty() {
            writer.push(Type::Unit, unit.span, offsets);
        }
    });
    writer.finish(&chars, &[]);
}

/// A character's reading, and for a run of letters a side path for each way to read it.
pub(super) fn for_search(analyzer: &Analyzer, text: &Filtered, mut writer: Writer) {
    let runs = text.units().iter().filter(|unit| unit.kind == UnitKind::Letters);
    let (count, letters) = runs.fold((0, 0), |(count, sum), it| (count + 1, sum + it.span.len()));
    let most = (MAX_PATHS.powf(1.0 / count as f32) as usize).min(MAX_TERMS / letters.max(1));
    let mut chars = text.text().to_vec();
    for_each_position(analyzer, text, &mut writer, |unit, sounds, writer| {
        let offsets = writer.offsets_of(unit.span);
        if sounds.initial().is_some() {
            // Among letters a character lacks the context that tells its reading: 系tong.
            for reading in sounds.iter().take(if count == 0 { 1 } else { usize::MAX }) {
                writer.push(Type::Pinyin, append(&mut chars, reading.letters()), offsets);
            }
        } else if unit.kind == UnitKind::Letters {
            let paths = ways_to_read(text, unit).into_iter().take(most.max(1));
            let paths = Vec::from_iter(paths.map(|way| way.terms));
            writer.push_paths(Type::Pinyin, &paths, offsets, &mut chars);
        } else {
            writer.push(Type::Unit, unit.span, offsets);
        }
    });
    writer.finish(&chars, &[]);
}

/// The dot of a name is never typed in pinyin, so here it leaves no gap.
fn for_each_position(
    analyzer: &Analyzer,
    text: &Filtered,
    writer: &mut Writer,
    mut fill: impl FnMut(&Unit, Sounds, &mut Writer),
) {
    let all = text.units().iter().copied().zip(Sounds::of_units(analyzer, text));
    let (units, sounds): (Vec<_>, Vec<_>) =
        all.filter(|(unit, _)| text.text()[unit.span.range()] != [u32::from('·')]).unzip();
    let mut sounds = units.iter().zip(sounds);
    writer.for_each_position(&units, |unit, _, writer| {
        let own = sounds.find(|(other, _)| *other == unit);
        fill(unit, own.map_or_else(Sounds::default, |own| own.1), writer);
    });
}

/// One way to read a run of letters.
#[derive(Clone)]
pub(super) struct Way {
    /// A term of the index for each position.
    pub terms: Vec<String>,
    /// The same as an index of initials has it, if some syllable is cut down to one.
    pub initials: Option<String>,
}

/// The core's parses, with the letters as a word of their own after the likeliest syllables.
pub(super) fn ways_to_read(text: &Filtered, unit: &Unit) -> Vec<Way> {
    let letters = &text.text()[unit.span.range()];
    let is_open = unit.span.end as usize == text.text().len();
    let spell = |edge: &Edge| match edge.typed {
        Typed::Syllable(syllable) | Typed::Confused(syllable) => syllable.to_owned(),
        Typed::Initial => to_string(&letters[edge.span.range()][..1]),
        _ => to_string(&letters[edge.span.range()]),
    };
    let initial = |edge: &Edge| match edge.typed {
        Typed::Latin => spell(edge),
        _ => spell(edge).chars().take(1).collect(),
    };
    let has = |parse: &[Edge], typed| parse.iter().any(|edge| edge.typed == typed);
    // Without an index to ask, any stretch may be a Latin word, so those parses come last.
    // In plain pinyin, it must not be what the index has for a character: xian is not xia and n.
    let is_pinyin = split(letters).is_some();
    let is_word =
        |span: Span| !is_pinyin || span.len() > 1 && split(&letters[span.range()]).is_none();
    let mut parses = parses(letters, is_open, |span| letters.len() <= MAX_MIXED && is_word(span));
    parses.sort_by_key(|parse| has(parse, Typed::Latin));

    let mut ways = Vec::new();
    for parse in parses.iter().take(MAX_PATHS as usize) {
        let is_cut = has(parse, Typed::Initial) && !has(parse, Typed::Latin);
        let initials = is_cut.then(|| parse.iter().map(initial).collect());
        let mut way = Way { terms: parse.iter().map(spell).collect(), initials };
        if let (true, Some(last)) = (is_cut, way.terms.last_mut())
            && matches!(&**last, "zh" | "ch" | "sh")
        {
            last.truncate(1);
        }
        // Folding has made a u of each ü, as many people type it anyway.
        let umlauts = (0..parse.len()).filter(|&at| matches!(&*way.terms[at], "lu" | "nu"));
        let umlauts = Vec::from_iter(umlauts.take(2));
        for chosen in 0..1 << umlauts.len() {
            let mut way = way.clone();
            for (_, &at) in umlauts.iter().enumerate().filter(|(bit, _)| chosen >> bit & 1 == 1) {
                way.terms[at].replace_range(1.., "v");
            }
            ways.push(way);
        }
    }
    ways.insert(
        usize::from(is_pinyin).min(ways.len()),
        Way { terms: vec![to_string(letters)], initials: None },
    );
    let mut seen = foldhash::HashSet::default();
    ways.retain(|way| seen.insert(way.terms.clone()));
    ways
}
