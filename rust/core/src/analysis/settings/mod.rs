//! Elasticsearch's `analysis` settings: reading one analyzer from them, and writing it back.

mod analysis;
mod components;
mod pinyin;
mod spellings;
mod stop_list;
mod values;

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(super) use components::{
    CharFilterSettings, FilterSettings, Form, StemmerName, TokenizerSettings,
};
pub(crate) use pinyin::PinyinSettings;
pub use spellings::Spellings;
pub use stop_list::stop_words_of;
pub(crate) use values::{Entries, RuleResult, check_entry_length};

use self::analysis::{Analysis, Definitions};
use crate::{Error, Result};

/// The most filters of either kind in a chain.
const MAX_FILTERS: usize = 64;

/// The description of one chain, with every list that it uses.
///
/// ```
/// use hancut_core::analysis::Settings;
///
/// let json = r#"{"char_filter": ["html_strip"], "tokenizer": "ik_smart", "filter": ["stop"]}"#;
/// let settings = Settings::parse(json, None, None)?;
/// assert_eq!(Settings::parse(&settings.to_json(), None, None)?.to_json(), settings.to_json());
/// # Ok::<(), hancut_core::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Settings {
    pub(super) char_filter: Vec<CharFilterSettings>,
    pub(super) tokenizer: TokenizerSettings,
    pub(super) filter: Vec<FilterSettings>,
    #[serde(skip_serializing_if = "Spellings::is_default")]
    pub(crate) spellings: Spellings,
    #[serde(skip_serializing_if = "Entries::is_empty")]
    pub(crate) readings: Entries,
    /// The positions between the values of a field, if the settings name a number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position_increment_gap: Option<u32>,
    /// The same for offsets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset_gap: Option<u32>,
}

impl Default for Settings {
    /// The chain for search: full folding, search mode, no punctuation and no stop words.
    fn default() -> Self {
        Self::parse("{}", Some("search"), None).expect("the built-in chain is valid")
    }
}

impl Settings {
    /// Reads the analyzer called `name` from index settings, from their `analysis` part, or from
    /// the definition of one analyzer. `name` may be left out if there is only one, or a `default`.
    ///
    /// Files that the settings name are looked up from `folder`, and refused if that is `None`.
    pub fn parse(json: &str, name: Option<&str>, folder: Option<&Path>) -> Result<Self> {
        let root: Value = serde_json::from_str(json.trim_start_matches('\u{FEFF}'))
            .map_err(|error| fault("the settings are not JSON", error))?;
        let analysis = Analysis::find(root, name)?;
        let (name, definition) = analysis.definition(name)?;
        let mut definition: Definition = read(&definition, &format!("analyzer `{name}`"))?;
        let Definition { position_increment_gap, offset_gap, spellings, .. } = definition;
        let mut readings = std::mem::take(&mut definition.readings);
        components::inline_file(&mut readings, &mut definition.readings_path, "readings", folder)?;
        let chain = definition.chain()?;
        let mut settings = Self {
            position_increment_gap,
            offset_gap,
            spellings,
            readings,
            char_filter: components(&chain.char_filter, &analysis.char_filter, "char_filter")?,
            tokenizer: component(&chain.tokenizer, &analysis.tokenizer, "tokenizer")?,
            filter: components(&chain.filter, &analysis.filter, "filter")?,
        };
        settings.spell_out_tokenizer();
        for filter in &mut settings.char_filter {
            filter.inline_lists(folder)?;
        }
        for filter in &mut settings.filter {
            filter.inline_lists(folder)?;
        }
        Ok(settings)
    }

    /// The plugins' tokenizers filter too: IK's fold width and case, and drop punctuation.
    fn spell_out_tokenizer(&mut self) {
        let ik;
        (self.tokenizer, ik) = match self.tokenizer {
            TokenizerSettings::IkSmart(ik) => (TokenizerSettings::Precise {}, ik),
            TokenizerSettings::IkMaxWord(ik) => (TokenizerSettings::Search {}, ik),
            TokenizerSettings::Pinyin(settings) => {
                self.tokenizer = TokenizerSettings::Keyword {};
                return self.filter.insert(0, FilterSettings::Pinyin(settings));
            }
            _ => return,
        };
        let form = if ik.enable_lowercase { Form::NfkcCf } else { Form::Nfkc };
        let folds = |filter: &_| matches!(filter, CharFilterSettings::IcuNormalizer { name, .. } if *name == form);
        if !self.char_filter.iter().any(folds) {
            self.char_filter.push(CharFilterSettings::IcuNormalizer { name: form, _mode: None });
        }
        if !self.filter.iter().any(|filter| matches!(filter, FilterSettings::Punctuation {})) {
            self.filter.insert(0, FilterSettings::Punctuation {});
        }
    }

    /// Appends a synonym filter.
    pub(crate) fn add_synonyms(&mut self, synonyms: Entries, lenient: bool) {
        self.filter.push(FilterSettings::Synonym {
            synonyms,
            synonyms_path: None,
            expand: true,
            lenient,
            _format: None,
            _updateable: false,
        });
    }

    /// The settings as JSON that needs no file. Equal chains give equal text.
    pub fn to_json(&self) -> String {
        json!({"analysis": {"analyzer": {"default": self}}}).to_string()
    }
}

/// The character filters of the default chain.
const FOLDING: [&str; 4] = ["icu_normalizer", "t2s", "variants", "asciifolding"];

/// Analyzers that need no definition: the default chain around the tokenizer of the same name.
const BUILT_IN: [&str; 5] = ["precise", "search", "all", "ik_smart", "ik_max_word"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Definition {
    #[serde(rename = "type")]
    kind: Option<String>,
    char_filter: Option<Value>,
    tokenizer: Option<Value>,
    filter: Option<Value>,
    #[serde(default)]
    spellings: Spellings,
    #[serde(default, deserialize_with = "values::rules")]
    readings: Entries,
    readings_path: Option<String>,
    #[serde(default, deserialize_with = "optional_scalar")]
    position_increment_gap: Option<u32>,
    #[serde(default, deserialize_with = "optional_scalar")]
    offset_gap: Option<u32>,
}

fn optional_scalar<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> std::result::Result<Option<u32>, D::Error> {
    values::scalar(deserializer).map(Some)
}

/// The components of an analyzer, each still a name or a definition.
struct Chain {
    char_filter: Value,
    tokenizer: Value,
    filter: Value,
}

impl Definition {
    fn chain(self) -> Result<Chain> {
        let has_parts =
            self.char_filter.is_some() || self.tokenizer.is_some() || self.filter.is_some();
        match self.kind.as_deref().unwrap_or("custom") {
            "custom" => Ok(Chain {
                char_filter: self.char_filter.unwrap_or_default(),
                tokenizer: (self.tokenizer)
                    .ok_or_else(|| fault("a custom analyzer", "it needs a `tokenizer`"))?,
                filter: self.filter.unwrap_or_default(),
            }),
            kind if !BUILT_IN.contains(&kind) => Err(fault(
                &format!("unknown analyzer type `{kind}`, expected one of"),
                quoted(["custom"].into_iter().chain(BUILT_IN)),
            )),
            kind if has_parts => Err(fault(
                &format!("an analyzer of type `{kind}`"),
                "it takes no components; use the type `custom`",
            )),
            kind => Ok(Chain {
                char_filter: FOLDING.iter().map(|kind| json!({"type": kind})).collect(),
                tokenizer: json!({"type": kind}),
                filter: json!([{"type": "punctuation"}, {"type": "stop"}]),
            }),
        }
    }
}

fn components<T: DeserializeOwned>(
    list: &Value,
    defined: &Definitions,
    role: &str,
) -> Result<Vec<T>> {
    let list = match list {
        Value::Null => Vec::new(),
        Value::Array(list) => list.clone(),
        Value::String(names) => names.split(',').map(|name| name.trim().into()).collect(),
        one => vec![one.clone()],
    };
    if list.len() > MAX_FILTERS {
        return Err(fault(role, format!("the limit is {MAX_FILTERS} in a chain")));
    }
    list.iter().map(|one| component(one, defined, role)).collect()
}

/// Reads a component given by its definition, by the name of one, or by its type alone.
fn component<T: DeserializeOwned>(value: &Value, defined: &Definitions, role: &str) -> Result<T> {
    let Value::String(name) = value else {
        let kind = value.get("type").and_then(Value::as_str);
        return read(value, &kind.map_or(role.into(), |kind| format!("{role} `{kind}`")));
    };
    match defined.get(name) {
        None if name == "porter_stem" => read(&json!({"type": "stemmer"}), role),
        Some(definition) => read(definition, &format!("{role} `{name}`")),
        None if defined.is_empty() => read(&json!({"type": name}), role),
        None => {
            let names = quoted(defined.keys().map(String::as_str));
            read(&json!({"type": name}), &format!("{role} (the settings define {names})"))
        }
    }
}

pub(crate) fn read<T: DeserializeOwned>(value: &Value, place: &str) -> Result<T> {
    if !value.is_object() {
        return Err(fault(place, "expected a JSON object"));
    }
    T::deserialize(value).map_err(|error| {
        let message = (error.to_string())
            .replacen("unknown variant", "unknown name", 1)
            .replacen("unknown field", "unknown parameter", 1)
            .replacen("missing field", "missing parameter", 1)
            .replacen("there are no fields", "it takes none", 1);
        fault(place, message)
    })
}

pub(crate) fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    names.join(", ")
}

pub(crate) fn fault(place: &str, cause: impl std::fmt::Display) -> Error {
    Error::Settings(format!("{place}: {cause}"))
}
