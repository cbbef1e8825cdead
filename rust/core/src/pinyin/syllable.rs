//! The syllables of Mandarin, and how they are written.

use std::str::FromStr;
use std::sync::LazyLock;

use hashbrown::HashMap;
use unicode_normalization::UnicodeNormalization;

use crate::{Error, Result};

/// Every syllable without its tone, sorted, with `v` for ü. The data file refers to their places.
pub static SYLLABLES: LazyLock<Vec<&str>> =
    LazyLock::new(|| include_str!("syllables.txt").split_whitespace().collect());

static LOOSE: LazyLock<Vec<String>> =
    LazyLock::new(|| SYLLABLES.iter().map(|letters| loose(letters)).collect());

/// The letters in the longest syllable.
pub const MAX_LETTERS: usize = 6;

/// How a tone is written.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum Tones {
    /// `lv`
    #[default]
    None,
    /// `lv4`, with 5 for the neutral tone.
    Numbers,
    /// `lǜ`
    Marks,
}

impl FromStr for Tones {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let choices = [("none", Self::None), ("numbers", Self::Numbers), ("marks", Self::Marks)];
        Error::choose("tones", name, &choices)
    }
}

/// A syllable with its tone.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Syllable(u16);

impl Syllable {
    /// One more than the highest [`number`](Self::number).
    pub const NUMBERS: usize = 1 << 12;

    /// The syllable of this [`number`](Self::number), if there is one.
    #[inline]
    pub fn from_number(number: u16) -> Option<Self> {
        let exists = usize::from(number >> 3) < SYLLABLES.len() && matches!(number & 7, 1..=5);
        exists.then_some(Self(number))
    }

    /// The syllable that is written as `lv`, `lü4` or `lǜ`. Its tone is not kept.
    pub fn parse(written: &str) -> Option<Self> {
        let plain = String::from_iter(written.to_lowercase().nfd()).replace("u\u{308}", "v");
        let is_tone = |c| matches!(c, '1'..='5' | '\u{300}'..='\u{30C}');
        let place = SYLLABLES.binary_search(&find(&plain.replace(is_tone, ""))?).ok()?;
        Some(Self((place << 3 | 5) as u16))
    }

    /// Eight times its place in [`SYLLABLES`], plus its tone.
    pub fn number(self) -> u16 {
        self.0
    }

    /// Its letters, without the tone.
    pub fn letters(self) -> &'static str {
        SYLLABLES[usize::from(self.0 >> 3)]
    }

    /// The [`loose`] form of its letters.
    pub fn loose(self) -> &'static str {
        &LOOSE[usize::from(self.0 >> 3)]
    }

    /// From 1 to 4, or 5 for the neutral tone.
    pub fn tone(self) -> u8 {
        self.0 as u8 & 7
    }

    /// It as text.
    pub fn spell(self, tones: Tones) -> String {
        match tones {
            Tones::None => self.letters().to_owned(),
            Tones::Numbers => format!("{}{}", self.letters(), self.tone()),
            Tones::Marks => self.with_mark(),
        }
    }

    /// The mark stands on a or e, on the o of ou, and else on the last vowel.
    fn with_mark(self) -> String {
        let letters = self.letters();
        let vowel = (letters.find(['a', 'e']).or(letters.find("ou")))
            .or(letters.rfind(['i', 'o', 'u', 'v']));
        let (head, tail) = letters.split_at(vowel.map_or(0, |at| at + 1));
        let mark = ["\u{304}", "\u{301}", "\u{30C}", "\u{300}", ""][usize::from(self.tone() - 1)];
        [head, mark, tail].concat().replace('v', "ü").nfc().collect()
    }
}

/// The syllable that these letters spell. People also type `lue` and `nue` for lüe and nüe.
pub fn find(letters: &str) -> Option<&'static str> {
    match letters {
        "lue" => Some("lve"),
        "nue" => Some("nve"),
        _ => SYLLABLES.binary_search(&letters).ok().map(|place| SYLLABLES[place]),
    }
}

/// A syllable that has the same [`loose`] form as these letters.
pub fn find_confused(letters: &str) -> Option<&'static str> {
    static BY_LOOSE: LazyLock<HashMap<&str, &str>> =
        LazyLock::new(|| LOOSE.iter().map(String::as_str).zip(SYLLABLES.iter().copied()).collect());
    BY_LOOSE.get(loose(letters).as_str()).copied()
}

/// One spelling for all that many speakers or typists do not tell apart: zh, ch and sh become z, c
/// and s; -ang, -eng and -ing lose their g; and ü becomes u.
pub fn loose(letters: &str) -> String {
    let mut loose = letters.to_owned();
    if let [b'z' | b'c' | b's', b'h', ..] = loose.as_bytes() {
        loose.remove(1);
    }
    if let [.., b'a' | b'e' | b'i', b'n', b'g'] = loose.as_bytes() {
        loose.pop();
    }
    if let [b'l' | b'n' | b'j' | b'q' | b'x' | b'y', b'v', ..] = loose.as_bytes() {
        loose.replace_range(1..2, "u");
    }
    loose
}
