//! The text rules: they cut text into atoms, which no method cuts further.
//!
//! An atom is a Han character, an alphabetic word, a number, an address, an emoji or a mark, with
//! whatever combines with it.

mod address;
mod grapheme;
mod word;

use std::sync::LazyLock;

use crate::text::kind::{Kind, may_cluster};
use crate::text::symbol::{self, Symbol};
use crate::text::{MAX_TOKEN_LENGTH, Span};

pub use grapheme::grapheme_end;
pub(crate) use word::may_split_word;

/// The symbol of each character that is an atom by itself, and `NONE` where a rule must decide.
static PLAIN: LazyLock<Box<[Symbol]>> = LazyLock::new(|| {
    let plain = |code| match Kind::of(code) {
        Kind::Letters | Kind::Number | Kind::Kana | Kind::Hangul => symbol::NONE,
        _ if may_cluster(code) || repeats_as_one_mark(code) => symbol::NONE,
        _ => symbol::of(code),
    };
    (0..=0xFFFF).map(plain).collect()
});

/// Dashes and ellipses are typed as two or three characters.
fn repeats_as_one_mark(code: u32) -> bool {
    matches!(char::from_u32(code), Some('—' | '―' | '─' | '…' | '⋯' | '.'))
}

/// The atoms of one text.
#[derive(Debug, Default)]
pub struct Atoms {
    /// The symbol of each atom.
    pub symbols: Vec<Symbol>,
    /// Where each atom starts in the text, and last, where the text ends.
    pub starts: Vec<u32>,
}

impl Atoms {
    /// Replaces the atoms with those of `text`.
    pub fn scan(&mut self, text: &[u32]) {
        self.scan_around(text, &[]);
    }

    /// Makes one atom of each of the sorted, disjoint `user_words` of the scanned `text`.
    pub fn force(&mut self, text: &[u32], user_words: &[Span]) {
        let (mut kept, mut next) = (0, 0);
        for word in user_words {
            let first = self.seek(next, word.start);
            let after = self.seek(first, word.end);
            if self.span(first, after) != *word {
                // What is left of a split atom, such as the 4 of GPT-4, has to be scanned anew.
                return self.scan_around(text, user_words);
            }
            self.symbols.copy_within(next..first, kept);
            self.starts.copy_within(next..=first, kept);
            kept += first - next;
            self.symbols[kept] = symbol::USER_WORD;
            (kept, next) = (kept + 1, after);
        }
        self.symbols.drain(kept..next);
        self.starts.drain(kept..next);
    }

    fn scan_around(&mut self, text: &[u32], user_words: &[Span]) {
        // There is at most one atom a character, so the loops need not check for room.
        self.symbols.resize(text.len(), 0);
        self.starts.resize(text.len() + 1, 0);
        let (mut count, mut at) = (0, 0);
        for word in user_words {
            count = self.fill(count, &text[..word.start as usize], at);
            (self.symbols[count], self.starts[count]) = (symbol::USER_WORD, word.start);
            (count, at) = (count + 1, word.end as usize);
        }
        count = self.fill(count, text, at);
        self.starts[count] = text.len() as u32;
        self.symbols.truncate(count);
        self.starts.truncate(count + 1);
    }

    /// Writes the atoms of `text[at..]` after the first `count`, and returns the new count.
    #[inline]
    fn fill(&mut self, mut count: usize, text: &[u32], mut at: usize) -> usize {
        let plain = &**PLAIN;
        while at < text.len() {
            let run_start = at;
            let slots = self.symbols[count..].iter_mut().zip(&mut self.starts[count..]);
            for (&code, (symbol, start)) in text[at..].iter().zip(slots) {
                *symbol = plain.get(code as usize).copied().unwrap_or(symbol::NONE);
                if *symbol == symbol::NONE {
                    break;
                }
                *start = at as u32;
                at += 1;
            }
            count += at - run_start;
            if at > run_start {
                // Marks and selectors belong to the character before them.
                at = grapheme_end(text, at - 1);
            }
            if at < text.len() {
                let rest = &text[at..];
                let (symbol, length) = word::scan_plain(rest).unwrap_or_else(|| first_atom(rest));
                (self.symbols[count], self.starts[count]) = (symbol, at as u32);
                (count, at) = (count + 1, at + length);
            }
        }
        count
    }

    /// The atom that holds `offset`, or the number of atoms at the text's end. The atom `from`
    /// starts no later than `offset`, and the nearer it is, the quicker.
    #[inline]
    pub fn seek(&self, from: usize, offset: u32) -> usize {
        // Most atoms are one character, so this guess is mostly right, and never too low.
        let guess = (from + (offset - self.starts[from]) as usize).min(self.symbols.len());
        if self.starts[guess] <= offset {
            return guess;
        }
        from + self.starts[from..guess].partition_point(|&start| start <= offset) - 1
    }

    /// Where the atoms from `start` up to `end` lie in the text.
    #[inline]
    pub fn span(&self, start: usize, end: usize) -> Span {
        Span { start: self.starts[start], end: self.starts[end] }
    }
}

/// The symbol and the length of the atom that a non-empty text begins with.
fn first_atom(text: &[u32]) -> (Symbol, usize) {
    let first = text[0];
    let is_katakana = |code| code >= 0x30A1;
    let length = match Kind::of(first) {
        Kind::Letters | Kind::Number => {
            let word = word::scan(text);
            return address::scan(text, word.1).unwrap_or(word);
        }
        Kind::Kana => run_length(text, |code| {
            Kind::of(code) == Kind::Kana
                && (is_katakana(code) == is_katakana(first) || code == u32::from('ー'))
        }),
        Kind::Hangul => run_length(text, |code| Kind::of(code) == Kind::Hangul),
        _ if repeats_as_one_mark(first) => run_length(text, |code| code == first),
        _ => grapheme_end(text, 0),
    };
    (symbol::of(first), length)
}

/// The length of the leading grapheme clusters that begin with a character that `belongs`.
fn run_length(text: &[u32], belongs: impl Fn(u32) -> bool) -> usize {
    let mut end = 0;
    while end < text.len() && belongs(text[end]) {
        match grapheme_end(text, end) {
            next if next > MAX_TOKEN_LENGTH => break,
            next => end = next,
        }
    }
    end
}

/// The type of a token: Han if it has a Han character, else that of its first wordlike atom.
pub fn kind_of_word(word: &[u32]) -> Kind {
    let mut found = None;
    let mut rest = word;
    while let Some(&first) = rest.first() {
        if Kind::of(first) == Kind::Han {
            return Kind::Han;
        }
        let (symbol, length) = first_atom(rest);
        let kind =
            if symbol::kind(symbol) == Kind::Han { Kind::Symbol } else { symbol::kind(symbol) };
        found = found.filter(|found: &Kind| found.is_word() || !kind.is_word()).or(Some(kind));
        rest = &rest[length..];
    }
    found.unwrap_or(Kind::Space)
}
