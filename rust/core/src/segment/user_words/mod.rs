//! The user's own words: forced, joined, weighed or banned, in either script, width or case.
//!
//! A set is a stack of immutable layers, shared between sets. A change adds a layer, and merges it
//! with those below that are not much larger. So changes are cheap, and the stack stays low.

pub mod file;
mod layer;
mod line;

use std::str::FromStr;
use std::sync::Arc;

use crate::simd::with_vectors;
use crate::text::fold::fold_into;
use crate::text::kind::Kind;
use crate::text::{MAX_TOKEN_LENGTH, Span, to_string};
use crate::{Error, Result};
use layer::{Layer, SHORTEST_PREFIX, extend_hash, hash_of};

/// A layer is merged into the one below unless that is this many times larger.
const LAYER_RATIO: usize = 8;
/// Of the words that start at one place in a text, only this many count, the longest.
const MAX_NESTED: usize = 16;
/// Where words start at one character after another, only this many count for each on average,
/// after twice [`MAX_NESTED`]. Real lists nest less deeply, and this bounds the memory for any list.
const MEAN_NESTED: usize = 2;

/// What a segmenter does about a user's word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Always cuts it as one word.
    Forced,
    /// Cuts it as one word wherever that breaks no word that the model is sure of.
    Joined,
    /// Favours it, and lets the model decide.
    Hint,
    /// Never cuts it as one word.
    Banned,
    /// Nothing: this hides an entry in a lower layer.
    Removed,
}

const ROLES: [(&str, Role); 4] = [
    ("forced", Role::Forced),
    ("joined", Role::Joined),
    ("hint", Role::Hint),
    ("banned", Role::Banned),
];

impl FromStr for Role {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Error::choose("role", name, &ROLES)
    }
}

impl Role {
    /// The name that users know.
    pub fn name(self) -> &'static str {
        ROLES.get(self as usize).map_or("removed", |role| role.0)
    }
}

/// What the user has said about a word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// What to do about it.
    pub role: Role,
    /// How strongly a hint counts; 0 if none was given.
    pub frequency: u32,
    /// Its part of speech.
    pub tag: Option<Arc<str>>,
}

impl From<Role> for Entry {
    fn from(role: Role) -> Self {
        Self { role, frequency: 0, tag: None }
    }
}

/// Words that are about to join a set. Of two entries for one word, the later counts.
#[derive(Default)]
pub struct Changes {
    letters: Vec<u32>,
    entries: Vec<(Span, Entry)>,
    /// What was ignored in the file that the words came from.
    pub warning: Option<String>,
}

impl Changes {
    /// Adds a word without the white space around it. A blank word is skipped.
    pub fn push(&mut self, word: &[u32], entry: Entry) -> Result<()> {
        let word = trim(word);
        if word.len() > MAX_TOKEN_LENGTH {
            return Err(Error::Dictionary(format!(
                "the word {:?}... has {} characters and the limit is {MAX_TOKEN_LENGTH}",
                to_string(&word[..12]),
                word.len()
            )));
        }
        if !word.is_empty() {
            self.append(word, entry);
        }
        Ok(())
    }

    /// Each word with its entry, in the order given.
    pub fn iter(&self) -> impl Iterator<Item = (&[u32], &Entry)> {
        self.entries.iter().map(|(span, entry)| (&self.letters[span.range()], entry))
    }

    fn append(&mut self, word: &[u32], entry: Entry) {
        let start = self.letters.len();
        self.letters.extend_from_slice(word);
        self.entries.push((Span::new(start, self.letters.len()), entry));
    }
}

fn trim(word: &[u32]) -> &[u32] {
    let shows = |&code: &u32| Kind::of(code) != Kind::Space && !matches!(code, 0xFEFF | 0x200B);
    let end = word.iter().rposition(shows).map_or(0, |last| last + 1);
    &word[word.iter().position(shows).unwrap_or(0)..end]
}

/// A place where a user's word occurs.
#[derive(Clone, Copy, Debug)]
pub struct Match {
    /// Where, in characters.
    pub span: Span,
    /// What to do about it.
    pub role: Role,
    /// The entry's frequency.
    pub frequency: u32,
    /// Whether search mode gives it as a word.
    pub is_word: bool,
}

/// An immutable set of the user's words. Cloning it is cheap.
#[derive(Clone, Default)]
pub struct UserWords {
    /// Oldest first.
    layers: Vec<Arc<Layer>>,
}

impl UserWords {
    /// Whether the user has said nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    /// This set with `changes` made.
    pub fn with(&self, mut changes: Changes) -> Self {
        let mut layers = self.layers.clone();
        if changes.entries.is_empty() {
            return Self { layers };
        }
        while let Some(below) =
            layers.pop_if(|below| below.len() < LAYER_RATIO * changes.entries.len())
        {
            let mut merged = Changes::default();
            below
                .entries()
                .chain(changes.iter())
                .for_each(|(word, entry)| merged.append(word, entry.clone()));
            changes = merged;
        }
        layers.push(Arc::new(Layer::new(changes)));
        Self { layers }
    }

    /// The entry that takes `word` away: it removes a word that the user added, and bans any other.
    pub fn removal(&self, word: &[u32]) -> Entry {
        match self.get(trim(word)).map(|entry| entry.role) {
            Some(Role::Forced | Role::Joined | Role::Hint) => Role::Removed.into(),
            _ => Role::Banned.into(),
        }
    }

    /// The entry for `word`.
    #[inline]
    pub fn get(&self, word: &[u32]) -> Option<&Entry> {
        if self.is_empty() { None } else { self.find(hash_of(word), word) }
    }

    #[inline]
    fn find(&self, hash: u64, word: &[u32]) -> Option<&Entry> {
        let newest = self.layers.iter().rev().find_map(|layer| layer.find(hash, word));
        newest.filter(|entry| entry.role != Role::Removed)
    }

    /// Every word, as the user spelled it, with its entry, in the order given.
    pub fn entries(&self) -> impl Iterator<Item = (&[u32], &Entry)> {
        let all = self.layers.iter().flat_map(|layer| layer.entries());
        all.filter(|&(word, entry)| self.get(word).is_some_and(|found| std::ptr::eq(found, entry)))
    }

    /// Replaces `matches` with the occurrences in `text`, by start, shorter first.
    pub fn find_all(&self, text: &[u32], scratch: &mut Scratch, matches: &mut Vec<Match>) {
        matches.clear();
        let Scratch { folded, marks, starts, hashes } = scratch;
        folded.clear();
        fold_into(text, folded);
        folded.extend([0; SHORTEST_PREFIX - 1]);
        marks.clear();
        marks.resize(text.len(), false);
        for layer in &self.layers {
            with_vectors(
                #[inline(always)]
                || layer.mark_starts(folded, marks),
            );
        }

        // Few places pass the filter, and collecting them first needs no branch.
        starts.resize(text.len(), 0);
        let mut count = 0;
        for (at, &mark) in marks.iter().enumerate() {
            starts[count] = at as u32;
            count += usize::from(mark);
        }
        let mut allowance = 0;
        for start in starts[..count].iter().map(|&start| start as usize) {
            let (mut hash, first) = (0, matches.len());
            allowance = match matches.last() {
                Some(last) if last.span.start as usize + 1 == start => allowance + MEAN_NESTED,
                _ => 2 * MAX_NESTED,
            };
            for (length, &code) in (1..=MAX_TOKEN_LENGTH).zip(&folded[start..text.len()]) {
                hash = extend_hash(hash, code);
                if self.layers.iter().any(|layer| layer.may_have(hash)) {
                    hashes.push((length, hash));
                } else if length >= SHORTEST_PREFIX {
                    break;
                }
            }
            for (length, hash) in hashes.drain(..).rev() {
                let span = Span::new(start, start + length);
                if let Some(entry) = self.find(hash, &text[span.range()]) {
                    let Entry { role, frequency, .. } = *entry;
                    matches.push(Match { span, role, frequency, is_word: role == Role::Forced });
                    allowance -= 1;
                    if allowance == 0 || matches.len() - first == MAX_NESTED {
                        break;
                    }
                }
            }
            matches[first..].reverse();
        }
    }
}

/// Memory that matching reuses.
#[derive(Default)]
pub struct Scratch {
    folded: Vec<u32>,
    marks: Vec<bool>,
    starts: Vec<u32>,
    /// The lengths and hashes that pass the filters at one start.
    hashes: Vec<(usize, u64)>,
}
