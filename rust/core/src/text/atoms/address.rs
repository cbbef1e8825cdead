//! Web and e-mail addresses. They are ASCII, so Chinese text and punctuation end them.

use super::grapheme_end;
use crate::text::MAX_TOKEN_LENGTH;
use crate::text::symbol::{self, Symbol};

/// The longest part before the @ that RFC 5321 allows.
const MAX_MAILBOX_LENGTH: usize = 64;

/// The address that `text` begins with, given the length of its first word.
pub fn scan(text: &[u32], word_length: usize) -> Option<(Symbol, usize)> {
    let text = &text[..text.len().min(MAX_TOKEN_LENGTH)];
    let (symbol, length) = if starts_with(&text[word_length..], "://") {
        (symbol::URL, url_length(text, word_length + 3)?)
    } else if let Some(length) = email_length(text, word_length) {
        (symbol::EMAIL, length)
    } else if starts_with(text, "www.") {
        (symbol::URL, url_length(text, 4)?)
    } else {
        return None;
    };
    (length >= word_length).then(|| (symbol, grapheme_end(text, length - 1)))
}

fn ascii(code: u32) -> u8 {
    if code < 0x80 { code as u8 } else { 0 }
}

fn starts_with(text: &[u32], prefix: &str) -> bool {
    text.len() >= prefix.len()
        && prefix.bytes().zip(text).all(|(byte, &code)| ascii(code).to_ascii_lowercase() == byte)
}

/// Where a URL ends, given where its host starts. Closing punctuation belongs to the sentence.
fn url_length(text: &[u32], host: usize) -> Option<usize> {
    let (mut end, mut depth) = (None, 0);
    for (at, &code) in text.iter().enumerate().skip(host) {
        match ascii(code) {
            b'(' | b'[' => depth += 1,
            b')' | b']' if depth > 0 => (depth, end) = (depth - 1, Some(at + 1)),
            b')' | b']' | b'"' | b'<' | b'>' | b'`' | b'{' | b'}' | b'|' | b'\\' | b'^' => break,
            b'.' | b',' | b';' | b':' | b'!' | b'?' | b'\'' | b'*' => {}
            byte if byte.is_ascii_graphic() => end = Some(at + 1),
            _ => break,
        }
    }
    end
}

fn email_length(text: &[u32], word_length: usize) -> Option<usize> {
    let run = |from: usize, limit: usize, signs: &[u8]| {
        let bytes = text[from..].iter().take(limit).map(|&code| ascii(code));
        from + bytes.take_while(|byte| byte.is_ascii_alphanumeric() || signs.contains(byte)).count()
    };
    let is = |at: usize, byte| text.get(at).is_some_and(|&code| ascii(code) == byte);
    let mailbox_end = run(word_length, MAX_MAILBOX_LENGTH.saturating_sub(word_length), b"._%+-");
    if !is(mailbox_end, b'@') {
        return None;
    }
    let (mut dot, mut labels, mut end) = (mailbox_end, 0, None);
    loop {
        let label_end = run(dot + 1, usize::MAX, b"-");
        if label_end == dot + 1 {
            return end;
        }
        labels += 1;
        end = (labels > 1).then_some(label_end);
        if !is(label_end, b'.') {
            return end;
        }
        dot = label_end;
    }
}
