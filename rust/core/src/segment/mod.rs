//! Cuts text into words: the text rules, then the user's words, then the model.

mod joining;
pub mod nbest;
mod overlapping;
mod pieces;
mod placement;
pub mod user_words;

use std::str::FromStr;
use std::sync::Arc;

use crate::methods::Hint;
use crate::model;
use crate::text::atoms::Atoms;
use crate::text::{MAX_TOKEN_LENGTH, Span};
use crate::{Error, Method, Model, Result};
use joining::Cut;
use user_words::{Match, Role, UserWords};

pub use pieces::Piece;

/// Which words to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The best cut, whose pieces join back to the text.
    Precise,
    /// The best cut, and the words inside its words.
    Search,
    /// Every dictionary word, and the atoms that none covers.
    All,
}

impl FromStr for Mode {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Error::choose(
            "mode",
            name,
            &[("precise", Self::Precise), ("search", Self::Search), ("all", Self::All)],
        )
    }
}

/// Memory that one thread reuses from text to text.
#[derive(Default)]
pub struct Scratch {
    /// The atoms of the last text.
    pub atoms: Atoms,
    /// The user's hints in the last text.
    pub hints: Vec<Hint>,
    /// After a precise cut, the index after each word's last atom.
    pub ends: Vec<u32>,
    methods: model::Scratch,
    matching: user_words::Scratch,
    matches: Vec<Match>,
    forced: Vec<Span>,
    /// The dictionary entries that changed the model's cut.
    joined: Vec<Span>,
    inner: Vec<overlapping::InnerWord>,
}

/// An immutable segmenter. Cloning it is cheap.
#[derive(Clone)]
pub struct Segmenter {
    model: Arc<Model>,
    method: Method,
    user_words: UserWords,
}

impl Segmenter {
    /// A segmenter for `method`, or else for the method that the model was trained for.
    pub fn new(model: Arc<Model>, method: Option<Method>, user_words: UserWords) -> Result<Self> {
        let method = method.unwrap_or(model.method());
        model.check(method)?;
        Ok(Self { model, method, user_words })
    }

    /// The model.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The method.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The user's words.
    pub fn user_words(&self) -> &UserWords {
        &self.user_words
    }

    /// Appends the words of `text` to `words`, sorted by start, longer first.
    ///
    /// The text is no longer than [`MAX_TEXT_LENGTH`](crate::text::MAX_TEXT_LENGTH).
    pub fn segment(&self, text: &[u32], mode: Mode, scratch: &mut Scratch, words: &mut Vec<Span>) {
        self.prepare(text, scratch);
        match mode {
            Mode::Precise => {
                self.decode(text, scratch);
                let (starts, mut start) = (&scratch.atoms.starts, 0);
                words.extend(scratch.ends.iter().map(|&end| {
                    let end = starts[end as usize];
                    Span { start: std::mem::replace(&mut start, end), end }
                }));
            }
            Mode::Search => self.search_words(text, scratch, words),
            Mode::All => self.all_words(text, scratch, words),
        }
    }

    /// Sets `scratch.atoms` and `scratch.hints`: all that a method sees of `text`.
    pub fn prepare(&self, text: &[u32], scratch: &mut Scratch) {
        let Scratch { atoms, hints, matches, forced, .. } = scratch;
        atoms.scan(text);
        hints.clear();
        matches.clear();
        forced.clear();
        scratch.ends.clear();
        if self.user_words.is_empty() {
            return;
        }
        self.user_words.find_all(text, &mut scratch.matching, matches);
        placement::settle(text, atoms, matches, forced);
        atoms.force(text, forced);
        placement::place_hints(atoms, matches, hints);
    }

    /// The cut that `scratch` was last used for. It has no words after [`Mode::All`].
    pub(crate) fn last_cut<'a>(&'a self, scratch: &'a Scratch) -> Cut<'a> {
        Cut { lexicon: self.model.lexicon(), atoms: &scratch.atoms, ends: &scratch.ends }
    }

    /// Sets `scratch.ends` to the best cut of the prepared atoms.
    fn decode(&self, text: &[u32], scratch: &mut Scratch) {
        self.ask_model(scratch);
        self.amend(text, scratch);
    }

    fn ask_model(&self, scratch: &mut Scratch) {
        let Scratch { atoms, hints, ends, .. } = scratch;
        ends.clear();
        self.model.cut(self.method, &atoms.symbols, hints, &mut scratch.methods, ends);
    }

    /// Joins the dictionary's entries in `scratch.ends`, and splits the words that may not be.
    #[inline]
    pub(crate) fn amend(&self, text: &[u32], scratch: &mut Scratch) {
        let Scratch { atoms, ends, matches, joined, .. } = scratch;
        joined.clear();
        if matches.iter().any(|found| found.role == Role::Joined) {
            let own = ends.split_off(0);
            Cut { lexicon: self.model.lexicon(), atoms, ends: &own }.join(matches, joined, ends);
        }
        self.split_disallowed(text, scratch);
    }

    /// Splits the words of `scratch.ends` that are banned or too long.
    #[inline]
    fn split_disallowed(&self, text: &[u32], scratch: &mut Scratch) {
        let Scratch { atoms, ends, .. } = scratch;
        let has_banned = scratch.matches.iter().any(|found| found.role == Role::Banned);
        if has_banned
            || (text.len() > MAX_TOKEN_LENGTH && longest_word(atoms, ends) > MAX_TOKEN_LENGTH)
        {
            let mut start = 0;
            for end in std::mem::take(ends) {
                self.push_allowed(text, atoms, start, end as usize, ends);
                start = end as usize;
            }
        }
    }

    /// Appends the end of the word `start..end`, after splitting it if it is too long or banned.
    fn push_allowed(
        &self,
        text: &[u32],
        atoms: &Atoms,
        mut start: usize,
        end: usize,
        ends: &mut Vec<u32>,
    ) {
        while atoms.span(start, end).len() > MAX_TOKEN_LENGTH {
            let fits = |&middle: &usize| atoms.span(start, middle).len() <= MAX_TOKEN_LENGTH;
            let middle = (start + 2..end).take_while(fits).last().unwrap_or(start + 1);
            self.push_allowed(text, atoms, start, middle, ends);
            start = middle;
        }
        if end - start < 2 || !self.is_banned(&text[atoms.span(start, end).range()]) {
            return ends.push(end as u32);
        }
        let count = |start, end| u64::from(self.model.lexicon().count(&atoms.symbols[start..end]));
        let likelihood = |&middle: &usize| count(start, middle) * count(middle, end);
        let middle = (start + 1..end).max_by_key(likelihood).unwrap_or(start + 1);
        self.push_allowed(text, atoms, start, middle, ends);
        self.push_allowed(text, atoms, middle, end, ends);
    }

    /// Whether the user has banned `word`.
    #[inline]
    pub fn is_banned(&self, word: &[u32]) -> bool {
        self.user_words.get(word).is_some_and(|entry| entry.role == Role::Banned)
    }
}

/// In characters.
fn longest_word(atoms: &Atoms, ends: &[u32]) -> usize {
    let mut start = 0;
    let lengths = ends.iter().map(|&end| {
        let end = atoms.starts[end as usize];
        end - std::mem::replace(&mut start, end)
    });
    lengths.max().unwrap_or(0) as usize
}
