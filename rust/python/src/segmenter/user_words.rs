//! The user's words, from Python lists and dictionary files.

use std::ffi::CString;

use hancut_core::internal::atoms::Atoms;
use hancut_core::text::Kind;
use hancut_core::user_words::file::{self, Reading};
use hancut_core::user_words::{Changes, Entry, Role, UserWords};
use pyo3::exceptions::{PyTypeError, PyUserWarning};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyMapping, PyString, PyTuple};

use crate::error::{OrRaise, wrong_type};
use crate::forks;
use crate::model::PyModel;
use crate::objects::strings::{Text, code_points, new_string};

/// An immutable set of the user's words.
#[pyclass(frozen, name = "UserWords", module = "hancut._native")]
#[derive(Default)]
pub struct PyUserWords(pub UserWords);

#[pymethods]
impl PyUserWords {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// This set and `words`, each a `str` or a row of a word, a frequency and a tag.
    fn adding(&self, words: &Bound<'_, PyAny>, role: &str) -> PyResult<Self> {
        let role: Role = role.parse().or_raise()?;
        self.changed(words, |_, entry| Entry { role, ..entry })
    }

    /// This set without those of `words` that it holds, and with the others banned.
    fn removing(&self, words: &Bound<'_, PyAny>) -> PyResult<Self> {
        self.changed(words, |word, _| self.0.removal(word))
    }

    /// This set and the dictionary `text`. Without a role, entries count as they do in jieba.
    fn reading(
        &self,
        py: Python<'_>,
        text: &str,
        source: &str,
        role: Option<&str>,
    ) -> PyResult<Self> {
        let reading =
            role.map(str::parse).transpose().or_raise()?.map_or(Reading::Jieba, Reading::As);
        let words = read_dictionary(py, text, source, reading)?;
        Ok(Self(forks::detach(py, || self.0.with(words))))
    }

    /// The role, frequency and tag of `word`.
    fn get(&self, word: &Bound<'_, PyAny>) -> PyResult<Option<(&str, u32, Option<&str>)>> {
        let entry = self.0.get(&code_points(word)?);
        Ok(entry.map(|entry| (entry.role.name(), entry.frequency, entry.tag.as_deref())))
    }

    /// How often `word` occurs, by its entry or else by `model`; `None` if neither has it.
    fn frequency(&self, word: &Bound<'_, PyAny>, model: &PyModel) -> PyResult<Option<u32>> {
        let (word, mut atoms) = (code_points(word)?, Atoms::default());
        atoms.scan(&word);
        // Latin words and numbers share their symbols, and so their counts.
        let is_han = word.iter().all(|&code| Kind::of(code) == Kind::Han);
        let known = if is_han { model.core().lexicon().count(&atoms.symbols) } else { 0 };
        Ok(match self.0.get(&word) {
            Some(Entry { role: Role::Banned, .. }) => Some(0),
            Some(Entry { frequency: 0, .. }) => Some(known.max(1)),
            Some(entry) => Some(entry.frequency),
            None => Some(known).filter(|&count| count > 0),
        })
    }

    /// Each word with its role, frequency and tag.
    fn entries<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let rows = self.0.entries().map(|(word, entry)| {
            Ok((new_string(py, word)?, entry.role.name(), entry.frequency, entry.tag.as_deref()))
        });
        PyList::new(py, rows.collect::<PyResult<Vec<_>>>()?)
    }
}

impl PyUserWords {
    fn changed(
        &self,
        words: &Bound<'_, PyAny>,
        decide: impl Fn(&[u32], Entry) -> Entry,
    ) -> PyResult<Self> {
        Ok(Self(self.0.with(read_words(words, decide)?)))
    }
}

/// Reads the dictionary `text`, and warns of what it ignores.
pub fn read_dictionary(
    py: Python<'_>,
    text: &str,
    source: &str,
    reading: Reading,
) -> PyResult<Changes> {
    let words = forks::detach(py, || file::parse(text, source, reading)).or_raise()?;
    if let Some(warning) = &words.warning {
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(warning.as_str())?, 3)?;
    }
    Ok(words)
}

/// Reads a list or mapping of words. `decide` gives each its entry.
pub fn read_words(
    words: &Bound<'_, PyAny>,
    decide: impl Fn(&[u32], Entry) -> Entry,
) -> PyResult<Changes> {
    if words.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err("words must be a list of words, not one str"));
    }
    let rows = words
        .cast::<PyMapping>()
        .map_or_else(|_| Ok(words.clone()), |map| map.items().map(Bound::into_any))?;
    let (mut changes, mut word) = (Changes::default(), Vec::new());
    for row in rows.try_iter().map_err(|_| wrong_type("words must be a list of words", words))? {
        let entry = read_row(&row?, &mut word)?;
        changes.push(&word, decide(&word, entry)).or_raise()?;
    }
    Ok(changes)
}

/// Reads a word, or a word followed by a frequency, a tag or both.
fn read_row(row: &Bound<'_, PyAny>, word: &mut Vec<u32>) -> PyResult<Entry> {
    let mut entry = Entry::from(Role::Forced);
    if row.is_instance_of::<PyString>() {
        Text::of(row)?.read_into(word);
        return Ok(entry);
    }
    let malformed = |found| {
        wrong_type("a word must be a str, or a tuple such as (word, frequency, tag)", found)
    };
    if !row.is_instance_of::<PyTuple>() && !row.is_instance_of::<PyList>() {
        return Err(malformed(row));
    }
    let fields: Vec<Bound<'_, PyAny>> = row.extract()?;
    let (first, details) = fields.split_first().ok_or_else(|| malformed(row))?;
    Text::of(first)?.read_into(word);
    for detail in details.iter().filter(|detail| !detail.is_none()) {
        if let Ok(tag) = detail.cast::<PyString>() {
            entry.tag = Some(tag.to_str()?.into());
        } else {
            let frequency: f64 =
                detail.extract().map_err(|_| wrong_type("a frequency must be a number", detail))?;
            entry.frequency = frequency.ceil() as u32;
        }
    }
    Ok(entry)
}
