//! Text as code points, and offsets into it.
//!
//! Text is `&[u32]` rather than `&str`, because Python strings may hold lone surrogates.

pub(crate) mod atoms;
pub mod encoding;
pub(crate) mod fold;
pub(crate) mod kind;
pub mod numerals;
mod span_index;
pub(crate) mod symbol;

use std::hint::select_unpredictable;
use std::ops::Range;
use std::str::FromStr;

use crate::{Error, Result};

pub use kind::Kind;
pub(crate) use span_index::SpanIndex;

/// The most characters in one text. Offsets in every unit then fit 32 bits.
pub const MAX_TEXT_LENGTH: usize = 100_000_000;

/// The most characters in one token. Longer ones are split.
pub const MAX_TOKEN_LENGTH: usize = 255;

/// A half-open range of a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first offset inside.
    pub start: u32,
    /// The first offset after.
    pub end: u32,
}

impl Span {
    /// The same, so many offsets later.
    #[inline]
    pub fn shifted(self, by: u32) -> Self {
        Self { start: self.start + by, end: self.end + by }
    }

    /// The span from `start` up to `end`.
    #[inline]
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The span as an index into a slice.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// How much the span covers.
    #[inline]
    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    /// Whether the span covers nothing.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// Refuses a text of more than [`MAX_TEXT_LENGTH`] characters.
#[inline]
pub fn check_length(length: usize) -> Result<()> {
    if length <= MAX_TEXT_LENGTH {
        return Ok(());
    }
    Err(Error::Limit(format!(
        "the text has {length} characters and the limit is {MAX_TEXT_LENGTH}; pass it in parts"
    )))
}

/// The code points of `text`.
pub fn from_str(text: &str) -> Vec<u32> {
    text.chars().map(u32::from).collect()
}

/// The character at a code point, or U+FFFD for a lone surrogate.
#[inline]
pub fn to_char(code: u32) -> char {
    char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// `text` as a string, with U+FFFD for each lone surrogate.
pub fn to_string(text: &[u32]) -> String {
    text.iter().map(|&code| to_char(code)).collect()
}

/// Appends `text` as UTF-8, with U+FFFD for each lone surrogate.
pub fn push_utf8(text: &[u32], bytes: &mut Vec<u8>) {
    let mut end = bytes.len();
    bytes.resize(end + 4 * text.len(), 0);
    for &code in text {
        // Words and separators alternate too quickly to predict, so both forms are made.
        let three = 0x80_80E0 | code >> 12 | (code >> 6 & 0x3F) << 8 | (code & 0x3F) << 16;
        let (is_ascii, slot) = (code < 0x80, &mut bytes[end..end + 4]);
        end += if is_ascii | (0x800..0xD800).contains(&code) | (0xE000..0x1_0000).contains(&code) {
            slot.copy_from_slice(&select_unpredictable(is_ascii, code, three).to_le_bytes());
            select_unpredictable(is_ascii, 1, 3)
        } else {
            to_char(code).encode_utf8(slot).len()
        };
    }
    bytes.truncate(end);
}

/// What offsets count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OffsetUnit {
    /// Code points, as Python does.
    Char,
    /// UTF-8 bytes, as Rust and tantivy do. A lone surrogate counts three.
    Utf8,
    /// UTF-16 units, as Java and JavaScript do.
    Utf16,
}

impl FromStr for OffsetUnit {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let units = [("char", Self::Char), ("utf8", Self::Utf8), ("utf16", Self::Utf16)];
        Error::choose("offsets", name, &units)
    }
}

impl OffsetUnit {
    /// How many of this unit the code point takes.
    #[inline]
    pub fn width(self, code: u32) -> u32 {
        let past = |limit| u32::from(code > limit);
        match self {
            Self::Char => 1,
            Self::Utf8 => 1 + past(0x7F) + past(0x7FF) + past(0xFFFF),
            Self::Utf16 => 1 + past(0xFFFF),
        }
    }

    /// For each code point offset of `text`, its end included, the offset in this unit.
    pub fn offsets(self, text: &[u32]) -> Vec<u32> {
        let mut offsets = Vec::with_capacity(text.len() + 1);
        self.fill_offsets(text, &mut offsets);
        offsets
    }

    /// Replaces `offsets` with the [`offsets`](Self::offsets) of `text`.
    #[inline]
    pub fn fill_offsets(self, text: &[u32], offsets: &mut Vec<u32>) {
        let mut offset = 0;
        offsets.clear();
        offsets.push(offset);
        offsets.extend(text.iter().map(|&code| {
            offset += self.width(code);
            offset
        }));
    }
}

/// The `words` of `text` that are not blank, with `separator` between them, made in `buffer`.
pub fn join<'a>(
    text: &[u32],
    words: &[Span],
    separator: &[u32],
    buffer: &'a mut Vec<u32>,
) -> &'a [u32] {
    /// Short words are copied as a block of this fixed size, so that their length is no branch.
    const BLOCK: usize = 4;
    let room = words.iter().map(|word| word.len() + separator.len()).sum::<usize>() + BLOCK;
    if buffer.len() < room {
        buffer.resize(room, 0);
    }
    let is_space = |code| Kind::of(code) == Kind::Space;
    let mut end = 0;
    for word in words {
        let (start, length) = (word.start as usize, word.len());
        match text.get(start..start + BLOCK) {
            Some(block) if length <= BLOCK => buffer[end..end + BLOCK].copy_from_slice(block),
            _ => buffer[end..end + length].copy_from_slice(&text[word.range()]),
        }
        match *separator {
            [single] => buffer[end + length] = single,
            _ => buffer[end + length..][..separator.len()].copy_from_slice(separator),
        }
        // A blank word is one character or CR LF, but a space with a mark on it is not blank.
        let is_blank = is_space(text[start]) && is_space(text[start + length - 1]);
        end += if is_blank { 0 } else { length + separator.len() };
    }
    &buffer[..end.saturating_sub(separator.len())]
}
