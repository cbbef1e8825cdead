//! The settings of the plugin's analyzers and tokenizers.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use crate::analysis::Settings;
use crate::analysis::settings::{Entries, fault, quoted};
use crate::text::encoding::{UTF_8, decode};
use crate::user_words::file::{Reading, parse};
use crate::user_words::{Changes, Role, UserWords};
use crate::{Error, Model, Result, Segmenter, text};

const MODEL: &str = "model";
const USER_DICT: &str = "user_dict";
const USER_WORDS: &str = "user_words";
const STOP_WORDS: &str = "stopwords";
const STOP_WORDS_PATH: &str = "stopwords_path";
/// The rules of a synonym filter that follows the tokenizer. The servers' plugins fill these in.
const SYNONYMS: &str = "synonym_filter_rules";
const SYNONYMS_PATH: &str = "synonym_filter_path";

const NAMES: [&str; 7] =
    [MODEL, USER_DICT, USER_WORDS, STOP_WORDS, STOP_WORDS_PATH, SYNONYMS, SYNONYMS_PATH];
const FILES: [&str; 4] = [MODEL, USER_DICT, STOP_WORDS_PATH, SYNONYMS_PATH];

/// The largest dictionary, in bytes. A failed allocation would end the server.
const MAX_DICTIONARY_SIZE: u64 = 256 << 20;

/// Checked settings. Equal ones give the same streams from the same files.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    folder: PathBuf,
    values: BTreeMap<String, Vec<String>>,
}

impl Options {
    /// Takes each value of each setting. A blank value stands for an empty list.
    ///
    /// Files must lie in `folder`: whoever may create an index need not be allowed to read others.
    pub fn new(folder: &Path, pairs: impl IntoIterator<Item = [String; 2]>) -> Result<Self> {
        let mut options = Self { folder: folder.to_owned(), values: BTreeMap::new() };
        for [name, value] in pairs {
            if !NAMES.contains(&name.as_str()) {
                let known = quoted(NAMES.into_iter().take_while(|&name| name != SYNONYMS));
                return Err(fault(&format!("unknown setting `{name}`, expected one of"), known));
            }
            let value = value.trim();
            if FILES.contains(&name.as_str()) {
                check_path(&name, value, folder)?;
            }
            let values = options.values.entry(name).or_default();
            values.extend((!value.is_empty()).then(|| value.to_owned()));
        }
        match options.get(MODEL).count() {
            0 | 1 => Ok(options),
            _ => Err(fault(MODEL, "name one file only")),
        }
    }

    /// The user's own model, if any.
    pub fn model(&self) -> Option<PathBuf> {
        self.get(MODEL).next().map(|name| self.folder.join(name))
    }

    /// Every file that the streams depend on.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        FILES.into_iter().flat_map(|name| self.get(name)).map(|name| self.folder.join(name))
    }

    pub(super) fn has_stop_words(&self) -> bool {
        self.values.contains_key(STOP_WORDS) || self.values.contains_key(STOP_WORDS_PATH)
    }

    /// Adds to `warnings` what was ignored in the dictionaries.
    pub(super) fn segmenter(
        &self,
        model: Arc<Model>,
        warnings: &mut Vec<String>,
    ) -> Result<Segmenter> {
        let mut words = UserWords::default();
        for name in self.get(USER_DICT) {
            let mut entries = read_dictionary(&self.folder.join(name))?;
            warnings.extend(entries.warning.take());
            words = words.with(entries);
        }
        let mut inline = Changes::default();
        for word in self.get(USER_WORDS) {
            inline.push(&text::from_str(word), Role::Forced.into())?;
        }
        Segmenter::new(model, None, words.with(inline))
    }

    /// The default chain without its stop filter.
    pub(super) fn index_chain(&self) -> Result<Settings> {
        default_chain_with(|filters| filters.retain(|filter| filter["type"] != "stop"))
    }

    /// The default chain with the user's stop words, and with what finds the entries of synonyms.
    pub(super) fn search_chain(&self) -> Result<Settings> {
        let mut stop_words = self.list(STOP_WORDS, STOP_WORDS_PATH)?;
        if !self.values.contains_key(STOP_WORDS) {
            stop_words.extend(["_chinese_", "_english_"].map(String::from));
        }
        // The server analyzes both sides of a rule, and reports the faulty ones itself.
        let rules = self.list(SYNONYMS, SYNONYMS_PATH)?;
        let rules: Vec<_> = rules.iter().map(|rule| rule.replace("=>", ",")).collect();
        default_chain_with(|filters| {
            for filter in filters.iter_mut().filter(|filter| filter["type"] == "stop") {
                filter["stopwords"] = json!(stop_words);
            }
            if !rules.is_empty() {
                filters.push(json!({"type": "synonym", "synonyms": rules, "lenient": true}));
            }
        })
    }

    fn get(&self, name: &str) -> impl Iterator<Item = &str> {
        self.values.get(name).into_iter().flatten().map(String::as_str)
    }

    fn list(&self, inline: &str, files: &str) -> Result<Vec<String>> {
        let mut entries: Vec<_> = self.get(inline).map(String::from).collect();
        for name in self.get(files) {
            entries.extend(Entries::read(name, Some(&self.folder))?.iter().map(String::from));
        }
        Ok(entries)
    }
}

fn default_chain_with(change: impl FnOnce(&mut Vec<Value>)) -> Result<Settings> {
    let mut chain = json!(Settings::default());
    change(chain["filter"].as_array_mut().expect("a chain has a list of filters"));
    Settings::parse(&chain.to_string(), None, None)
}

fn check_path(setting: &str, name: &str, folder: &Path) -> Result<()> {
    let climbs = Path::new(name).components().any(|part| part == Component::ParentDir);
    if name.contains("://") || climbs || !folder.join(name).starts_with(folder) {
        let remedy = format!("copy the file into {} and name it from there", folder.display());
        return Err(fault(setting, format!("{name:?} is outside the config folder; {remedy}")));
    }
    Ok(())
}

fn read_dictionary(path: &Path) -> Result<Changes> {
    let name = path.display().to_string();
    if path.metadata().map_err(Error::at(path))?.len() > MAX_DICTIONARY_SIZE {
        return Err(fault(&name, "the limit for a dictionary is 256 MiB"));
    }
    let bytes = std::fs::read(path).map_err(Error::at(path))?;
    let text = decode(&bytes, UTF_8)
        .map_err(|cause| Error::Dictionary(format!("{name}, {cause}; save the file as UTF-8")))?;
    parse(&text, &name, Reading::As(Role::Joined))
}
