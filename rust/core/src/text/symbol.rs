//! Symbols: what the models see in place of text.
//!
//! The symbol of a single character is its folded code point. Atoms of several characters share
//! one symbol for their shape, taken from the surrogate range, where no character lives.
//! Stored models depend on these values.

use crate::text::fold::fold;
use crate::text::kind::{Kind, is_common_han};

/// A folded character, or the shape of a longer atom.
pub type Symbol = u16;

/// White space, and what lies before and after a text.
pub const BLANK: Symbol = 0xD800;
/// A word of two or more letters, or of letters and digits.
pub const LETTERS: Symbol = 0xD801;
/// One or two digits.
pub const SMALL_NUMBER: Symbol = 0xD802;
/// Four digits.
pub const YEAR_NUMBER: Symbol = 0xD803;
/// Any other number, clock time or version.
pub const NUMBER: Symbol = 0xD804;
/// A number with a percent sign.
pub const PERCENTAGE: Symbol = 0xD805;
/// A Han character beyond the Basic Multilingual Plane.
pub const RARE_HAN: Symbol = 0xD806;
/// A run of kana.
pub const KANA: Symbol = 0xD807;
/// A run of Hangul.
pub const HANGUL: Symbol = 0xD808;
/// A web address.
pub const URL: Symbol = 0xD809;
/// An e-mail address.
pub const EMAIL: Symbol = 0xD80A;
/// An emoji.
pub const EMOJI: Symbol = 0xD80B;
/// A lone surrogate, or a sign beyond the Basic Multilingual Plane.
pub const OTHER: Symbol = 0xD80C;
/// A word that the user has forced.
pub const USER_WORD: Symbol = 0xD80D;
/// Never the symbol of an atom.
pub const NONE: Symbol = 0xFFFF;

/// The name and kind of each reserved symbol, from [`BLANK`] on.
const RESERVED: [(&str, Kind); 14] = [
    ("<blank>", Kind::Space),
    ("<letters>", Kind::Letters),
    ("<small number>", Kind::Number),
    ("<year number>", Kind::Number),
    ("<number>", Kind::Number),
    ("<percentage>", Kind::Number),
    ("<rare han>", Kind::Han),
    ("<kana>", Kind::Kana),
    ("<hangul>", Kind::Hangul),
    ("<url>", Kind::Url),
    ("<email>", Kind::Email),
    ("<emoji>", Kind::Emoji),
    ("<other>", Kind::Symbol),
    ("<user word>", Kind::Han),
];

/// Joins the parts of a foreign name. It is the one mark that a model may put inside a word.
const NAME_DOT: Symbol = '·' as Symbol;

#[inline]
fn reserved(symbol: Symbol) -> Option<&'static (&'static str, Kind)> {
    RESERVED.get(usize::from(symbol.wrapping_sub(BLANK)))
}

/// The symbol of an atom of one character.
#[inline]
pub fn of(code: u32) -> Symbol {
    let folded = fold(code);
    if is_common_han(folded) { folded as Symbol } else { of_folded(folded) }
}

fn of_folded(code: u32) -> Symbol {
    let folded = match char::from_u32(code) {
        Some('「') => '“',
        Some('」') => '”',
        Some('『') => '‘',
        Some('』') => '’',
        Some('•' | '‧' | '・') => '·',
        Some('○') => '〇',
        Some(folded) => folded,
        None => return OTHER,
    };
    let own = Symbol::try_from(u32::from(folded)).ok().filter(|&symbol| symbol != NONE);
    match Kind::of(folded.into()) {
        Kind::Han => own.unwrap_or(RARE_HAN),
        Kind::Letters => own.unwrap_or(LETTERS),
        Kind::Number => SMALL_NUMBER,
        Kind::Kana => KANA,
        Kind::Hangul => HANGUL,
        Kind::Emoji => EMOJI,
        Kind::Space => BLANK,
        _ => own.unwrap_or(OTHER),
    }
}

/// The kind of the atoms that have this symbol.
#[inline]
pub fn kind(symbol: Symbol) -> Kind {
    reserved(symbol).map_or_else(|| Kind::of(symbol.into()), |&(_, kind)| kind)
}

/// Whether an atom with this symbol is always a word by itself.
#[inline]
pub fn stands_alone(symbol: Symbol) -> bool {
    match kind(symbol) {
        Kind::Han => symbol == USER_WORD,
        Kind::Letters => symbol == LETTERS,
        Kind::Number => false,
        _ => symbol != NAME_DOT,
    }
}

/// The symbol for people to read: its character, or a name such as `<number>`.
pub fn name(symbol: Symbol) -> String {
    match reserved(symbol) {
        Some((name, _)) => (*name).to_owned(),
        None => crate::text::to_char(symbol.into()).to_string(),
    }
}

/// The symbol that has this [`name`], or the symbol of this one character.
pub fn from_name(name: &str) -> Option<Symbol> {
    match name.chars().collect::<Vec<_>>()[..] {
        [c] => Some(of(c.into())),
        _ => (BLANK..).zip(RESERVED).find(|(_, known)| known.0 == name).map(|(symbol, _)| symbol),
    }
}
