//! The settings of the plugin's analyzers, tokenizers and filters.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use crate::Result;
use crate::analysis::settings::{fault, quoted};

pub(super) const MODEL: &str = "model";
pub(super) const USER_DICT: &str = "user_dict";
pub(super) const USER_WORDS: &str = "user_words";
pub(super) const STOP_WORDS: &str = "stopwords";
pub(super) const STOP_WORDS_PATH: &str = "stopwords_path";
pub(super) const SYNONYMS: &str = "synonyms";
pub(super) const SYNONYMS_PATH: &str = "synonyms_path";
pub(super) const READINGS: &str = "readings";
pub(super) const READINGS_PATH: &str = "readings_path";
/// The entries of a synonym filter that follows the tokenizer. Java fills these in.
pub(super) const SYNONYM_ENTRIES: &str = "synonym_entries";
/// What Java puts before each parameter of the pinyin filter.
const PINYIN: &str = "pinyin.";
/// What stands before the name of a list that Java fetches into the store.
const REMOTE: &str = "remote:";

const NAMES: [&str; 9] = [
    MODEL,
    USER_DICT,
    USER_WORDS,
    STOP_WORDS,
    STOP_WORDS_PATH,
    SYNONYMS,
    SYNONYMS_PATH,
    READINGS,
    READINGS_PATH,
];
const FILES: [&str; 5] = [MODEL, USER_DICT, STOP_WORDS_PATH, SYNONYMS_PATH, READINGS_PATH];

/// Checked settings. Equal ones give the same streams from the same files.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    folder: PathBuf,
    store: Option<PathBuf>,
    values: BTreeMap<String, Vec<String>>,
}

impl Options {
    /// Takes each value of each setting. A blank value stands for an empty list.
    ///
    /// Files must lie in `folder`: whoever may create an index need not be allowed to read others.
    /// The `store` holds the remote lists, and the last good copies of the others.
    pub fn new(
        folder: &Path,
        store: Option<&Path>,
        pairs: impl IntoIterator<Item = [String; 2]>,
    ) -> Result<Self> {
        let (store, values) = (store.map(Path::to_owned), BTreeMap::new());
        let mut options = Self { folder: folder.to_owned(), store, values };
        for [name, value] in pairs {
            if !NAMES.contains(&&*name) && name != SYNONYM_ENTRIES && !name.starts_with(PINYIN) {
                let place = format!("unknown setting `{name}`, expected one of");
                return Err(fault(&place, quoted(NAMES)));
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
        self.paths(MODEL).next()
    }

    /// Every file that the streams depend on.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        FILES.into_iter().flat_map(|setting| self.paths(setting))
    }

    pub(super) fn has(&self, setting: &str) -> bool {
        self.values.contains_key(setting)
    }

    pub(super) fn get(&self, setting: &str) -> impl Iterator<Item = &str> {
        self.values.get(setting).into_iter().flatten().map(String::as_str)
    }

    pub(super) fn paths(&self, setting: &str) -> impl Iterator<Item = PathBuf> {
        self.get(setting).map(move |name| match (name.strip_prefix(REMOTE), &self.store) {
            (Some(name), Some(store)) => store.join("remote").join(format!("{setting}.{name}")),
            _ => self.folder.join(name),
        })
    }

    /// Where the last good copy of a file in the folder is kept.
    pub(super) fn copy_of(&self, setting: &str, path: &Path) -> Option<PathBuf> {
        Some(self.store.as_ref()?.join(setting).join(path.strip_prefix(&self.folder).ok()?))
    }

    pub(super) fn pinyin_parameters(&self) -> impl Iterator<Item = (&str, String)> {
        let all = self.values.iter();
        all.filter_map(|(name, values)| Some((name.strip_prefix(PINYIN)?, values.join(","))))
    }
}

fn check_path(setting: &str, name: &str, folder: &Path) -> Result<()> {
    let climbs = Path::new(name).components().any(|part| part == Component::ParentDir);
    if name.contains("://") {
        let remedy = format!("give it a name in the node's configuration, and write {REMOTE}NAME");
        return Err(fault(setting, format!("a URL is outside the config folder; {remedy}")));
    }
    if climbs || !folder.join(name).starts_with(folder) {
        let remedy = format!("copy the file into {} and name it from there", folder.display());
        return Err(fault(setting, format!("{name:?} is outside the config folder; {remedy}")));
    }
    Ok(())
}
