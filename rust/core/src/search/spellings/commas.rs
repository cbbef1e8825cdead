//! A comma between digits may part two numbers or the thousands of one. Where it could be either,
//! a document has the terms of both readings.

use crate::Span;
use crate::search::grams::{GramKind, find_grams};
use crate::search::terms::Analyzed;

const COMMA: u32 = ',' as u32;

/// Visits the terms of the reading that the text's own grams do not have.
pub fn for_each_term(text: &Analyzed, mut visit: impl FnMut(Span, &[u32])) {
    let chars = text.filtered.text();
    // 100，200 is two numbers, but it folds to the text of one, which may be what is typed.
    if text.filtered.may_join_numbers() {
        for_each_new_term(text, chars, &mut visit);
    }
    // The comma of uv400,480g may just as well end a model number.
    let after_letters = text
        .grams
        .windows(2)
        .filter(|pair| pair[0].kind == GramKind::Letters && pair[0].span.end == pair[1].span.start);
    let places = after_letters.flat_map(|pair| pair[1].span.range());
    let mut commas = places.filter(|&at| chars[at] == COMMA).peekable();
    if commas.peek().is_some() {
        let mut parted = chars.to_vec();
        commas.for_each(|at| parted[at] = ';'.into());
        for_each_new_term(text, &parted, visit);
    }
}

/// Visits the terms of the other numbers that the text would have with the marks of `written`.
fn for_each_new_term(text: &Analyzed, written: &[u32], mut visit: impl FnMut(Span, &[u32])) {
    let mut grams = Vec::new();
    find_grams(written, text.filtered.units(), text.analyzer.spellings(), &mut grams);
    let is_new = |span: Span| !matches!(text.grams[text.grams_in(span)], [it] if it.span == span);
    for at in (0..grams.len()).filter(|&at| is_new(grams[at].span)) {
        text.with_grams(&grams).for_each_gram_term(at..grams.len().min(at + 2), &mut visit);
    }
}
