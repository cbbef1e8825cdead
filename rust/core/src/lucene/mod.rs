//! The token streams of the Lucene plugin.
//!
//! They put the rule of [`search`](crate::search) into one field, for stock queries. The index has
//! a position for each unit, with the other terms stacked on them. A search asks for clauses, and a
//! phrase for units.

mod chains;
mod completion;
mod flat;
mod index;
mod lists;
mod options;
mod piece;
mod pinyin;
mod pinyin_filter;
mod search;

pub use options::Options;
pub use piece::{LuceneToken, Output, Piece};

use std::sync::Arc;

use self::chains::Chains;
use self::lists::Lists;
use self::piece::{Type, Writer};
use self::pinyin_filter::PinyinFilters;
use crate::analysis::{Filtered, Scratch, Tokens};
use crate::search::Query;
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
    /// The terms of the index, with offsets for Lucene's plain highlighter.
    Highlighted,
}

impl Stream {
    /// The streams, in the order in which Java numbers them.
    pub const ALL: [Self; 14] = [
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
        Self::Highlighted,
    ];
}

/// Memory that one thread reuses. The length of a piece bounds it.
#[derive(Default)]
pub struct Workspace {
    text: Vec<u32>,
    filtered: Filtered,
    scratch: Scratch,
    words: Tokens,
    analysis: crate::search::Workspace,
    terms: index::Terms,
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
        piece.decode(&mut workspace.text);
        match stream {
            Stream::Index | Stream::Highlighted => self.document(stream, piece, workspace),
            Stream::Search | Stream::FlatSearch | Stream::SynonymEntry => {
                self.query(stream, piece, workspace)
            }
            _ => self.other(stream, piece, workspace),
        }?;
        Ok(&workspace.output)
    }

    fn document(&self, stream: Stream, piece: Piece, workspace: &mut Workspace) -> Result<()> {
        let Workspace { text, analysis, terms, output, .. } = workspace;
        let analyzed = analysis.analyze(&self.chains.index, text)?;
        terms.collect(&analyzed);
        if stream == Stream::Highlighted {
            terms.part_at_words(analyzed.words.as_slice());
        }
        terms.write(&analyzed, Writer::new(piece, text, analyzed.filtered, output));
        Ok(())
    }

    fn query(&self, stream: Stream, piece: Piece, workspace: &mut Workspace) -> Result<()> {
        let Workspace { text, analysis, output, .. } = workspace;
        let (analyzed, synonyms, mut words) = Query::words(&self.chains.search, text, analysis)?;
        // A title such as 如果 is still found, unless the user chose to drop it.
        if analyzed.words.is_empty() && (self.chains.has_own_stop_words || !piece.is_whole()) {
            words.clear();
        }
        let writer = Writer::new(piece, text, analyzed.filtered, output);
        match stream {
            Stream::Search => search::stacked(&analyzed, &words, &synonyms, writer),
            Stream::FlatSearch => flat::for_query(&analyzed, &words, &synonyms, writer),
            _ => flat::for_entry(&analyzed, writer),
        }
        Ok(())
    }

    /// The streams that need no terms of the search rule.
    fn other(&self, stream: Stream, piece: Piece, workspace: &mut Workspace) -> Result<()> {
        let Workspace { text, filtered, scratch, words, output, .. } = workspace;
        let analyzer = &self.chains.index;
        if matches!(stream, Stream::PinyinParts | Stream::PinyinTerm) {
            filtered.fill(text, []);
        } else {
            analyzer.check(text)?;
            analyzer.filter_chars(text, filtered);
        }
        let mut writer = Writer::new(piece, text, filtered, output);
        match stream {
            Stream::Phrase if index::may_have_signs(filtered) => {
                analyzer.words(filtered, scratch, words);
                index::for_phrase(filtered, words.as_slice(), writer);
            }
            Stream::Phrase => index::for_phrase(filtered, &[], writer),
            Stream::Words => {
                self.chains.words.words(filtered, scratch, words);
                words.iter().for_each(|word| writer.push_next(Type::Word, word.term, word.offsets));
                writer.finish(words.chars(), words.as_slice());
            }
            Stream::Pinyin => pinyin::for_index(analyzer, filtered, writer),
            Stream::PinyinSearch => pinyin::for_search(analyzer, filtered, writer),
            Stream::Completion => completion::for_index(analyzer, filtered, writer),
            Stream::CompletionSearch => completion::for_search(analyzer, filtered, writer),
            Stream::PinyinParts => self.pinyin_filters.parts(filtered, writer),
            Stream::PinyinTerm => self.pinyin_filters.whole(filtered, writer),
            _ => {
                let all = Span::new(0, filtered.text().len());
                writer.push_next(Type::Word, all, Span::new(0, text.len()));
                writer.finish(filtered.text(), &[]);
            }
        }
        Ok(())
    }
}
