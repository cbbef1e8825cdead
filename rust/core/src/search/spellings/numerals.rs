//! The `numerals` filter: numbers in plain digits.
//!
//! 第二十三条 is 第23条, 两杯 is 2杯, 3,500 is 3500, 1.5万 is 15000, and 256GB is 256g. A number of
//! one character is part of too many words to be read everywhere, so 三星 is not 3星.

use std::ops::Range;

use super::Spelling;
use super::quantities::{is_idiom, is_ordinal, is_over, measure_ends};
use crate::search::grams::{GramKind, WHOLE};
use crate::search::terms::Analyzed;
use crate::text::numerals::{self, Numeral};
use crate::text::{from_str, to_string};

/// The units of measure that people type without their last letter.
const CUT_SHORT: [&str; 5] = ["kb", "mb", "gb", "tb", "mah"];

pub fn find(text: &Analyzed, found: &mut Vec<Spelling>) {
    let mut at = 0;
    while let Some(gram) = text.grams.get(at) {
        let (mut length, first) = (1, text.filtered.text()[gram.span.start as usize]);
        match gram.kind {
            GramKind::Han if Numeral::of(first).is_some() => {
                if let Some((grams, digits)) = read(text, at) {
                    length = grams.len();
                    found.extend(in_digits(text, grams, &digits));
                }
            }
            GramKind::Number => {
                found.extend(plain_digits(text, at));
                found.extend(multiplied(text, at));
            }
            GramKind::Letters if follows_number(text, at) => found.extend(cut_short(text, at)),
            _ => {}
        }
        at += length;
    }
}

/// Where the 万 of 5万 or the 千亿 of 2千亿 ends, if the gram `at` is digits, and its zeros.
/// Digits before a lone 百 are seldom hundreds: 360百科.
pub(super) fn magnitudes(text: &Analyzed, at: usize) -> Option<(usize, usize)> {
    let (mut end, mut last, mut zeros) = (at + 1, 10, 0);
    while text.grams[at].kind == GramKind::Number
        && text.is_joined(end)
        && let Some(Numeral::Magnitude(next)) = Numeral::of(text.form(end).text[0])
        && next > last
    {
        (end, last, zeros) = (end + 1, next, zeros + next.ilog10() as usize);
    }
    (zeros > 2).then_some((end, zeros))
}

/// Digits times their magnitudes, unless those start a word as in 2024万圣节, or the number has
/// more parts as 1万2千 has.
fn multiplied(text: &Analyzed, at: usize) -> Option<Spelling> {
    let (end, zeros) = magnitudes(text, at)?;
    let is_numeral = |at: usize| {
        text.grams[at].kind == GramKind::Number || Numeral::of(text.form(at).text[0]).is_some()
    };
    let is_rest = text.touches(at)
        && matches!(Numeral::of(text.form(at - 1).text[0]), Some(Numeral::Magnitude(_)));
    let is_quantity = is_over(text, end) || measure_ends(text, end).next().is_some();
    let is_alone =
        || !(text.touches(end) && is_numeral(end)) && text.is_aligned(text.span_of(at..end))[1];
    (!is_rest && (is_quantity || is_alone())).then_some(Spelling {
        grams: at..end,
        text: numerals::shifted(text.form(at).text, zeros)?,
        kind: GramKind::Number,
        stands_alone: true,
        joins: [true; 2],
    })
}

/// What stands for a numeral that is only the end of a word, as in 统一天下. Such a text holds 一天
/// as it is typed, but does not mean 1天.
pub fn accident(numeral: &[u32]) -> Vec<u32> {
    [&[WHOLE], numeral].concat()
}

/// The other ways to write the gram `at`, for an index that has no canonical spellings.
pub fn other_spellings(text: &Analyzed, at: usize, canonical: &[u32]) -> Vec<Vec<u32>> {
    let canonical = to_string(canonical);
    let in_full = CUT_SHORT.iter().filter(|unit| unit[..unit.len() - 1] == canonical);
    let in_full = in_full.filter(|_| follows_number(text, at)).map(|unit| from_str(unit));
    let groups = Vec::from_iter(canonical.as_bytes().rchunks(3).rev());
    let is_long = groups.len() > 1 && canonical.bytes().all(|digit| digit.is_ascii_digit());
    let with_commas = is_long.then(|| groups.join(&b',').into_iter().map(u32::from).collect());
    let mixed = numerals::mixed_spelling(&canonical);
    in_full.chain(with_commas).chain(mixed).chain(numerals::spellings(&canonical)).collect()
}

/// Where the number that starts with the gram `at` ends, and its plain digits.
pub(super) fn number_at(text: &Analyzed, at: usize) -> Option<(usize, Vec<u32>)> {
    let form = text.form(at);
    if form.gram.kind == GramKind::Number {
        let spelling = multiplied(text, at).or_else(|| plain_digits(text, at));
        return Some(spelling.map_or((at + 1, form.text.into()), |it| (it.grams.end, it.text)));
    }
    Numeral::of(form.text[0])?;
    read(text, at).map(|(grams, digits)| (grams.end, from_str(&digits)))
}

fn read(text: &Analyzed, at: usize) -> Option<(Range<usize>, String)> {
    let start = text.grams[at].span.start;
    let (length, digits) = numerals::read(&text.filtered.text()[start as usize..])?;
    Some((at..at + length, digits))
}

fn in_digits(text: &Analyzed, grams: Range<usize>, digits: &str) -> Option<Spelling> {
    let (at, span) = (grams.start, text.span_of(grams.clone()));
    let is_number = grams.len() > 1 || is_ordinal(text, at);
    let mut spelling = Spelling {
        stands_alone: grams.len() > 1,
        grams,
        text: from_str(digits),
        kind: GramKind::Number,
        joins: [is_number, true],
    };
    if is_number || text.words_at(span.start).any(|word| word == span) {
        return Some(spelling);
    }
    let measure_end = measure_ends(text, at + 1).last()?;
    if is_idiom(text, at..measure_end) {
        return None;
    }
    if !text.is_aligned(span)[0] {
        spelling.text = accident(text.form(at).text);
    }
    Some(spelling)
}

/// A number without commas, without a fraction of zeros, and as a quantity without leading zeros.
fn plain_digits(text: &Analyzed, at: usize) -> Option<Spelling> {
    let written = text.form(at).text;
    let is_plain = |code: &u32| !matches!(char::from_u32(*code), Some(',' | '.'));
    if written[0] != u32::from('0') && written.iter().all(is_plain) {
        return None;
    }
    let number = to_string(written).replace(',', "");
    let mut plain = match number.split_once('.') {
        Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => whole,
        _ => &number,
    };
    if !plain.contains('.') && measure_ends(text, at + 1).next().is_some() {
        plain = &plain[plain.find(|digit| digit != '0').unwrap_or(0)..];
    }
    let (grams, text, kind) = (at..at + 1, from_str(plain), GramKind::Number);
    (text != written).then_some(Spelling {
        grams,
        text,
        kind,
        stands_alone: true,
        joins: [true; 2],
    })
}

fn cut_short(text: &Analyzed, at: usize) -> Option<Spelling> {
    let written = text.form(at).text;
    let is_its = |unit: &&str| unit.chars().map(u32::from).eq(written.iter().copied());
    CUT_SHORT.iter().any(is_its).then(|| Spelling {
        grams: at..at + 1,
        text: written[..written.len() - 1].to_vec(),
        kind: GramKind::Letters,
        stands_alone: false,
        joins: [true, false],
    })
}

fn follows_number(text: &Analyzed, at: usize) -> bool {
    text.is_joined(at) && text.grams[at - 1].kind == GramKind::Number
}
