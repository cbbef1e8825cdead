//! The parameters of the `pinyin` filter, with the names and defaults of the pinyin plugin.

use serde::{Deserialize, Serialize};

use super::values::scalar;

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PinyinSettings {
    #[serde(deserialize_with = "scalar")]
    pub keep_full_pinyin: bool,
    #[serde(deserialize_with = "scalar")]
    pub keep_joined_full_pinyin: bool,
    #[serde(deserialize_with = "scalar")]
    pub keep_first_letter: bool,
    #[serde(deserialize_with = "scalar")]
    pub keep_separate_first_letter: bool,
    #[serde(deserialize_with = "scalar")]
    pub limit_first_letter_length: u32,
    #[serde(deserialize_with = "scalar")]
    pub keep_original: bool,
    #[serde(deserialize_with = "scalar")]
    pub keep_separate_chinese: bool,
    #[serde(deserialize_with = "scalar")]
    pub keep_none_chinese: bool,
    #[serde(deserialize_with = "scalar")]
    pub keep_none_chinese_together: bool,
    #[serde(deserialize_with = "scalar")]
    pub keep_none_chinese_in_first_letter: bool,
    #[serde(deserialize_with = "scalar")]
    pub keep_none_chinese_in_joined_full_pinyin: bool,
    #[serde(deserialize_with = "scalar")]
    pub none_chinese_pinyin_tokenize: bool,
    #[serde(deserialize_with = "scalar")]
    pub lowercase: bool,
    // These change nothing: no token has whitespace or a twin, and offsets are always right.
    #[serde(deserialize_with = "scalar", skip_serializing, rename = "trim_whitespace")]
    _trim_whitespace: bool,
    #[serde(deserialize_with = "scalar", skip_serializing, rename = "remove_duplicated_term")]
    _remove_duplicated_term: bool,
    #[serde(deserialize_with = "scalar", skip_serializing, rename = "ignore_pinyin_offset")]
    _ignore_pinyin_offset: bool,
}

impl Default for PinyinSettings {
    fn default() -> Self {
        Self {
            keep_full_pinyin: true,
            keep_joined_full_pinyin: false,
            keep_first_letter: true,
            keep_separate_first_letter: false,
            limit_first_letter_length: 16,
            keep_original: false,
            keep_separate_chinese: false,
            keep_none_chinese: true,
            keep_none_chinese_together: true,
            keep_none_chinese_in_first_letter: true,
            keep_none_chinese_in_joined_full_pinyin: false,
            none_chinese_pinyin_tokenize: true,
            lowercase: true,
            _trim_whitespace: true,
            _remove_duplicated_term: false,
            _ignore_pinyin_offset: true,
        }
    }
}
