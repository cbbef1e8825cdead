//! The `asciifolding` character filter: Latin letters lose their accents.

use unicode_normalization::UnicodeNormalization;

use super::offsets::Rewriter;
use crate::text::kind::is_ascii_letter;

/// Letters that Unicode does not take apart, in lower case, each with its ASCII spelling.
const SPELLINGS: [(&str, &str); 25] = [
    ("ɑɐ", "a"),
    ("æ", "ae"),
    ("ƀɓ", "b"),
    ("ƈȼ", "c"),
    ("ðđɖɗ", "d"),
    ("ǝəɛ", "e"),
    ("ƒ", "f"),
    ("ǥɠɡ", "g"),
    ("ħ", "h"),
    ("ıɨ", "i"),
    ("ȷɉ", "j"),
    ("ƙ", "k"),
    ("łŀƚ", "l"),
    ("ŋɲ", "n"),
    ("øɔɵ", "o"),
    ("œ", "oe"),
    ("ƥ", "p"),
    ("ĸ", "q"),
    ("ɍ", "r"),
    ("ß", "ss"),
    ("ŧƭ", "t"),
    ("þ", "th"),
    ("ʉ", "u"),
    ("ƴɏ", "y"),
    ("ƶȥ", "z"),
];

fn is_accent(code: u32) -> bool {
    (0x300..0x370).contains(&code)
}

/// Whether the character is in a block of accents or of Latin letters beyond ASCII.
#[inline]
fn may_change(code: u32) -> bool {
    (0xC0..0x370).contains(&code) | (0x1E00..0x1F00).contains(&code)
}

/// A Latin letter in ASCII, in its own case.
pub(crate) fn ascii_spelling(code: u32) -> Option<String> {
    let base = char::from_u32(code).filter(|_| may_change(code) || is_ascii_letter(code))?;
    let base = base.nfd().next()?;
    if base.is_ascii_alphabetic() {
        return Some(base.into());
    }
    let lower = base.to_lowercase().next()?;
    let (_, spelling) = SPELLINGS.iter().find(|(letters, _)| letters.contains(lower))?;
    Some(if lower == base { spelling.to_string() } else { spelling.to_uppercase() })
}

pub(super) fn apply(text: &mut Rewriter) {
    let input = text.input();
    // Without an early exit this runs on vectors, and most texts end here.
    if !input.iter().fold(false, |found, &code| found | may_change(code)) {
        return;
    }
    let mut done = 0;
    while let Some(distance) = input[done..].iter().position(|&code| may_change(code)) {
        let at = done + distance;
        let letter = at - usize::from(distance > 0 && is_accent(input[at]));
        done = at + 1 + input[at + 1..].iter().take_while(|&&code| is_accent(code)).count();
        if let Some(spelling) = ascii_spelling(input[letter]) {
            text.replace(letter..done, spelling.bytes().map(u32::from));
        }
    }
}
