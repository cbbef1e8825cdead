//! The kinds of characters and of tokens.

use std::sync::LazyLock;

use unicode_properties::{
    GeneralCategory as Category, GeneralCategoryGroup as Group, UnicodeEmoji,
    UnicodeGeneralCategory,
};

/// What a character or a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Chinese characters of every CJK extension, with 〇 and 々.
    Han,
    /// Letters of an alphabet: Latin, Greek, Cyrillic and so on.
    Letters,
    /// Digits.
    Number,
    /// Japanese hiragana and katakana.
    Kana,
    /// Korean.
    Hangul,
    /// A web address. Only tokens have this kind.
    Url,
    /// An e-mail address. Only tokens have this kind.
    Email,
    /// A pictograph, or a sequence of them.
    Emoji,
    /// Punctuation.
    Punctuation,
    /// White space, as Python's `str.isspace` has it.
    Space,
    /// Anything else: signs, marks, controls and lone surrogates.
    Symbol,
}

/// A character's kind, and whether it can share a grapheme cluster with any neighbour.
type Properties = (Kind, bool);

static PROPERTIES: LazyLock<Box<[Properties]>> =
    LazyLock::new(|| (0..=0xFFFF).map(compute_properties).collect());

#[inline]
fn properties(code: u32) -> Properties {
    PROPERTIES.get(stand_in(code) as usize).copied().unwrap_or_else(|| compute_properties(code))
}

/// One character for all common Han ones, which Unicode's tables treat alike. Looking that up
/// instead leaves the processor's cache to the model.
#[inline]
pub(crate) fn stand_in(code: u32) -> u32 {
    std::hint::select_unpredictable(is_common_han(code), 0x4E00, code)
}

#[inline]
pub(crate) fn is_common_han(code: u32) -> bool {
    (0x4E00..=0x9FFF).contains(&code)
}

impl Kind {
    /// The kind of a character.
    #[inline]
    pub fn of(code: u32) -> Self {
        properties(code).0
    }

    /// Whether this is the stuff of words, rather than blanks, punctuation and signs.
    #[inline]
    pub fn is_word(self) -> bool {
        !matches!(self, Self::Emoji | Self::Punctuation | Self::Space | Self::Symbol)
    }

    /// Whether this is what alphabetic words and numbers are made of.
    #[inline]
    pub fn is_alphanumeric(self) -> bool {
        matches!(self, Self::Letters | Self::Number)
    }
}

/// Whether the character is one of A to Z, in either case.
#[inline(always)]
pub fn is_ascii_letter(code: u32) -> bool {
    (code | 0x20).wrapping_sub('a'.into()) < 26
}

/// False when the character ends a grapheme cluster before any other such character.
#[inline]
pub fn may_cluster(code: u32) -> bool {
    properties(code).1
}

fn compute_properties(code: u32) -> Properties {
    let Some(c) = char::from_u32(code) else { return (Kind::Symbol, false) };
    match code {
        0x4E00..=0x9FFF | 0x3400..=0x4DBF | 0xF900..=0xFAFF | 0x2_0000..=0x3_FFFD => {
            return (Kind::Han, false);
        }
        0x3005 | 0x3007 | 0x3021..=0x3029 | 0x2E80..=0x2FD5 => return (Kind::Han, false),
        0xAC00..=0xD7A3 | 0x3131..=0x318E => return (Kind::Hangul, false),
        0x1100..=0x11FF | 0xA960..=0xA97F | 0xD7B0..=0xD7FF => return (Kind::Hangul, true),
        0x3041..=0x3096 | 0x309D..=0x309F | 0x30A1..=0x30FA | 0x30FC..=0x30FF => {
            return (Kind::Kana, false);
        }
        0x31F0..=0x31FF | 0xFF66..=0xFF9F => return (Kind::Kana, code >= 0xFF9E),
        0xE000..=0xF8FF => return (Kind::Symbol, false),
        _ if c.is_whitespace() || matches!(code, 0x1C..=0x1F) => return (Kind::Space, c == '\r'),
        _ => {}
    }
    let (category, group) = (c.general_category(), c.general_category_group());
    let kind = match group {
        Group::Letter => Kind::Letters,
        Group::Punctuation => Kind::Punctuation,
        Group::Symbol if c.is_emoji_char() => Kind::Emoji,
        _ if category == Category::DecimalNumber => Kind::Number,
        _ if category == Category::LetterNumber => Kind::Letters,
        _ => Kind::Symbol,
    };
    let clustering_letter = matches!(code, 0xD4E | 0xE33 | 0xEB3);
    let clustering_sign = matches!(category, Category::Format | Category::Unassigned);
    (kind, code > 0xFFFF || group == Group::Mark || clustering_sign || clustering_letter)
}
