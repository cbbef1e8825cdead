//! Bytes to text. Every file and stream that hancut reads is decoded here.
//!
//! Encodings are those of the WHATWG Encoding Standard, in which `gb18030` and `big5` are what
//! Windows saves. A byte-order mark wins over the encoding that was named, and is removed.

use encoding_rs::DecoderResult;
pub use encoding_rs::{Encoding, UTF_8};

use crate::{Error, Result};

/// The encoding that has this label, such as `utf-8`, `gb18030`, `big5` or `utf-16`.
pub fn named(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Error::Argument(format!("unknown encoding {label:?}; use utf-8, gb18030, big5 or the like"))
    })
}

/// Bytes that are not text in their encoding.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("line {line}: this is not {} text", encoding.name())]
pub struct NotText {
    /// The line that holds them, from 1.
    pub line: usize,
    /// The encoding that they were read in.
    pub encoding: &'static Encoding,
}

/// The text of a whole file. Line endings stay as they are.
pub fn decode(bytes: &[u8], encoding: &'static Encoding) -> std::result::Result<String, NotText> {
    let mut text = String::new();
    Decoder::new(encoding).push(bytes, true, &mut text).map(|()| text)
}

/// Decodes a stream piece by piece. A piece may end inside a character.
pub struct Decoder {
    /// `None` once the stream has ended.
    decoder: Option<encoding_rs::Decoder>,
    line: usize,
}

impl Decoder {
    /// A decoder at the start of a stream.
    pub fn new(encoding: &'static Encoding) -> Self {
        Self { decoder: Some(encoding.new_decoder()), line: 1 }
    }

    /// Appends the text of `bytes`. Pieces after the last one are ignored.
    pub fn push(
        &mut self,
        bytes: &[u8],
        is_last: bool,
        text: &mut String,
    ) -> std::result::Result<(), NotText> {
        let Some(decoder) = &mut self.decoder else { return Ok(()) };
        let start = text.len();
        text.reserve(decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or(0));
        let (outcome, _) = decoder.decode_to_string_without_replacement(bytes, text, is_last);
        self.line += text[start..].bytes().filter(|&byte| byte == b'\n').count();
        let fault = NotText { line: self.line, encoding: decoder.encoding() };
        self.decoder.take_if(|_| is_last);
        if outcome == DecoderResult::InputEmpty { Ok(()) } else { Err(fault) }
    }
}

/// A list as it looks in an editor: with `\n` after each line, and without the invisible characters
/// that come with pasting and with joining files, which would keep an entry from matching.
pub fn tidy_list(text: &str) -> String {
    let tidy = |c| match c {
        '\r' => Some('\n'),
        '\u{A0}' => Some(' '),
        '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' => None,
        '\u{1A}' | '\u{2060}' | '\u{FEFF}' => None,
        c => Some(c),
    };
    text.split("\r\n").flat_map(|line| line.chars().filter_map(tidy).chain(['\n'])).collect()
}

/// A line of a list without the remark at its end. The sign in `C#` or `#1` starts none.
pub(crate) fn without_comment(line: &str) -> &str {
    let is_comment = |&(at, _): &(usize, &str)| {
        line[..at].ends_with(char::is_whitespace)
            && line[at + 1..].starts_with(|c: char| c.is_whitespace() || !c.is_ascii())
    };
    line.match_indices('#').find(is_comment).map_or(line, |(at, _)| &line[..at])
}
