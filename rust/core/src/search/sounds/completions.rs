//! Finds where a text goes on from what was typed.

use std::ops::Range;

use super::{Sounds, filter};
use crate::analysis::{Analyzer, Filtered, Token, Tokens, Unit, UnitKind};
use crate::pinyin::{Syllable, loose};
use crate::search::Workspace;
use crate::search::terms::{term, unit_texts};
use crate::text::{MAX_TOKEN_LENGTH, to_char, to_string};
use crate::{Result, Span};

/// The most characters that can be completed: each has a bit in a set of [`Progress`].
const MAX_TYPED: usize = 127;
/// Later places in one text seldom add anything.
const MAX_PLACES: usize = 100;
/// The letters in the longest syllable.
const MAX_LETTERS: usize = 6;

/// A set of numbers of typed characters that may have been used up.
type Progress = u128;

/// What was typed, finished to the end of a word.
#[derive(Debug, PartialEq, Eq)]
pub struct Completion {
    /// It as the text spells it, without any markup.
    pub spelling: Vec<u32>,
    /// Its folded units.
    pub units: Vec<String>,
    /// The term of the word, if it is one word.
    pub word: Option<String>,
}

/// The completions in `text` of what was `typed`. Each starts where a word does, and ends with the
/// word in which the typing stops or with the next. With `pinyin`, letters may spell characters.
pub fn completions(
    analyzer: &Analyzer,
    typed: &[u32],
    text: &[u32],
    pinyin: bool,
    workspace: &mut Workspace,
) -> Result<Vec<Completion>> {
    let Workspace { filtered, scratch, words, .. } = workspace;
    filter(analyzer, typed, filtered)?;
    let typed = Typed::new(filtered, typed.last().is_some_and(|&c| to_char(c).is_whitespace()));
    if !(1..=MAX_TYPED).contains(&typed.chars.len()) {
        return Ok(Vec::new());
    }
    filter(analyzer, text, filtered)?;
    let has_letters = typed.chars.iter().any(|&c| to_char(c).is_ascii_lowercase());
    let sounds =
        if pinyin && has_letters { Sounds::of_units(analyzer, filtered) } else { Vec::new() };
    let units = filtered.units();
    let places = (0..units.len()).filter_map(|at| Some(at..typed.end_from(at, filtered, &sounds)?));
    let places: Vec<_> = places.take(MAX_PLACES).collect();
    if !places.is_empty() {
        analyzer.words(filtered, scratch, words);
    }
    let mut found = Vec::new();
    for place in places {
        let start = units[place.start].span.start;
        // A stop word is completed only where it was typed as it is written.
        let is_word = words_in(words, start..start + 1).next().is_some();
        if !is_word && filtered.text()[start as usize] != typed.chars[0] {
            continue;
        }
        let ends = word_ends(words, Span { start, end: units[place.end - 1].span.end }, filtered);
        for span in ends.into_iter().map(|end| Span { start, end }) {
            let inside = units[place.start..].iter().take_while(|unit| unit.span.end <= span.end);
            let word = words_in(words, start..start + 1).find(|word| word.span == span);
            found.push(Completion {
                spelling: spelling(inside.clone(), filtered, text),
                units: inside.map(|unit| term(&filtered.text()[unit.span.range()])).collect(),
                word: word.map(|word| term(words.term(word))),
            });
        }
    }
    Ok(found)
}

/// The original of each unit, with a space where there is whitespace between two.
fn spelling<'a>(
    units: impl Iterator<Item = &'a Unit>,
    filtered: &Filtered,
    text: &[u32],
) -> Vec<u32> {
    let (mut spelling, mut previous, mut copied) = (Vec::new(), u32::MAX, 0);
    for unit in units {
        // One character of the original can give several units.
        let Span { start, end } = filtered.original(unit.span);
        spelling.extend((unit.span.start > previous).then_some(u32::from(' ')));
        spelling.extend(&text[Span { start: start.max(copied), end }.range()]);
        (previous, copied) = (unit.span.end, end);
    }
    spelling
}

/// The words that start in this range of offsets.
fn words_in(words: &Tokens, starts: Range<u32>) -> impl Iterator<Item = &Token> {
    let first = words.as_slice().partition_point(|word| word.span.start < starts.start);
    words.as_slice()[first..].iter().take_while(move |word| word.span.start < starts.end)
}

/// Where the completions of a match end. There are none if it starts inside a word.
fn word_ends(words: &Tokens, matched: Span, filtered: &Filtered) -> Vec<u32> {
    let earlier = matched.start.saturating_sub(MAX_TOKEN_LENGTH as u32);
    let starts_word = words_in(words, matched.start..matched.start + 1).next().is_some();
    if !starts_word && words_in(words, earlier..matched.start).any(|w| w.span.end > matched.start) {
        return Vec::new();
    }
    let ends = words_in(words, matched.start..matched.end).map(|word| word.span.end);
    let mut ends: Vec<_> = ends.filter(|&end| end >= matched.end).collect();
    let end = ends.iter().copied().max().unwrap_or(matched.end);
    if ends.is_empty() {
        ends.push(end);
    }
    let next = end + u32::from(filtered.text().get(end as usize) == Some(&' '.into()));
    ends.extend(words_in(words, next..next + 1).next().map(|word| word.span.end));
    ends.sort_unstable();
    ends.dedup();
    ends
}

/// Typed text, without its whitespace and apostrophes.
struct Typed {
    chars: Vec<u32>,
    /// The places in `chars` where one of its units ends.
    breaks: Progress,
    /// Whether whitespace shows that its last word is finished.
    is_finished: bool,
}

impl Typed {
    fn new(filtered: &Filtered, is_finished: bool) -> Self {
        let mut typed = Self { chars: Vec::new(), breaks: 0, is_finished };
        for unit in unit_texts(filtered).filter(|unit| !matches!(to_char(unit[0]), '\'' | '’')) {
            typed.chars.extend(unit);
            typed.breaks |= 1 << typed.chars.len().min(MAX_TYPED);
        }
        typed
    }

    /// The end of the fewest units from `start` on that use up all that was typed.
    fn end_from(&self, start: usize, filtered: &Filtered, sounds: &[Sounds]) -> Option<usize> {
        // Initials are tried apart from syllables, or nearly any letters would match somewhere.
        let (mut in_full, mut by_initials): (Progress, Progress) = (1, 1);
        let units = filtered.units();
        let mut reach = units[start].span.start;
        for (at, unit) in units.iter().enumerate().skip(start).take(2 * MAX_TYPED) {
            if unit.span.start > reach && unit.kind == UnitKind::Han {
                (in_full, by_initials) = (in_full & self.breaks, by_initials & self.breaks);
            }
            let written = &filtered.text()[unit.span.range()];
            let own = sounds.get(at).copied().unwrap_or_default();
            // Punctuation need not be typed, but Han characters part there only if the typing does.
            let is_optional = unit.kind == UnitKind::Mark && at > start;
            reach = if is_optional { reach } else { unit.span.end };
            let step = |used| self.as_written(used, written) | Progress::from(is_optional) << used;
            in_full = advance(in_full, |used| step(used) | self.as_syllable(used, own));
            by_initials = advance(by_initials, |used| step(used) | self.as_initial(used, own));
            match in_full | by_initials {
                0 => return None,
                progress if progress >> self.chars.len() != 0 => return Some(at + 1),
                _ => {}
            }
        }
        None
    }

    fn as_initial(&self, used: usize, sounds: Sounds) -> Progress {
        Progress::from(sounds.initial().map(u32::from) == Some(self.chars[used])) << (used + 1)
    }

    fn as_written(&self, used: usize, unit: &[u32]) -> Progress {
        let rest = &self.chars[used..];
        let matches = rest.starts_with(unit) || !self.is_finished && unit.starts_with(rest);
        Progress::from(matches) << (used + unit.len().min(rest.len()))
    }

    fn as_syllable(&self, used: usize, sounds: Sounds) -> Progress {
        let mut progress = 0;
        if !sounds.iter().any(|sound| u32::from(sound.letters().as_bytes()[0]) == self.chars[used])
        {
            return 0;
        }
        for end in used + 1..=(used + MAX_LETTERS).min(self.chars.len()) {
            let letters = to_string(&self.chars[used..end]);
            let (is_open, loose) = (end == self.chars.len() && !self.is_finished, loose(&letters));
            let right = sounds.iter().next().map_or("", Syllable::letters);
            let matches = is_open && right.starts_with(&letters)
                || sounds.iter().any(|sound| sound.loose() == loose);
            progress |= Progress::from(matches) << end;
            if self.breaks >> end & 1 == 1 {
                break;
            }
        }
        progress
    }
}

/// All that `step` leads to from the members of `progress`.
fn advance(progress: Progress, step: impl Fn(usize) -> Progress) -> Progress {
    let used =
        (0..Progress::BITS - progress.leading_zeros()).filter(|used| progress >> used & 1 == 1);
    used.fold(0, |next, used| next | step(used as usize))
}
