//! The `html_strip` character filter: removes markup and decodes character references.
//!
//! Markup that is never closed stays as text. Every search that fails is remembered, so no part of
//! the input is scanned more than a few times.

use std::ops::Range;

use super::offsets::Rewriter;
use super::{CharFilter, Filtered};
use crate::analysis::Analyzer;

/// Tags that may stand inside a word. Any other tag becomes a line break.
const INLINE_TAGS: &[&str] = &[
    "a", "abbr", "acronym", "b", "basefont", "bdi", "bdo", "big", "cite", "code", "data", "del",
    "dfn", "em", "font", "i", "ins", "kbd", "mark", "nobr", "q", "rb", "ruby", "s", "samp",
    "small", "span", "strike", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr",
];

/// Longer than any named reference.
const MAX_REFERENCE_LEN: usize = 40;

impl Analyzer {
    /// `text` after this chain's `html_strip` filter alone, if it has one.
    pub(crate) fn strip_html(&self, text: &[u32]) -> Option<Filtered> {
        let filter = self.char_filters.iter().find(|f| matches!(f, CharFilter::HtmlStrip(_)))?;
        let mut stripped = Filtered::default();
        stripped.fill(text, [filter]);
        Some(stripped)
    }
}

#[derive(Debug)]
pub(crate) struct HtmlStrip {
    /// Tags that stay in the text.
    pub escaped_tags: Vec<String>,
}

impl HtmlStrip {
    pub fn apply(&self, text: &mut Rewriter) {
        let mut scanner = Scanner { html: text.input(), missing: Vec::new(), no_tag_before: 0 };
        let mut at = 0;
        while at < scanner.html.len() {
            let end = match scanner.ascii(at) {
                b'<' => self.strip_markup(&mut scanner, at, text),
                b'&' => scanner.decode_reference(at, text),
                _ => None,
            };
            at = end.unwrap_or(at + 1);
        }
    }

    /// Removes the markup that starts at `at`, if any, and returns its end.
    fn strip_markup(&self, scanner: &mut Scanner, at: usize, text: &mut Rewriter) -> Option<usize> {
        const CDATA: &str = "<![cdata[";
        let mut is_inline = true;
        let end = if scanner.has(at, "<!--") {
            scanner.find(at + 2, "-->")?.end
        } else if scanner.has(at, CDATA) {
            let close = scanner.find(at, "]]>")?;
            text.replace(at..at + CDATA.len(), None);
            text.replace(close.clone(), None);
            return Some(close.end);
        } else if matches!(scanner.ascii(at + 1), b'!' | b'?') {
            let first = scanner.ascii(at + 2);
            (first.is_ascii_alphabetic() || first == b'[').then_some(())?;
            scanner.find(at, ">")?.end
        } else {
            let (name, end) = scanner.tag(at)?;
            if self.escaped_tags.iter().any(|tag| scanner.is(&name, tag)) {
                return Some(end);
            }
            is_inline = INLINE_TAGS.iter().any(|tag| scanner.is(&name, tag));
            let opens = name.start == at + 1 && scanner.ascii(end - 2) != b'/';
            let code_end = opens.then(|| scanner.code_end(&name, end)).flatten();
            code_end.unwrap_or(end)
        };
        text.replace(at..end, (!is_inline).then_some(u32::from('\n')));
        Some(end)
    }
}

struct Scanner<'a> {
    html: &'a [u32],
    /// Closing marks that do not occur again.
    missing: Vec<&'static str>,
    /// Where the last attempt to read a tag failed.
    no_tag_before: usize,
}

impl Scanner<'_> {
    /// The character at `at` in lower case; 0xFF if it is not ASCII or is past the end.
    fn ascii(&self, at: usize) -> u8 {
        match self.html.get(at) {
            Some(&c) if c < 0x80 => (c as u8).to_ascii_lowercase(),
            _ => 0xFF,
        }
    }

    fn has(&self, at: usize, text: &str) -> bool {
        (at..).zip(text.bytes()).all(|(at, byte)| self.ascii(at) == byte.to_ascii_lowercase())
    }

    fn is(&self, name: &Range<usize>, tag: &str) -> bool {
        name.len() == tag.len() && self.has(name.start, tag)
    }

    fn skip(&self, mut at: usize, skips: impl Fn(u8) -> bool) -> usize {
        while skips(self.ascii(at)) {
            at += 1;
        }
        at
    }

    fn find(&mut self, from: usize, mark: &'static str) -> Option<Range<usize>> {
        if self.missing.contains(&mark) {
            return None;
        }
        let start = (from..self.html.len()).find(|&at| self.has(at, mark));
        if start.is_none() {
            self.missing.push(mark);
        }
        start.map(|start| start..start + mark.len())
    }

    /// The name and the end of the opening or closing tag at `start`.
    fn tag(&mut self, start: usize) -> Option<(Range<usize>, usize)> {
        let name_start = start + 1 + usize::from(self.ascii(start + 1) == b'/');
        if start < self.no_tag_before || !self.ascii(name_start).is_ascii_alphabetic() {
            return None;
        }
        let name_end = self.skip(name_start, |c| c.is_ascii_alphanumeric() || b"-_:".contains(&c));
        if !b" \t\r\n\x0C/>".contains(&self.ascii(name_end)) {
            return None;
        }
        let mut at = name_end;
        while at < self.html.len() {
            at = match self.ascii(at) {
                b'>' => return Some((name_start..name_end, at + 1)),
                b'<' => break,
                b'=' => self.quoted_end(self.skip(at + 1, |c| c.is_ascii_whitespace())),
                _ => at + 1,
            };
        }
        self.no_tag_before = at;
        None
    }

    /// The end of the quoted value at `at`, or `at` if there is none.
    fn quoted_end(&mut self, at: usize) -> usize {
        let close = match self.ascii(at) {
            b'"' => self.find(at + 1, "\""),
            b'\'' => self.find(at + 1, "'"),
            _ => None,
        };
        close.map_or(at, |close| close.end)
    }

    /// The end of a script or style sheet whose content starts at `from`.
    fn code_end(&mut self, name: &Range<usize>, from: usize) -> Option<usize> {
        let closing_tag =
            ["</script", "</style"].into_iter().find(|tag| self.is(name, &tag[2..]))?;
        let close = self.find(from, closing_tag)?;
        Some(self.find(close.end, ">").map_or(self.html.len(), |c| c.end))
    }

    /// Decodes the character reference that starts at `start`, if any, and returns its end.
    fn decode_reference(&self, start: usize, text: &mut Rewriter) -> Option<usize> {
        let name_start = start + 1 + usize::from(self.ascii(start + 1) == b'#');
        let name_end = (name_start..name_start + MAX_REFERENCE_LEN)
            .find(|&at| !self.ascii(at).is_ascii_alphanumeric())?;
        let end = match self.ascii(name_end) {
            b';' => name_end + 1,
            // A parameter of a URL, such as `&copy=1`.
            b'=' => return None,
            _ => name_end,
        };
        let reference = String::from_iter(self.html[start..end].iter().map(|&c| c as u8 as char));
        let decoded = htmlize::unescape_attribute(&reference);
        text.replace(start..end, decoded.chars().map(u32::from));
        Some(end)
    }
}
