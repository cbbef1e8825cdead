//! The token streams of the Lucene plugin.
//!
//! Lucene reads a position length over 1 as a graph, and stock queries know nothing of units. So
//! one field gets three flat streams. The index has a position for each unit, with the words
//! stacked on them. A search then asks for words, and a phrase for units.

mod options;
mod piece;
mod pinyin;

pub use options::Options;
pub use piece::{LuceneToken, Output, Piece};

use std::sync::Arc;

use self::piece::{Type, Writer};
use super::{Analyzer, Filtered, Scratch, Token, Tokens, Unit, UnitKind};
use crate::text::Span;
use crate::{Model, Result};

/// Which tokens to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Every unit, and each word at the position of its first unit.
    Index,
    /// The words but for stop words, one position each.
    Search,
    /// Every unit, at the position that it has in the index.
    Phrase,
    /// The readings of each Han character and their first letters, and the other units.
    Pinyin,
    /// A graph of the ways to read typed letters as syllables or first letters.
    PinyinSearch,
    /// The whole text as one folded term, for wildcard and range queries.
    Folded,
}

impl Stream {
    /// The streams, in the order in which Java numbers them.
    pub const ALL: [Self; 6] =
        [Self::Folded, Self::Index, Self::Search, Self::Phrase, Self::Pinyin, Self::PinyinSearch];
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
    /// Keeps stop words, so that a change to their list needs no reindexing.
    index: Analyzer,
    search: Analyzer,
    has_own_stop_words: bool,
}

impl Streams {
    /// Reads the files that `options` name, but for the model. Notes in `warnings` what it ignores.
    pub fn new(options: &Options, model: Arc<Model>, warnings: &mut Vec<String>) -> Result<Self> {
        let segmenter = options.segmenter(model, warnings)?;
        let index = Analyzer::with_settings(&options.index_chain()?, segmenter)?;
        let search = Analyzer::with_settings(&options.search_chain()?, index.segmenter().clone())?;
        Ok(Self { index, search, has_own_stop_words: options.has_stop_words() })
    }

    /// The tokens of one piece of a value.
    pub fn analyze<'a>(
        &self,
        stream: Stream,
        piece: Piece,
        workspace: &'a mut Workspace,
    ) -> Result<&'a Output> {
        let Workspace { text, filtered, scratch, words, output } = workspace;
        piece.decode(text);
        self.index.check(text)?;
        self.index.filter_chars(text, filtered);
        let mut writer = Writer::new(piece, text, filtered, output);
        match stream {
            Stream::Index => {
                self.index.words(filtered, scratch, words);
                stack(filtered.units(), words.as_slice(), &mut writer);
                writer.finish(words.chars(), words.as_slice());
            }
            Stream::Search => {
                self.search.words(filtered, scratch, words);
                // A title such as 如果 is still found, unless the user chose to drop it.
                if words.is_empty() && piece.is_whole() && !self.has_own_stop_words {
                    self.index.words(filtered, scratch, words);
                }
                let synonyms = self.search.synonyms(filtered, scratch);
                let synonyms = synonyms.iter().map(|found| found.span);
                line_up(filtered.units(), words.as_slice(), synonyms, &mut writer);
                writer.finish(words.chars(), words.as_slice());
            }
            Stream::Phrase => {
                stack(filtered.units(), &[], &mut writer);
                writer.finish(filtered.text(), &[]);
            }
            Stream::Pinyin => pinyin::for_index(filtered, writer),
            Stream::PinyinSearch => pinyin::for_search(filtered, writer),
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
