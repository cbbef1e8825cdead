//! Finds the lexicon's words in a text, a window at a time.
//!
//! Each pass fetches what the next will read and hardly branches, so cache misses overlap.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::storage::lexicon::{Branch, Lexicon, Node, Pair, Word};
use crate::text::symbol::{BLANK, Symbol};

/// Small enough for what is fetched to stay in the first-level cache.
const WINDOW: usize = 256;

/// The windows that cover a text of `length` atoms.
pub fn windows(length: usize) -> impl Iterator<Item = Range<usize>> {
    (0..length).step_by(WINDOW).map(move |start| start..length.min(start + WINDOW))
}

/// The words of two or more atoms that start in one window.
#[derive(Default)]
pub struct LexiconScan {
    /// For each atom, the node and count of its pair with the next. The count is 0 if that is no word.
    pub pairs: Vec<(Node, u32)>,
    /// The longer words, each after its start, in that order.
    pub longer: Vec<(usize, Word)>,
    walks: Vec<usize>,
}

impl LexiconScan {
    #[inline]
    pub fn find(&mut self, lexicon: &Lexicon, symbols: &[Symbol], window: Range<usize>) {
        let symbol = |at: usize| symbols.get(at).copied().unwrap_or(BLANK);
        let key = |at: usize| Pair::key(symbols[at], symbol(at + 1));
        self.pairs.clear();
        self.pairs.extend(window.clone().map(|at| (lexicon.locate_pair(key(at)), 0)));

        self.walks.resize(window.len(), 0);
        let mut walks = 0;
        for (at, (node, count)) in window.zip(&mut self.pairs) {
            let pair = &lexicon.pairs[*node as usize];
            let pair = select_unpredictable(
                pair.key == key(at) && at + 1 < symbols.len(),
                pair,
                &Pair::EMPTY,
            );
            *count = pair.count;
            self.walks[walks] = at;
            walks += usize::from(pair.may_precede(symbol(at + 2)));
        }

        for &at in &self.walks[..walks] {
            let path = Branch::path(key(at).into(), symbol(at + 2));
            lexicon.locate_branch(path);
            lexicon.locate_branch(Branch::path(path, symbol(at + 3)));
        }
        self.longer.clear();
        for &at in &self.walks[..walks] {
            lexicon.for_each_prefix(&symbols[at..], |word| {
                if word.length > 2 {
                    self.longer.push((at, word));
                }
            });
        }
    }
}
