//! Alphabetic words and numbers: `don't`, `Wi-Fi`, `C++`, `v2.10.3`, `1,024.5`, `12:30`, `8%`.

use super::grapheme_end;
use crate::text::fold::narrow;
use crate::text::kind::{Kind, is_ascii_letter, is_common_han};
use crate::text::symbol::{self, Symbol};
use crate::text::{MAX_TOKEN_LENGTH, to_char};

/// [`scan`] for the commonest case: ASCII letters before something that can neither join them to
/// more nor make them the start of an address.
#[inline(always)]
pub fn scan_plain(text: &[u32]) -> Option<(Symbol, usize)> {
    let text = &text[..text.len().min(MAX_TOKEN_LENGTH)];
    let length = text.iter().position(|&code| !is_ascii_letter(code))?;
    let next = text[length];
    let ends = is_common_han(next) || matches!(to_char(next), ' ' | '(' | ')' | '，' | '。' | '）');
    match length {
        _ if !ends => None,
        0 => None,
        1 => Some(((text[0] | 0x20) as Symbol, 1)),
        _ => Some((symbol::LETTERS, length)),
    }
}

/// The symbol and the length of the word or number that `text` begins with.
pub fn scan(text: &[u32]) -> (Symbol, usize) {
    let (mut end, mut letters, mut digits) = (0, 0, 0);
    let mut last = Kind::Space;
    // Most words are plain ASCII letters, of which only the last can have a mark on it.
    let run = text.iter().take(MAX_TOKEN_LENGTH).take_while(|&&code| is_ascii_letter(code)).count();
    if run > 1 {
        (end, letters, last) = (run - 1, run - 1, Kind::Letters);
    }
    while let Some(&code) = text.get(end) {
        let joined = !Kind::of(code).is_alphanumeric();
        if joined && !joins(last, &text[end..], letters > 0) {
            break;
        }
        let at = end + usize::from(joined);
        let next = grapheme_end(text, at);
        if next > MAX_TOKEN_LENGTH {
            break;
        }
        (end, last) = (next, Kind::of(text[at]));
        *(if last == Kind::Number { &mut digits } else { &mut letters }) += 1;
    }
    let suffix = suffix_length(last, end, &text[end..]);
    let has_suffix = suffix > 0 && grapheme_end(text, end + suffix - 1) <= MAX_TOKEN_LENGTH;
    let symbol = match (letters, digits) {
        (0, _) if has_suffix => symbol::PERCENTAGE,
        (0, 1 | 2) if digits == end => symbol::SMALL_NUMBER,
        (0, 4) if digits == end => symbol::YEAR_NUMBER,
        (0, _) => symbol::NUMBER,
        (1, 0) if !has_suffix => symbol::of(text[0]),
        _ => symbol::LETTERS,
    };
    (symbol, if has_suffix { grapheme_end(text, end + suffix - 1) } else { end })
}

/// Whether the mark that `rest` begins with joins what came before it to what follows.
fn joins(before: Kind, rest: &[u32], has_letters: bool) -> bool {
    let [mark, after, ..] = *rest else { return false };
    let after = Kind::of(after);
    if !after.is_alphanumeric() {
        return false;
    }
    let between = |kind| before == kind && after == kind;
    let digits_follow = |count| {
        let digits = rest[1..].iter().take(count + 1);
        digits.take_while(|&&code| Kind::of(code) == Kind::Number).count() == count
    };
    match to_char(narrow(mark)) {
        '_' => true,
        // "1.Introduction" is a list item, and "1990-1995" a range.
        '.' => has_letters || between(Kind::Number),
        '-' => has_letters,
        '\'' | '’' | '&' => between(Kind::Letters),
        // The full-width comma separates clauses, never thousands.
        ',' => mark == u32::from(',') && between(Kind::Number) && digits_follow(3),
        ':' => between(Kind::Number) && digits_follow(2),
        '/' | '·' | '∶' => between(Kind::Number) && !has_letters,
        _ => false,
    }
}

/// The length of the signs that `rest` begins with and that end a word of `length` characters.
fn suffix_length(last: Kind, length: usize, rest: &[u32]) -> usize {
    let sign = |at: usize| rest.get(at).map(|&code| to_char(narrow(code)));
    match (last, sign(0)) {
        (Kind::Number, Some('%' | '‰')) => 1,
        (Kind::Letters, Some('+')) if sign(1) == Some('+') => 2,
        // Only after one letter, because microblogs put topics between two #.
        (Kind::Letters, Some('#')) if length == 1 => 1,
        _ => 0,
    }
}

/// Whether a user word may start or end `at` a place inside an alphabetic word: beside the hyphen
/// of `GPT-4`, but not within a run of letters and digits, `don't` or a version.
pub fn may_split_word(word: &[u32], at: usize) -> bool {
    let is_digit = |at: usize| word.get(at).is_some_and(|&code| Kind::of(code) == Kind::Number);
    let separates = |at: usize| {
        matches!(to_char(narrow(word[at])), '-' | '.' | '_' | '&')
            && !(at > 0 && is_digit(at - 1) && is_digit(at + 1))
    };
    separates(at) || separates(at - 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::atoms::first_atom;

    #[test]
    fn the_quick_scan_agrees_with_the_rules() {
        let alphabet = crate::text::from_str("aaaZww ()，。）中.@:/1+\u{301}");
        let (mut random, mut quick) = (fastrand::Rng::with_seed(3), 0);
        for _ in 0..20_000 {
            let text = Vec::from_iter((0..8).map(|_| alphabet[random.usize(..alphabet.len())]));
            if let Some(found) = scan_plain(&text) {
                assert_eq!(found, first_atom(&text), "{text:?}");
                quick += 1;
            }
        }
        assert!(quick > 1000);
    }
}
