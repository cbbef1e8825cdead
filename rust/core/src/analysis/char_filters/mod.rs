//! Character filters, and the text that they leave.

pub(super) mod accents;
mod html_strip;
mod mapping;
mod normalize;
mod offsets;
mod variants;

use std::borrow::Cow;

use self::html_strip::HtmlStrip;
use self::mapping::Mapping;
use self::offsets::{OffsetMap, Rewriter};
use crate::Result;
use crate::analysis::settings::{CharFilterSettings, Form};
use crate::analysis::tokens::Tokens;
use crate::analysis::units::{Unit, find_units};
use crate::segment::user_words::{Changes, UserWords};
use crate::text::fold::{narrow, simplify};
use crate::text::kind::is_common_han;
use crate::text::{self, Kind, MAX_TOKEN_LENGTH, Span, SpanIndex};

#[derive(Debug)]
pub(crate) enum CharFilter {
    Normalize(Form),
    Simplify,
    Variants,
    Accents,
    Mapping(Mapping),
    HtmlStrip(HtmlStrip),
}

impl CharFilter {
    pub fn new(settings: &CharFilterSettings, earlier: &[Self]) -> Result<Self> {
        Ok(match settings {
            CharFilterSettings::IcuNormalizer { name, .. } => Self::Normalize(*name),
            CharFilterSettings::T2s {} | CharFilterSettings::Stconvert(_) => Self::Simplify,
            CharFilterSettings::Variants {} => Self::Variants,
            CharFilterSettings::Asciifolding {} => Self::Accents,
            CharFilterSettings::Mapping { mappings, .. } => {
                let earlier = earlier.iter().filter(|f| !matches!(f, Self::Mapping(_)));
                let mut folding = Folding::new(earlier);
                Self::Mapping(Mapping::new(mappings, |side| folding.fold(side).text().to_vec())?)
            }
            CharFilterSettings::HtmlStrip { escaped_tags } => Self::HtmlStrip(HtmlStrip {
                escaped_tags: escaped_tags.iter().map(String::from).collect(),
            }),
        })
    }

    /// The most that this filter lengthens a text, as a factor.
    pub fn growth(&self) -> usize {
        match self {
            Self::Normalize(_) => normalize::MAX_GROWTH,
            Self::Mapping(mapping) => mapping.growth,
            // Doubling æ stays within what 32 bits leave spare.
            Self::Simplify | Self::Variants | Self::Accents | Self::HtmlStrip(_) => 1,
        }
    }

    /// Whether the filter wrote an output. If not, the text stays as it is.
    fn apply(&self, mut text: Rewriter) -> bool {
        match self {
            Self::Normalize(form) => form.apply(&mut text),
            Self::Simplify => text.convert_until(text.input().len(), simplify),
            Self::Variants => variants::apply(&mut text),
            Self::Accents => accents::apply(&mut text),
            Self::Mapping(mapping) => mapping.apply(&mut text),
            Self::HtmlStrip(html_strip) => html_strip.apply(&mut text),
        }
        text.finish()
    }
}

/// Whether `filters` make more than `limit` characters of `text`. This takes little memory.
pub(crate) fn lengthen_past(filters: &[CharFilter], text: &[u32], limit: usize) -> bool {
    // Only a mapping lengthens ASCII or common Han characters.
    let has_mapping = filters.iter().any(|filter| matches!(filter, CharFilter::Mapping(_)));
    let is_punctuation =
        |code| (0x3000..0x3020).contains(&code) | (0xFF01..=0xFF5E).contains(&code);
    let may_grow = |&&code: &&u32| (code >= 0x80) & !is_common_han(code) & !is_punctuation(code);
    if !has_mapping
        && text.len() + normalize::MAX_GROWTH * text.iter().filter(may_grow).count() <= limit
    {
        return false;
    }
    let (mut filtered, mut length) = (Filtered::default(), 0);
    text.chunks(1 << 10).any(|piece| {
        filtered.rewrite(piece, filters);
        length += filtered.text.len();
        length > limit
    })
}

/// A text after the character filters, with its units and the way back to the original.
#[derive(Clone, Debug, Default)]
pub struct Filtered {
    text: Vec<u32>,
    units: Vec<Unit>,
    unit_index: SpanIndex,
    /// One for each filter that moved an offset.
    maps: Vec<OffsetMap>,
    /// Full-width separators that were narrowed right after ASCII text, each with its offset.
    wide_separators: Vec<(usize, u32)>,
    original: Vec<u32>,
    spare: Vec<u32>,
}

impl Filtered {
    /// A text that needs no filter, because it is folded already.
    pub fn verbatim(text: &[u32]) -> Self {
        let mut filtered = Self::default();
        filtered.fill(text, []);
        filtered
    }

    /// The filtered text.
    pub fn text(&self) -> &[u32] {
        &self.text
    }

    /// The units of the filtered text. A unit's index is its position.
    pub fn units(&self) -> &[Unit] {
        &self.units
    }

    /// Where a span of the filtered text came from in the original.
    #[inline]
    pub fn original(&self, span: Span) -> Span {
        self.maps.iter().rfold(span, |span, map| map.input_of(span))
    }

    /// The units that a span overlaps.
    #[inline]
    pub fn units_in(&self, span: Span) -> std::ops::Range<usize> {
        self.unit_index.overlapped(span)
    }

    pub(crate) fn unit_index(&self) -> &SpanIndex {
        &self.unit_index
    }

    /// A span of the filtered text as the original has it.
    pub(crate) fn source(&self, span: Span) -> &[u32] {
        &self.original[self.original(span).range()]
    }

    /// A character of the filtered text, in the script in which it was written.
    #[inline]
    pub fn unfolded(&self, at: usize) -> u32 {
        match *self.source(Span::new(at, at + 1)) {
            [written] if simplify(written) == self.text[at] => written,
            _ => self.text[at],
        }
    }

    /// Moves the offsets of a finished stream from the filtered text to the original.
    pub(crate) fn set_offsets(&self, tokens: &mut Tokens) {
        tokens.final_offset = self.original.len() as u32;
        for map in self.maps.iter().rev() {
            map.restore(tokens.tokens.iter_mut().map(|token| &mut token.offsets));
        }
    }

    /// The text for the segmenter, to which width matters: a Chinese comma ends an address, and
    /// does not make one number of 100，200.
    pub(crate) fn for_cutting(&self) -> Cow<'_, [u32]> {
        let mut text = Cow::from(&self.text);
        for &(at, separator) in &self.wide_separators {
            text.to_mut()[at] = separator;
        }
        text
    }

    /// Whether narrowing a separator may have made one number of two.
    pub(crate) fn may_join_numbers(&self) -> bool {
        let mut next = self.wide_separators.iter().filter_map(|&(at, _)| self.text.get(at + 1));
        next.any(|&code| Kind::of(code) == Kind::Number)
    }

    pub(crate) fn fill<'a>(
        &mut self,
        text: &[u32],
        filters: impl IntoIterator<Item = &'a CharFilter>,
    ) {
        self.rewrite(text, filters);
        text.clone_into(&mut self.original);
        self.find_wide_separators(text);
        find_units(&self.text, &mut self.units);
        self.unit_index.fill(self.text.len(), self.units.iter().map(|unit| unit.span));
    }

    fn rewrite<'a>(&mut self, text: &[u32], filters: impl IntoIterator<Item = &'a CharFilter>) {
        self.maps.clear();
        self.text.clear();
        self.text.extend_from_slice(text);
        for filter in filters {
            let mut map = OffsetMap::default();
            if filter.apply(Rewriter::new(&self.text, &mut self.spare, &mut map)) {
                std::mem::swap(&mut self.text, &mut self.spare);
            }
            if !map.is_identity() {
                self.maps.push(map);
            }
        }
    }

    fn find_wide_separators(&mut self, original: &[u32]) {
        self.wide_separators.clear();
        for (at, pair) in (1..).zip(self.text.windows(2)) {
            if pair[0] | pair[1] < 0x80 && b",;:!?()".contains(&(pair[1] as u8)) {
                let source = original[self.original(Span::new(at, at + 1)).start as usize];
                if source != pair[1] && narrow(source) == pair[1] {
                    self.wide_separators.push((at, source));
                }
            }
        }
    }
}

/// Gives the entries of a list the form in which its filter will meet them in a text.
pub(crate) struct Folding<'a> {
    filters: Vec<&'a CharFilter>,
    entry: Filtered,
}

impl<'a> Folding<'a> {
    pub fn new(filters: impl IntoIterator<Item = &'a CharFilter>) -> Self {
        // Entries are plain text, even where documents are HTML.
        let folds = |filter: &&CharFilter| !matches!(filter, CharFilter::HtmlStrip(_));
        Self { filters: filters.into_iter().filter(folds).collect(), entry: Filtered::default() }
    }

    pub fn fold(&mut self, entry: &str) -> &Filtered {
        self.entry.fill(&text::from_str(entry), self.filters.iter().copied());
        &self.entry
    }

    /// Adds the folded form of each word that would no longer match, as Ⅱ型 once it is ii型.
    pub fn extend(&mut self, words: &UserWords) -> Result<UserWords> {
        let mut changes = Changes::default();
        for (word, entry) in words.entries() {
            self.entry.rewrite(word, self.filters.iter().copied());
            let folded = self.entry.text();
            if folded != word && folded.len() <= MAX_TOKEN_LENGTH && words.get(folded).is_none() {
                changes.push(folded, entry.clone())?;
            }
        }
        Ok(words.with(changes))
    }
}
