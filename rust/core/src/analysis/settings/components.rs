//! Each component's name and parameters, as Elasticsearch spells them.

use std::path::Path;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

use super::fault;
use super::pinyin::PinyinSettings;
use super::stop_list::{expand, stop_words_of};
use super::values::{Entries, rules, scalar};
use crate::Result;

/// A normalization form, under its ICU name.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Form {
    Nfc,
    Nfkc,
    /// NFKC with full case folding, and without invisible characters.
    #[default]
    NfkcCf,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum CharFilterSettings {
    IcuNormalizer {
        #[serde(default)]
        name: Form,
        #[serde(default, skip_serializing, rename = "mode")]
        _mode: Option<NormalizerMode>,
    },
    T2s {},
    /// The STConvert plugin's name for `t2s`. Its default direction is the other one.
    Stconvert(Stconvert),
    Variants {},
    Asciifolding {},
    Mapping {
        #[serde(default)]
        mappings: Entries,
        #[serde(skip_serializing)]
        mappings_path: Option<String>,
    },
    HtmlStrip {
        #[serde(default)]
        escaped_tags: Entries,
    },
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum NormalizerMode {
    Compose,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stconvert {
    #[serde(rename = "convert_type")]
    _convert_type: Conversion,
    /// Only stands between the two forms that `keep_both` would give.
    #[serde(default, skip_serializing, rename = "delimiter")]
    _delimiter: String,
    #[serde(default, skip_serializing, rename = "keep_both", deserialize_with = "only_one_form")]
    _keep_both: (),
}

fn only_one_form<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<(), D::Error> {
    match scalar(deserializer)? {
        true => Err(D::Error::custom("`keep_both` must be false; either script finds the other")),
        false => Ok(()),
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Conversion {
    T2s,
}

impl CharFilterSettings {
    pub fn inline_lists(&mut self, folder: Option<&Path>) -> Result<()> {
        match self {
            Self::Mapping { mappings, mappings_path } => {
                inline_file(mappings, mappings_path, "mappings", folder)
            }
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum TokenizerSettings {
    Precise {},
    Search {},
    IkSmart(Ik),
    IkMaxWord(Ik),
    All {},
    Units {},
    Keyword {},
    /// The pinyin plugin's: `keyword`, and then the `pinyin` filter.
    Pinyin(PinyinSettings),
}

/// The parameters of IK's tokenizers.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ik {
    #[serde(default = "yes", deserialize_with = "scalar")]
    pub enable_lowercase: bool,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum FilterSettings {
    Lowercase {},
    Stconvert(Stconvert),
    Asciifolding {
        #[serde(default, deserialize_with = "scalar")]
        preserve_original: bool,
    },
    Stop {
        stopwords: Option<Entries>,
        #[serde(skip_serializing)]
        stopwords_path: Option<String>,
        #[serde(default, deserialize_with = "scalar")]
        ignore_case: bool,
        #[serde(default = "yes", deserialize_with = "scalar")]
        remove_trailing: bool,
    },
    Punctuation {},
    Length {
        #[serde(default, deserialize_with = "scalar")]
        min: u32,
        #[serde(default = "no_maximum", deserialize_with = "scalar")]
        max: u32,
    },
    PartOfSpeech {
        keep: Option<Entries>,
        #[serde(default, alias = "stoptags")]
        drop: Entries,
    },
    Stemmer {
        #[serde(default, alias = "name")]
        language: StemmerName,
    },
    /// Stored chains have this for Snowball's version. The bare name stands for Lucene's.
    PorterStem {},
    Pinyin(PinyinSettings),
    #[serde(alias = "edgeNGram")]
    EdgeNgram {
        #[serde(default = "number::<1>", deserialize_with = "scalar")]
        min_gram: u32,
        #[serde(default = "number::<2>", deserialize_with = "scalar")]
        max_gram: u32,
        #[serde(default, deserialize_with = "scalar")]
        preserve_original: bool,
    },
    Snowball {
        #[serde(default, skip_serializing, rename = "language")]
        _language: Option<SnowballLanguage>,
    },
    #[serde(alias = "synonym_graph")]
    Synonym {
        #[serde(default, deserialize_with = "rules")]
        synonyms: Entries,
        #[serde(skip_serializing)]
        synonyms_path: Option<String>,
        #[serde(default = "yes", deserialize_with = "scalar")]
        expand: bool,
        #[serde(default, deserialize_with = "scalar")]
        lenient: bool,
        #[serde(default, skip_serializing, rename = "format")]
        _format: Option<SynonymFormat>,
        /// Tells Elasticsearch to allow a reload, which here is a new analyzer.
        #[serde(default, skip_serializing, rename = "updateable", deserialize_with = "scalar")]
        _updateable: bool,
    },
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StemmerName {
    /// Porter's first algorithm, as Lucene has it.
    #[default]
    English,
    /// The same, as Snowball has it.
    Porter,
    Porter2,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) enum SnowballLanguage {
    #[serde(alias = "english")]
    English,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SynonymFormat {
    Solr,
}

impl FilterSettings {
    /// Replaces the names of files and of bundled lists by their contents.
    pub fn inline_lists(&mut self, folder: Option<&Path>) -> Result<()> {
        match self {
            Self::Stop { stopwords, stopwords_path, .. } => {
                if stopwords.is_none() && stopwords_path.is_none() {
                    *stopwords = Some(Entries::numbered(["_chinese_", "_english_"]));
                }
                let words = stopwords.get_or_insert_default();
                inline_file(words, stopwords_path, "stopwords", folder)?;
                let lists: Vec<_> =
                    words.iter().flat_map(stop_words_of).map(expand).collect::<Result<_>>()?;
                *words = Entries::numbered(lists.concat());
                Ok(())
            }
            Self::Synonym { synonyms, synonyms_path, .. } => {
                inline_file(synonyms, synonyms_path, "synonyms", folder)
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn inline_file(
    entries: &mut Entries,
    path: &mut Option<String>,
    parameter: &str,
    folder: Option<&Path>,
) -> Result<()> {
    let Some(path) = path.take() else {
        return Ok(());
    };
    if entries.iter().next().is_some() {
        return Err(fault(&path, format!("give `{parameter}` or `{parameter}_path`, not both")));
    }
    *entries = Entries::read(&path, folder)?;
    Ok(())
}

fn yes() -> bool {
    true
}

fn number<const N: u32>() -> u32 {
    N
}

fn no_maximum() -> u32 {
    i32::MAX as u32
}
