//! The analyzer: character filters, then a tokenizer, then token filters.
//!
//! Its tokens keep Lucene's rules. Offsets point into the original text and starts never decrease.
//! Positions count [`Unit`]s, so a word and the words inside it form a graph, and a dropped token
//! leaves a gap.

mod char_filters;
mod readings;
pub(crate) mod settings;
#[cfg(feature = "tantivy")]
mod tantivy;
mod token_filters;
mod tokenizer;
mod tokens;
pub(crate) mod trie;
mod units;

use std::cmp::Reverse;
use std::sync::Arc;

#[cfg(feature = "tantivy")]
pub use self::tantivy::{TantivyTokenStream, TantivyTokenizer};
pub use char_filters::Filtered;
pub use settings::{Settings, Spellings, stop_words_of};
pub(crate) use token_filters::pinyin::Pinyin as PinyinFilter;
pub use token_filters::synonyms::SynonymMatch;
pub use tokens::{Token, TokenKind, Tokens};
pub use units::{Unit, UnitKind};

use crate::pinyin::Syllable;
use crate::tag::Tagger;
use crate::text::{Span, check_length};
use crate::{Error, Result, Segmenter, segment};
use char_filters::{CharFilter, Folding};
use readings::UserReadings;
use settings::fault;
use token_filters::{TokenFilter, part_of_speech};
use tokenizer::{Grid, Tokenizer};

/// The most characters that the character filters may make of one text, so offsets fit 32 bits.
const MAX_FILTERED_LENGTH: usize = i32::MAX as usize;

/// The most that a chain's character filters may lengthen a text, as a factor.
const MAX_GROWTH: usize = 10_000;

/// The character filters may double a text and add this much, so that memory follows its length.
const SPARE_LENGTH: usize = 1_000_000;

/// Memory that one thread reuses from text to text.
#[derive(Default)]
pub struct Scratch {
    segmenter: segment::Scratch,
    words: Vec<Span>,
    grid: Grid,
    tagging: part_of_speech::Scratch,
    filtered: Filtered,
}

/// An immutable chain. Cloning it is cheap.
#[derive(Clone)]
pub struct Analyzer {
    char_filters: Arc<[CharFilter]>,
    growth: usize,
    segmenter: Segmenter,
    tokenizer: Tokenizer,
    token_filters: Arc<[TokenFilter]>,
    spellings: Spellings,
    readings: Arc<UserReadings>,
}

impl Analyzer {
    /// The default chain, [`Settings::default`].
    pub fn new(segmenter: Segmenter) -> Self {
        Self::with_settings(&Settings::default(), segmenter).expect("the default chain is valid")
    }

    /// The chain that `settings` describe. Fails if one of their rules is malformed.
    pub fn with_settings(settings: &Settings, segmenter: Segmenter) -> Result<Self> {
        Self::with_tagger(settings, &segmenter, segmenter.model().tagger())
    }

    /// Like [`with_settings`](Self::with_settings), with another tagger than the model's own.
    pub fn with_tagger(
        settings: &Settings,
        segmenter: &Segmenter,
        tagger: Option<&Arc<Tagger>>,
    ) -> Result<Self> {
        let (mut char_filters, mut growth) = (Vec::new(), 1);
        for filter in &settings.char_filter {
            let filter = CharFilter::new(filter, &char_filters)?;
            growth *= filter.growth();
            if growth > MAX_GROWTH {
                let cause = format!("together they could lengthen a text over {MAX_GROWTH} times");
                return Err(fault("char_filter", cause));
            }
            char_filters.push(filter);
        }
        let mut folding = Folding::new(&char_filters);
        let user_words = folding.extend(segmenter.user_words())?;
        let segmenter =
            Segmenter::new(Arc::clone(segmenter.model()), Some(segmenter.method()), user_words)?;
        let mut token_filters = Vec::new();
        for filter in &settings.filter {
            let filter = TokenFilter::new(filter, &token_filters, &mut folding, &segmenter, tagger);
            token_filters.push(filter?);
        }
        let readings = Arc::new(UserReadings::new(&settings.readings, &mut folding)?);
        Ok(Self {
            char_filters: char_filters.into(),
            growth,
            segmenter,
            tokenizer: settings.tokenizer.into(),
            token_filters: token_filters.into(),
            spellings: settings.spellings,
            readings,
        })
    }

    /// The same character filters, followed by the `units` tokenizer and no token filter.
    pub fn units_only(&self) -> Self {
        Self { tokenizer: Tokenizer::Units, token_filters: Arc::new([]), ..self.clone() }
    }

    /// What cuts the words. Its user words include what the character filters make of them.
    pub fn segmenter(&self) -> &Segmenter {
        &self.segmenter
    }

    /// The kinds of other spelling that a search with it finds.
    pub fn spellings(&self) -> Spellings {
        self.spellings
    }

    /// The syllable of each character of a filtered text, with the user's own readings.
    pub fn syllables(&self, text: &Filtered) -> Vec<Option<Syllable>> {
        self.readings.read(text)
    }

    /// Refuses a text that is too long, or that the character filters would make so. The other
    /// methods take this for granted.
    pub fn check(&self, text: &[u32]) -> Result<()> {
        self.check_length(text.len())?;
        let limit = 2 * text.len() + SPARE_LENGTH;
        if text.len() * self.growth <= limit
            || !char_filters::lengthen_past(&self.char_filters, text, limit)
        {
            return Ok(());
        }
        Err(Error::Limit(format!(
            "the character filters would lengthen this text from {} characters to over the limit \
             of {limit}; pass it in parts",
            text.len()
        )))
    }

    /// Keeps the offsets of every filter's output within 32 bits.
    fn check_length(&self, length: usize) -> Result<()> {
        check_length(length)?;
        if length.saturating_mul(self.growth) <= MAX_FILTERED_LENGTH {
            return Ok(());
        }
        Err(Error::Limit(format!(
            "the text has {length} characters and the limit with these mappings is {}; pass it in parts",
            MAX_FILTERED_LENGTH / self.growth
        )))
    }

    /// Replaces `tokens` with those that the whole chain makes of `text`.
    pub fn analyze(&self, text: &[u32], scratch: &mut Scratch, tokens: &mut Tokens) {
        let mut filtered = std::mem::take(&mut scratch.filtered);
        self.filter_chars(text, &mut filtered);
        self.run(self.token_filters.iter(), &filtered, scratch, tokens);
        scratch.filtered = filtered;
    }

    /// Runs the character filters alone, and finds the units.
    pub fn filter_chars(&self, text: &[u32], filtered: &mut Filtered) {
        filtered.fill(text, self.char_filters.iter());
    }

    /// Runs the rest of the chain without its synonym filters, as an index needs it.
    pub fn words(&self, text: &Filtered, scratch: &mut Scratch, tokens: &mut Tokens) {
        let filters = self.token_filters.iter().filter(|filter| filter.synonyms().is_none());
        self.run(filters, text, scratch, tokens);
    }

    /// The precise cut of `text`, or else its units, without the stop words.
    pub(crate) fn drop_stop_words(
        &self,
        text: &Filtered,
        by_units: bool,
        scratch: &mut Scratch,
        tokens: &mut Tokens,
    ) {
        let tokenizer =
            if by_units { Tokenizer::Units } else { Tokenizer::Words(crate::Mode::Precise) };
        let is_needed =
            |it: &&TokenFilter| matches!(it, TokenFilter::Term(_) | TokenFilter::Stop(_));
        let filters = self.token_filters.iter().filter(is_needed);
        Self { tokenizer, ..self.clone() }.run(filters, text, scratch, tokens);
    }

    /// What the synonym filters match in `text`, for expanding a query. Matches are sorted and
    /// disjoint: of two that overlap, the leftmost stays, and then the longer.
    pub fn synonyms(&self, text: &Filtered, scratch: &mut Scratch) -> Vec<SynonymMatch> {
        if self.token_filters.iter().all(|filter| filter.synonyms().is_none()) {
            return Vec::new();
        }
        let mut tokens = Tokens::default();
        self.tokenize(text, scratch, &mut tokens);
        scratch.grid.mark_edges(&tokens);
        let filters = self.token_filters.iter().filter_map(TokenFilter::synonyms);
        let mut matches: Vec<_> =
            filters.flat_map(|rules| rules.matches(text.text(), scratch)).collect();
        matches.sort_by_key(|found| (found.span.start, Reverse(found.span.end)));
        matches.dedup_by(|later, kept| {
            if later.span == kept.span {
                kept.keeps_original &= later.keeps_original;
                kept.alternatives.append(&mut later.alternatives);
            }
            later.span.start < kept.span.end
        });
        matches
    }

    fn run<'a>(
        &self,
        filters: impl Iterator<Item = &'a TokenFilter> + Clone,
        text: &Filtered,
        scratch: &mut Scratch,
        tokens: &mut Tokens,
    ) {
        self.tokenize(text, scratch, tokens);
        if filters.clone().any(|filter| filter.synonyms().is_some()) {
            scratch.grid.mark_edges(tokens);
        }
        for filter in filters {
            filter.apply(text, &self.readings, scratch, tokens);
        }
        text.set_offsets(tokens);
    }

    fn tokenize(&self, text: &Filtered, scratch: &mut Scratch, tokens: &mut Tokens) {
        let words = &mut scratch.words;
        words.clear();
        match self.tokenizer {
            Tokenizer::Words(mode) => {
                self.segmenter.segment(&text.for_cutting(), mode, &mut scratch.segmenter, words)
            }
            Tokenizer::Units => {
                scratch.segmenter.ends.clear();
                words.extend(text.units().iter().map(|unit| unit.span));
            }
            Tokenizer::Keyword => {
                scratch.segmenter.ends.clear();
                words.push(Span::new(0, text.text().len()));
            }
        }
        tokens.chars.clear();
        tokens.chars.extend_from_slice(text.text());
        scratch.grid.lay(text, words, tokens);
    }
}
