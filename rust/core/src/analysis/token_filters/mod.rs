//! Token filters. They drop, add or rewrite tokens, and never move one.

mod edge_ngram;
mod english;
pub(super) mod part_of_speech;
pub(super) mod pinyin;
mod stop;
pub(super) mod synonyms;
mod term_filter;

use std::sync::Arc;

use frostem::Algorithm;

use self::edge_ngram::EdgeNgram;
use self::part_of_speech::PartOfSpeech;
use self::pinyin::Pinyin;
use self::stop::StopWords;
use self::synonyms::Synonyms;
use self::term_filter::TermFilter;
use crate::analysis::Scratch;
use crate::analysis::char_filters::{Filtered, Folding};
use crate::analysis::readings::UserReadings;
use crate::analysis::settings::{FilterSettings, StemmerName, fault};
use crate::analysis::tokens::{TokenKind, Tokens};
use crate::analysis::trie::Trie;
use crate::tag::Tagger;
use crate::text::kind::Kind;
use crate::{Result, Segmenter};

pub(crate) enum TokenFilter {
    Term(TermFilter),
    /// Adds the changed term, and keeps the original too.
    Both(TermFilter),
    Stop(StopWords),
    Punctuation,
    Length(std::ops::RangeInclusive<usize>),
    PartOfSpeech(PartOfSpeech),
    Synonyms(Synonyms),
    Pinyin(Pinyin),
    EdgeNgram(EdgeNgram),
}

impl TokenFilter {
    /// The filter that follows `earlier`. Its lists are folded as the text will have been.
    pub fn new(
        settings: &FilterSettings,
        earlier: &[Self],
        folding: &mut Folding,
        segmenter: &Segmenter,
        tagger: Option<&Arc<Tagger>>,
    ) -> Result<Self> {
        let term_filters = earlier.iter().filter_map(|filter| match filter {
            Self::Term(filter) => Some(*filter),
            _ => None,
        });
        let mut term_filters: Vec<_> = term_filters.collect();
        Ok(match settings {
            FilterSettings::Lowercase {} => Self::Term(TermFilter::Lowercase),
            FilterSettings::Asciifolding { preserve_original: false } => {
                Self::Term(TermFilter::Ascii)
            }
            FilterSettings::Asciifolding { preserve_original: true } => {
                Self::Both(TermFilter::Ascii)
            }
            FilterSettings::Stconvert(_) => Self::Term(TermFilter::Simplify),
            FilterSettings::Stemmer { language: StemmerName::English } => {
                Self::Term(TermFilter::English)
            }
            FilterSettings::PorterStem {}
            | FilterSettings::Stemmer { language: StemmerName::Porter } => {
                Self::Term(TermFilter::Stem(Algorithm::Porter))
            }
            FilterSettings::Snowball { .. }
            | FilterSettings::Stemmer { language: StemmerName::Porter2 } => {
                Self::Term(TermFilter::Stem(Algorithm::English))
            }
            FilterSettings::Pinyin(_) if earlier.iter().any(|it| matches!(it, Self::Pinyin(_))) => {
                return Err(fault("filter `pinyin`", "a chain can have only one"));
            }
            FilterSettings::Pinyin(settings) => Self::Pinyin(Pinyin(*settings)),
            &FilterSettings::EdgeNgram { min_gram, max_gram, preserve_original } => {
                Self::EdgeNgram(EdgeNgram::new(min_gram, max_gram, preserve_original)?)
            }
            FilterSettings::Punctuation {} => Self::Punctuation,
            FilterSettings::Length { min, max } if min > max => {
                return Err(fault("filter `length`", "`min` is greater than `max`"));
            }
            FilterSettings::Length { min, max } => Self::Length(*min as usize..=*max as usize),
            FilterSettings::Stop { stopwords, ignore_case, remove_trailing, .. } => {
                term_filters.extend(ignore_case.then_some(TermFilter::Lowercase));
                let mut words = Trie::default();
                for word in stopwords.iter().flat_map(|words| words.iter()) {
                    let term = TermFilter::apply_all(&term_filters, folding.fold(word).text());
                    *words.entry(&term) = Some(());
                }
                Self::Stop(StopWords {
                    words,
                    ignore_case: *ignore_case,
                    remove_trailing: *remove_trailing,
                })
            }
            FilterSettings::Synonym { synonyms, expand, lenient, .. } => Self::Synonyms(
                Synonyms::new(synonyms, (*expand, *lenient), folding, &term_filters, segmenter)?,
            ),
            FilterSettings::PartOfSpeech { keep, drop } => {
                Self::PartOfSpeech(PartOfSpeech::new(keep.as_ref(), drop, segmenter, tagger)?)
            }
        })
    }

    pub fn synonyms(&self) -> Option<&Synonyms> {
        match self {
            Self::Synonyms(synonyms) => Some(synonyms),
            _ => None,
        }
    }

    pub fn apply(
        &self,
        text: &Filtered,
        readings: &UserReadings,
        scratch: &mut Scratch,
        tokens: &mut Tokens,
    ) {
        match self {
            Self::Term(filter) => tokens.change_terms(|term| filter.apply(term)),
            Self::Both(filter) => tokens.add_terms(|term| filter.apply(term)),
            Self::Stop(stop_words) => stop_words.apply(text, tokens),
            Self::Punctuation => tokens.retain(|token, _| {
                !matches!(
                    token.kind,
                    TokenKind::Text(Kind::Punctuation | Kind::Symbol | Kind::Space)
                )
            }),
            Self::Pinyin(filter) => {
                filter.apply(text, &readings.read(text), &mut scratch.grid, tokens)
            }
            Self::EdgeNgram(filter) => filter.apply(tokens),
            Self::Length(allowed) => tokens.retain(|_, term| allowed.contains(&term.len())),
            Self::Synonyms(synonyms) => synonyms.apply(text, scratch, tokens),
            Self::PartOfSpeech(filter) => filter.apply(text, &mut scratch.tagging, tokens),
        }
    }
}
