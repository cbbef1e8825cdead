//! The values of parameters: lists of entries, and scalars that may be written as strings.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::fault;
use crate::text::MAX_TOKEN_LENGTH;
use crate::text::encoding::{UTF_8, decode, tidy_list};
use crate::{Error, Result};

/// On failure, what is wrong with one rule; [`Entries::try_for_each`] adds where it stands.
pub(crate) type RuleResult<T> = std::result::Result<T, String>;

/// The largest file of entries, in bytes.
const MAX_FILE_SIZE: u64 = 256 << 20;

/// Bounds the sides of mappings and synonyms, and so the work at each position of a text.
pub(crate) fn check_entry_length(entry: &[u32]) -> RuleResult<()> {
    match entry.len() {
        ..=MAX_TOKEN_LENGTH => Ok(()),
        length => Err(format!("an entry has {length} characters; the limit is {MAX_TOKEN_LENGTH}")),
    }
}

/// A list from the settings or from a file. Entries keep their numbers, for error messages.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entries {
    file: Option<String>,
    numbered: Vec<(usize, String)>,
}

impl Entries {
    /// Reads a file of one entry a line, skipping blank lines and `#` comments.
    pub fn read(path: &str, folder: Option<&Path>) -> Result<Self> {
        let folder = folder.ok_or_else(|| fault(path, "these settings may not name files"))?;
        let path = folder.join(path);
        let file = path.display().to_string();
        if path.metadata().is_ok_and(|file| file.len() > MAX_FILE_SIZE) {
            return Err(fault(&file, "the limit for a list is 256 MiB"));
        }
        Self::parse(&std::fs::read(&path).map_err(|error| fault(&file, error))?, &file)
    }

    /// The same, from the bytes of `file`.
    pub fn parse(bytes: &[u8], file: &str) -> Result<Self> {
        let text = decode(bytes, UTF_8)
            .map_err(|cause| Error::Settings(format!("{file}, {cause}; save it as UTF-8")))?;
        if text.contains('\0') {
            return Err(fault(
                file,
                "it holds NUL characters, as UTF-16 does; save the file as UTF-8",
            ));
        }
        let text = tidy_list(&text);
        let is_comment = |line: &str| line.trim_start().starts_with('#');
        Ok(Self {
            file: Some(file.to_owned()),
            ..Self::numbered(text.lines().map(|line| if is_comment(line) { "" } else { line }))
        })
    }

    pub fn numbered<'a>(entries: impl IntoIterator<Item = &'a str>) -> Self {
        let numbered = (1..).zip(entries.into_iter().map(|entry| {
            // A side of a mapping may be a full-width space.
            let is_side = entry.trim().starts_with("=>") || entry.trim().ends_with("=>");
            if is_side { entry.trim_ascii() } else { entry.trim() }.to_owned()
        }));
        Self { file: None, numbered: numbered.filter(|(_, entry)| !entry.is_empty()).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.numbered.is_empty()
    }

    pub fn is_from_file(&self) -> bool {
        self.file.is_some()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.numbered.iter().map(|(_, entry)| entry.as_str())
    }

    /// Hands each entry to `accept`, and tells where the first that it rejects came from.
    pub fn try_for_each(&self, mut accept: impl FnMut(&str) -> RuleResult<()>) -> Result<()> {
        self.numbered.iter().try_for_each(|(number, entry)| {
            accept(entry).map_err(|cause| {
                let shown: String = entry.chars().take(60).collect();
                let place = match &self.file {
                    Some(file) => format!("{file}, line {number} ({shown:?})"),
                    None => format!("rule {number} ({shown:?})"),
                };
                fault(&place, cause)
            })
        })
    }
}

impl Serialize for Entries {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Entries {
    /// As in Elasticsearch, one string is a list with commas, unless a comma is part of a mapping.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let is_list =
            |text: &&str| !text.contains("=>") || text.split(',').all(|one| one.contains("=>"));
        match value.as_str().filter(is_list) {
            Some(list) => Ok(Self::numbered(list.split(','))),
            None => rules(value).map_err(D::Error::custom),
        }
    }
}

/// Reads a list whose entries hold commas, so that one string is one entry.
pub(super) fn rules<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> std::result::Result<Entries, D::Error> {
    let value = Value::deserialize(deserializer)?;
    let list = value.as_array().map_or(std::slice::from_ref(&value), |list| list);
    let entries: Option<Vec<&str>> = list.iter().map(Value::as_str).collect();
    Ok(Entries::numbered(entries.ok_or_else(|| D::Error::custom("expected a list of strings"))?))
}

/// Reads a number or a boolean, which Elasticsearch gives back as a string.
pub(super) fn scalar<'de, D, T>(deserializer: D) -> std::result::Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: Display>,
{
    let value = Value::deserialize(deserializer)?;
    let text = value.as_str().map_or_else(|| value.to_string(), String::from);
    let text = text.strip_suffix(".0").unwrap_or(&text);
    text.parse().map_err(|error| D::Error::custom(format!("invalid value {value}: {error}")))
}
