//! All that the word graph asks about one symbol, in one place.

use std::cmp::Reverse;

use super::bigram_model::{BigramModel, Rank, UNKNOWN_RANK};
use crate::hmm::quick_log;
use crate::methods::bmes::S;
use crate::methods::character_hmm::Emissions;
use crate::storage::lexicon::Lexicon;
use crate::text::symbol::Symbol;

/// A symbol as a word, and as part of an unknown one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SymbolScores {
    /// As B, M, E and S of an unknown word; minus infinity where the text rules forbid that.
    pub emissions: [f32; 4],
    /// The log of its count in the lexicon, unless its rank is that of unknown words.
    pub log_count: f32,
    pub rank: Rank,
}

/// The commonest symbols come first, so that they share cache lines.
#[derive(Debug)]
pub struct SymbolTable {
    index: Vec<u16>,
    singles: Vec<SymbolScores>,
}

impl SymbolTable {
    pub fn new(lexicon: &Lexicon, links: &BigramModel, spelling: &Emissions) -> Self {
        let mut symbols: Vec<_> =
            (0..=Symbol::MAX).map(|symbol| (symbol, lexicon.single(symbol))).collect();
        symbols.sort_by_key(|(_, word)| Reverse(word.map(|word| word.count)));
        let mut table = Self { index: vec![0; symbols.len()], singles: Vec::new() };
        for (symbol, word) in symbols {
            let column = spelling.of(symbol);
            let mut emissions = column.candidates.map(|candidate| candidate.score);
            if column.alone {
                emissions[..S].fill(f32::NEG_INFINITY);
            }
            let (log_count, rank) = word.map_or((0.0, UNKNOWN_RANK), |word| {
                (quick_log(word.count as f32), links.rank(word.node))
            });
            let single = SymbolScores { emissions, log_count, rank };
            if table.singles.last() != Some(&single) {
                table.singles.push(single);
            }
            table.index[usize::from(symbol)] = (table.singles.len() - 1) as u16;
        }
        table
    }

    #[inline(always)]
    pub fn of(&self, symbol: Symbol) -> &SymbolScores {
        &self.singles[usize::from(self.index[usize::from(symbol)])]
    }
}
