//! Corpora and word lists from Python.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use hancut_core::text;
use hancut_core::user_words::Changes;
use hancut_core::user_words::file::Reading;
use hancut_train::corpus::{Corpus, Format, Source};
use hancut_train::word_list::WordList;
use pyo3::prelude::*;
use pyo3::types::PyIterator;

use super::{raise, stop};
use crate::error::OrRaise;
use crate::segmenter::user_words::{read_dictionary, read_words};

fn parse_format(name: Option<&str>) -> PyResult<Option<Format>> {
    name.map(str::parse).transpose().or_raise()
}

/// The words and the tags of a sentence.
type PlainSentence = (Vec<String>, Vec<String>);

/// A corpus, which can be read once.
#[pyclass(frozen, name = "Corpus", module = "hancut._native.training")]
pub struct PyCorpus(Mutex<Corpus>);

impl PyCorpus {
    fn new(corpus: Corpus) -> Self {
        Self(Mutex::new(corpus))
    }

    pub fn take(&self) -> Corpus {
        std::mem::replace(
            &mut self.0.lock().unwrap_or_else(PoisonError::into_inner),
            Corpus::new(Vec::new()),
        )
    }
}

#[pymethods]
impl PyCorpus {
    #[staticmethod]
    fn of_files(paths: Vec<PathBuf>, format: Option<&str>, encoding: &str) -> PyResult<Self> {
        let encoding = text::encoding::named(encoding).or_raise()?;
        let format = parse_format(format)?;
        Ok(Self::new(Corpus::new(
            paths.into_iter().map(|path| Source::file(path, format, encoding)).collect(),
        )))
    }

    /// A corpus whose text is the strings that `chunks` gives.
    #[staticmethod]
    fn of_text(name: &str, chunks: Py<PyIterator>, format: Option<&str>) -> PyResult<Self> {
        let read = move |text: &mut String| {
            Python::attach(|py| {
                let Some(chunk) = chunks.bind(py).clone().next() else { return Ok(false) };
                let appended =
                    chunk.and_then(|chunk| chunk.extract().map(|chunk: &str| text.push_str(chunk)));
                appended.map(|()| true).map_err(|error| stop(py, error))
            })
        };
        Ok(Self::new(Corpus::new(vec![Source::stream(name, parse_format(format)?, read)])))
    }

    /// Some more sentences, or `None` at the end.
    fn read(&self, py: Python<'_>) -> PyResult<Option<Vec<PlainSentence>>> {
        let read = || {
            let Some(block) = self.0.lock().unwrap_or_else(PoisonError::into_inner).next_block()?
            else {
                return Ok(None);
            };
            let mut sentences = Vec::new();
            block.parse(|sentence| {
                sentences.push((
                    sentence.words().map(str::to_owned).collect(),
                    sentence.tags().map(str::to_owned).collect(),
                ));
            })?;
            Ok(Some(sentences))
        };
        py.detach(read).map_err(|error| raise(py, error))
    }
}

/// A word list, given as the text and the name of a dictionary file, or as rows.
#[derive(FromPyObject)]
pub enum Listing<'py> {
    File(String, String),
    Rows((Bound<'py, PyAny>,)),
}

pub fn word_lists(listings: &[Listing<'_>]) -> PyResult<Vec<WordList>> {
    let read = |listing: &Listing<'_>| {
        let entries: Changes = match listing {
            Listing::File(text, name) => {
                Python::attach(|py| read_dictionary(py, text, name, Reading::Jieba))?
            }
            Listing::Rows((rows,)) => read_words(rows, |_, entry| entry)?,
        };
        let mut list = WordList::default();
        for (word, entry) in entries.iter() {
            list.push(&text::to_string(word), entry.frequency, entry.tag.as_deref());
        }
        Ok(list)
    };
    listings.iter().map(read).collect()
}
