//! The words to be tagged, as symbols.

use super::candidates::ColumnMemory;
use crate::hmm::{State, Viterbi};
use crate::text::Span;
use crate::text::atoms::Atoms;
use crate::text::symbol::{BLANK, Symbol, USER_WORD};

/// Memory that one thread reuses from text to text.
#[derive(Default)]
pub struct Scratch {
    atoms: Atoms,
    pub(super) words: Words,
    pub(super) memory: ColumnMemory,
    pub(super) viterbi: Viterbi,
    pub(super) states: Vec<State>,
}

/// The symbols of some words, and where each word lies in them.
#[derive(Default)]
pub(super) struct Words {
    pub(super) symbols: Vec<Symbol>,
    pub(super) spans: Vec<Span>,
}

impl Words {
    #[inline]
    pub(super) fn iter(&self) -> impl Iterator<Item = &[Symbol]> {
        self.spans.iter().map(|span| &self.symbols[span.range()])
    }
}

impl Scratch {
    /// Takes these words of `text` as the ones to tag.
    pub fn read(&mut self, text: &[u32], words: &[Span]) -> &mut Self {
        self.words.symbols.clear();
        self.words.spans.clear();
        for word in words {
            let span = self.spell(&text[word.range()]);
            self.words.spans.push(span);
        }
        self
    }

    /// Takes the words of `text` that end at `ends` among its `atoms`.
    #[inline]
    pub fn read_cut(&mut self, text: &[u32], atoms: &Atoms, ends: &[u32]) -> &mut Self {
        self.words.symbols.clone_from(&atoms.symbols);
        self.words.spans.clear();
        let mut start = 0;
        for &end in ends {
            let word = match self.words.symbols[start as usize] {
                USER_WORD => self.spell(&text[atoms.span(start as usize, end as usize).range()]),
                _ => Span { start, end },
            };
            self.words.spans.push(word);
            start = end;
        }
        self
    }

    fn spell(&mut self, word: &[u32]) -> Span {
        self.atoms.scan(word);
        let start = self.words.symbols.len();
        self.words.symbols.extend(&self.atoms.symbols);
        Span::new(start, self.words.symbols.len())
    }
}

/// Whether a word is whitespace, which the model does not see.
#[inline]
pub fn is_blank(word: &[Symbol]) -> bool {
    word.iter().all(|&symbol| symbol == BLANK)
}
