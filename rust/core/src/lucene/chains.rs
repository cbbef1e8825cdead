//! The analyzers that the plugin's settings describe: the default chain, with the user's lists.

use std::sync::Arc;

use serde_json::{Value, json};

use super::lists::Lists;
use super::options::{
    READINGS, READINGS_PATH, STOP_WORDS, STOP_WORDS_PATH, SYNONYM_ENTRIES, SYNONYMS, SYNONYMS_PATH,
    USER_DICT, USER_WORDS,
};
use crate::analysis::settings::Entries;
use crate::analysis::{Analyzer, Settings};
use crate::text::encoding::{UTF_8, decode};
use crate::user_words::file::{Reading, parse};
use crate::user_words::{Changes, Role, UserWords};
use crate::{Error, Model, Result, Segmenter, text};

pub(super) struct Chains {
    /// Keeps stop words, so that a change to their list needs no reindexing.
    pub index: Analyzer,
    pub search: Analyzer,
    /// The precise cut, which drops stop words only if the user names some.
    pub words: Analyzer,
    pub has_own_stop_words: bool,
}

impl Chains {
    pub fn new(model: Arc<Model>, mut lists: Lists) -> Result<Self> {
        let options = lists.options;
        let segmenter = segmenter(model, &mut lists)?;
        let with = |settings| Analyzer::with_settings(&settings, segmenter.clone());

        let mut index = chain("search", &[])?;
        let files = lists.read(READINGS_PATH, |bytes, name| {
            let (rules, mut alone) = (Entries::parse(bytes, name)?, Settings::default());
            alone.readings = rules.clone();
            with(alone).and(Ok(rules))
        })?;
        let rules = files.iter().flat_map(Entries::iter).chain(options.get(READINGS));
        index.readings = Entries::numbered(rules);
        let index = with(index)?;
        // Its user words are folded already, so the other chains share them.
        let with = |settings| Analyzer::with_settings(&settings, index.segmenter().clone());

        let mut stop_words: Vec<_> = options.get(STOP_WORDS).map(String::from).collect();
        let files = lists.read(STOP_WORDS_PATH, |bytes, name| {
            let words: Vec<_> = Entries::parse(bytes, name)?.iter().map(String::from).collect();
            chain("search", &words).and(Ok(words))
        })?;
        stop_words.extend(files.concat());
        if !options.has(STOP_WORDS) {
            stop_words.extend(["_chinese_", "_english_"].map(String::from));
        }
        let has_own_stop_words = options.has(STOP_WORDS) || options.has(STOP_WORDS_PATH);
        let words = chain("precise", if has_own_stop_words { &stop_words } else { &[] })?;

        let mut search = chain("search", &stop_words)?;
        if options.has(SYNONYM_ENTRIES) {
            let rules: Vec<_> = options.get(SYNONYM_ENTRIES).map(rule_that_finds).collect();
            search.add_synonyms(Entries::numbered(rules.iter().map(String::as_str)), true);
        } else {
            let files = lists.read(SYNONYMS_PATH, |bytes, name| {
                let (rules, mut alone) = (Entries::parse(bytes, name)?, Settings::default());
                alone.add_synonyms(rules.clone(), false);
                with(alone).and(Ok(rules))
            })?;
            let all = files.into_iter().chain([Entries::numbered(options.get(SYNONYMS))]);
            for rules in all.filter(|rules| rules.iter().next().is_some()) {
                search.add_synonyms(rules, false);
            }
        }
        Ok(Self { search: with(search)?, words: with(words)?, index, has_own_stop_words })
    }
}

/// The built-in chain of this name, with other stop words.
fn chain(name: &str, stop_words: &[String]) -> Result<Settings> {
    let mut chain = json!(Settings::parse("{}", Some(name), None)?);
    let filters = chain["filter"].as_array_mut().expect("a chain has a list of filters");
    let is_stop = |filter: &Value| filter["type"] == "stop";
    filters.retain(|filter| !is_stop(filter) || !stop_words.is_empty());
    for filter in filters.iter_mut().filter(|filter| is_stop(filter)) {
        filter["stopwords"] = json!(stop_words);
    }
    Settings::parse(&chain.to_string(), None, None)
}

fn segmenter(model: Arc<Model>, lists: &mut Lists) -> Result<Segmenter> {
    let dictionaries = lists.read(USER_DICT, |bytes, name| {
        let text = decode(bytes, UTF_8).map_err(|cause| {
            Error::Dictionary(format!("{name}, {cause}; save the file as UTF-8"))
        })?;
        parse(&text, name, Reading::As(Role::Joined))
    })?;
    let mut words = UserWords::default();
    for mut entries in dictionaries {
        lists.warnings.extend(entries.warning.take());
        words = words.with(entries);
    }
    let mut inline = Changes::default();
    for word in lists.options.get(USER_WORDS) {
        inline.push(&text::from_str(word), Role::Forced.into())?;
    }
    Segmenter::new(model, None, words.with(inline))
}

fn rule_that_finds(entry: &str) -> String {
    let plain: String = entry.chars().flat_map(|c| ['\\', c]).collect();
    format!("{plain} => {plain}")
}
