//! The token streams of the Lucene plugin.
//!
//! Lucene reads a position length over 1 as a graph, and stock queries know nothing of units. So
//! one field gets three flat streams. The index has a position for each unit, with the words
//! stacked on them. A search then asks for words, and a phrase for units.

mod chains;
mod completion;
mod lists;
mod options;
mod piece;
mod pinyin;
mod pinyin_filter;

pub use options::Options;
pub use piece::{LuceneToken, Output, Piece};

use std::sync::Arc;

use self::chains::Chains;
use self::lists::Lists;
use self::piece::{Type, Writer};
use self::pinyin_filter::PinyinFilters;
use crate::analysis::{Filtered, Scratch, Token, Tokens, Unit, UnitKind};
use crate::text::Span;
use crate::{Model, Result};

/// Which tokens to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Every unit, and each other term at the position of its first unit.
    Index,
    /// A position for each clause of a query, and a graph where it has synonyms.
    Search,
    /// Every unit, at the position that it has in the index.
    Phrase,
    /// The readings of each Han character and their first letters, and the other units.
    Pinyin,
    /// A graph of the ways to read typed letters as syllables or first letters.
    PinyinSearch,
    /// The precise cut, one word on each position.
    Words,
    /// The whole text, its pinyin and its initials, on one position.
    Completion,
    /// The same for the start of a text, as someone types it.
    CompletionSearch,
    /// The whole text as one folded term.
    Folded,
    /// One term for each clause of a query, as Lucene's synonym filters need it.
    FlatSearch,
    /// An entry of such a filter, spelled as the flat stream spells it.
    SynonymEntry,
    /// What the pinyin filter makes of one term.
    PinyinParts,
    /// The same as a single term.
    PinyinTerm,
}

impl Stream {
    /// The streams, in the order in which Java numbers them.
    pub const ALL: [Self; 13] = [
        Self::Index,
        Self::Search,
        Self::Phrase,
        Self::Pinyin,
        Self::PinyinSearch,
        Self::Words,
        Self::Completion,
        Self::CompletionSearch,
        Self::Folded,
        Self::FlatSearch,
        Self::SynonymEntry,
        Self::PinyinParts,
        Self::PinyinTerm,
    ];
}

/// Memory that one thread reuses. The length of a piece bounds it.
#[derive(Default)]
pub struct Workspace {
    text: Vec<u32>,
    filtered: Filtered,
    scratch: Scratch,
    words: Tokens,
    output: Output,
}

/// All the streams for one set of [`Options`].
pub struct Streams {
    chains: Chains,
    pinyin_filters: PinyinFilters,
}

impl Streams {
    /// Reads the files that `options` name, but for the model. Notes in `warnings` what it ignores.
    pub fn new(options: &Options, model: Arc<Model>, warnings: &mut Vec<String>) -> Result<Self> {
        let pinyin_filters = PinyinFilters::new(options)?;
        Ok(Self { chains: Chains::new(model, Lists { options, warnings })?, pinyin_filters })
    }

    /// The tokens of one piece of a value.
    pub fn analyze<'a>(
        &self,
        stream: Stream,
        piece: Piece,
        workspace: &'a mut Workspace,
    ) -> Result<&'a Output> {
        let Workspace { text, filtered, scratch, words, output } = workspace;
        let chains = &self.chains;
        piece.decode(text);
        chains.index.check(text)?;
        match stream {
            Stream::PinyinParts | Stream::PinyinTerm => *filtered = Filtered::verbatim(text),
            _ => chains.index.filter_chars(text, filtered),
        }
        let mut writer = Writer::new(piece, text, filtered, output);
        match stream {
            Stream::Index => {
                chains.index.words(filtered, scratch, words);
                stack(filtered.units(), words.as_slice(), &mut writer);
                writer.finish(words.chars(), words.as_slice());
            }
            Stream::Search | Stream::FlatSearch => {
                chains.search.words(filtered, scratch, words);
                // A title such as 如果 is still found, unless the user chose to drop it.
                if words.is_empty() && piece.is_whole() && !chains.has_own_stop_words {
                    chains.index.words(filtered, scratch, words);
                }
                let synonyms = chains.search.synonyms(filtered, scratch);
                let synonyms = synonyms.iter().map(|found| found.span);
                line_up(filtered.units(), words.as_slice(), synonyms, &mut writer);
                writer.finish(words.chars(), words.as_slice());
            }
            Stream::Phrase | Stream::SynonymEntry => {
                stack(filtered.units(), &[], &mut writer);
                writer.finish(filtered.text(), &[]);
            }
            Stream::Pinyin => pinyin::for_index(filtered, writer),
            Stream::PinyinSearch => pinyin::for_search(filtered, writer),
            Stream::Words => {
                chains.words.words(filtered, scratch, words);
                words.iter().for_each(|word| writer.push_next(Type::Word, word.term, word.offsets));
                writer.finish(words.chars(), words.as_slice());
            }
            Stream::Completion => completion::for_index(filtered, writer),
            Stream::CompletionSearch => completion::for_search(filtered, writer),
            Stream::PinyinParts => self.pinyin_filters.parts(filtered, writer),
            Stream::PinyinTerm => self.pinyin_filters.whole(filtered, writer),
            Stream::Folded => {
                let all = Span::new(0, filtered.text().len());
                writer.push_next(Type::Word, all, Span::new(0, text.len()));
                writer.finish(filtered.text(), &[]);
            }
        }
        Ok(output)
    }
}

/// Puts each unit on its position, with the words that start there.
fn stack(units: &[Unit], mut words: &[Token], writer: &mut Writer) {
    writer.for_each_position(units, |unit, offsets, writer| {
        // Start offsets may not decrease, and a user's word can start inside a unit.
        while let [word, rest @ ..] = words
            && word.span.start <= unit.span.start
        {
            if word.span != unit.span {
                writer.push(Type::Word, word.term, word.offsets);
            }
            words = rest;
        }
        writer.push(Type::Unit, unit.span, offsets);
        while let [word, rest @ ..] = words
            && word.span.start < unit.span.end
        {
            writer.push(Type::Word, word.term, word.offsets);
            words = rest;
        }
    });
}

/// Gives each word a position of its own, but spells out the sorted `synonyms` in units.
///
/// The server makes a phrase of a synonym that has several tokens, and only a phrase of units
/// agrees with the positions in the index.
fn line_up(
    mut units: &[Unit],
    words: &[Token],
    synonyms: impl Iterator<Item = Span>,
    writer: &mut Writer,
) {
    let mut words = words.iter().peekable();
    for synonym in synonyms {
        while let Some(word) = words.next_if(|word| word.span.start < synonym.end) {
            if word.span.end <= synonym.start {
                writer.push_next(Type::Word, word.term, word.offsets);
            }
        }
        units = &units[units.partition_point(|unit| unit.span.start < synonym.start)..];
        let inside = units.iter().take_while(|unit| unit.span.start < synonym.end);
        for unit in inside.filter(|unit| unit.kind != UnitKind::Mark) {
            writer.push_next(Type::Unit, unit.span, writer.offsets_of(unit.span));
        }
    }
    for word in words {
        writer.push_next(Type::Word, word.term, word.offsets);
    }
}
