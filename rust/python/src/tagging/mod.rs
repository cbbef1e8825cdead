//! `hancut._native.tagging`: the native base of `hancut.Tagger`, and the tagging of cut text.

pub mod entities;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use hancut_core::internal::hmm::State;
use hancut_core::internal::tag::{self, Tagger};
use hancut_core::storage::Sections;
use hancut_core::{Mode, Segmenter, Span};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::batch;
use crate::error::OrRaise;
use crate::forks::Once;
use crate::model::hmm_tables::{self, Cells, PlainChoice, PySettings, plain_choices};
use crate::objects::string_cache::pair_list;
use crate::objects::strings::Text;
use crate::workspace::{Kept, Workspace, detach_if_long, with_kept};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<PyTagger>()
}

/// A text, its words and their tags.
#[derive(Default)]
pub struct Tagging {
    pub cut: Workspace,
    scratch: tag::Scratch,
    pub tags: Vec<State>,
}

thread_local!(pub static TAGGING: Kept<Tagging> = const { Cell::new(None) });

impl Tagging {
    #[inline]
    pub fn run(&mut self, segmenter: &Segmenter, tagger: &Tagger, text: Text<'_>) {
        self.cut.segment(segmenter, text, Mode::Precise);
        let Workspace { text, scratch, .. } = &self.cut;
        tagger.decode(self.scratch.read_cut(text, &scratch.atoms, &scratch.ends), &mut self.tags);
    }
}

/// The native base of `hancut.Tagger`.
#[pyclass(frozen, subclass, name = "Tagger", module = "hancut._native.tagging")]
pub struct PyTagger {
    tagger: Arc<Tagger>,
    /// The name of every possible tag, so that results share their strings.
    names: Once<Vec<Py<PyString>>>,
}

impl From<Arc<Tagger>> for PyTagger {
    fn from(tagger: Arc<Tagger>) -> Self {
        Self { tagger, names: Once::new() }
    }
}

impl PyTagger {
    pub fn wrap(tagger: hancut_core::Result<Tagger>) -> PyResult<Self> {
        tagger.map(|tagger| Arc::new(tagger).into()).or_raise()
    }

    pub fn core(&self) -> &Arc<Tagger> {
        &self.tagger
    }

    fn names(&self, py: Python<'_>) -> &[Py<PyString>] {
        let name = |tag| PyString::intern(py, self.tagger.tag_name(tag)).unbind();
        self.names.get_or_init(py, || (0..=State::MAX).map(name).collect())
    }

    /// The words of `text` with their tags.
    #[inline]
    pub fn tag_text<'py>(
        &self,
        segmenter: &Segmenter,
        text: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyList>> {
        let (py, text) = (text.py(), Text::of(text)?);
        with_kept(&TAGGING, text.len(), |space| {
            detach_if_long(py, text.len(), || space.run(segmenter, &self.tagger, text));
            self.pairs(py, segmenter, &space.cut.text, &space.cut.words, &space.tags)
        })
    }

    /// [`tag_text`](Self::tag_text) for each of `texts`.
    pub fn tag_texts<'py>(
        &self,
        segmenter: &Segmenter,
        texts: &Bound<'py, PyAny>,
        threads: Option<isize>,
    ) -> PyResult<Bound<'py, PyList>> {
        let work = |space: &mut Tagging, text: Text<'_>| {
            space.run(segmenter, &self.tagger, text);
            (space.cut.words.clone(), space.tags.clone())
        };
        let mut codes = Vec::new();
        batch::map(texts, threads, work, |text, (words, tags)| {
            text.read_into(&mut codes);
            self.pairs(texts.py(), segmenter, &codes, &words, &tags).map(Bound::into_any)
        })
    }

    /// A tag that the user gave a word replaces the tagger's.
    #[inline]
    fn pairs<'py>(
        &self,
        py: Python<'py>,
        segmenter: &Segmenter,
        text: &[u32],
        words: &[Span],
        tags: &[State],
    ) -> PyResult<Bound<'py, PyList>> {
        let (names, user_words) = (self.names(py), segmenter.user_words());
        pair_list(py, text, words, |at| {
            let entry = user_words.get(&text[words[at].range()]);
            match entry.and_then(|entry| entry.tag.as_deref()) {
                Some(own) => PyString::new(py, own),
                None => names[usize::from(tags[at])].bind(py).clone(),
            }
        })
    }

    /// Calls `work` with scratch memory that has read `words`, a list of `str`.
    fn with_words<R: Send>(
        words: &Bound<'_, PyList>,
        work: impl Send + FnOnce(&mut tag::Scratch) -> R,
    ) -> PyResult<R> {
        let (mut text, mut spans, mut codes) = (Vec::new(), Vec::new(), Vec::new());
        for word in words {
            Text::of(&word)?.read_into(&mut codes);
            spans.push(Span::new(text.len(), text.len() + codes.len()));
            text.extend(&codes);
            hancut_core::text::check_length(text.len()).or_raise()?;
        }
        Ok(with_kept(&TAGGING, text.len(), |space| {
            detach_if_long(words.py(), text.len(), || work(space.scratch.read(&text, &spans)))
        }))
    }

    fn file(&self) -> PyResult<Sections> {
        self.tagger.file().or_raise()
    }
}

#[pymethods]
impl PyTagger {
    #[new]
    fn new(tagger: &Self) -> Self {
        Arc::clone(&tagger.tagger).into()
    }

    #[staticmethod]
    fn _read(path: PathBuf) -> PyResult<Self> {
        Self::wrap(Sections::read(&path).and_then(Tagger::new))
    }

    #[staticmethod]
    fn _parse(data: &[u8]) -> PyResult<Self> {
        Self::wrap(Sections::from_bytes(data).and_then(Tagger::new))
    }

    #[staticmethod]
    fn _from_counts(
        cells: Cells,
        settings: PySettings,
        threshold: u32,
        tag_map: BTreeMap<String, String>,
        any_tag: bool,
    ) -> PyResult<Self> {
        Self::wrap(Tagger::from_counts(
            cells.into_counts()?,
            settings.parse()?,
            &tag::Options { threshold, tag_map, any_tag },
            false,
        ))
    }

    /// Write the tagger to `path`. If that fails, the file holds what it held before.
    fn save(&self, path: PathBuf) -> PyResult<()> {
        self.file()?.save(&path).or_raise()
    }

    /// The bytes of the tagger's file.
    fn to_bytes(&self) -> PyResult<Vec<u8>> {
        Ok(self.file()?.bytes().to_vec())
    }

    /// The tag set.
    #[getter]
    fn tags(&self) -> &[String] {
        self.tagger.tag_names()
    }

    /// Words that the corpus had fewer times than this count as unknown.
    #[getter]
    fn threshold(&self) -> u32 {
        self.tagger.options().threshold
    }

    /// The tag that stands for each of some of the corpus's tags.
    #[getter]
    fn tag_map(&self) -> &BTreeMap<String, String> {
        &self.tagger.options().tag_map
    }

    /// Whether a known word may take tags that it was not seen with.
    #[getter]
    fn any_tag(&self) -> bool {
        self.tagger.options().any_tag
    }

    /// "hmm" or "perceptron".
    #[getter]
    fn method(&self) -> &str {
        if self.tagger.perceptron().is_some() { "perceptron" } else { "hmm" }
    }

    fn _tag_words(&self, words: &Bound<'_, PyList>) -> PyResult<Vec<&Py<PyString>>> {
        let (names, mut tags) = (self.names(words.py()), Vec::new());
        Self::with_words(words, |scratch| self.tagger.decode(scratch, &mut tags))?;
        Ok(tags.into_iter().map(|tag| &names[usize::from(tag)]).collect())
    }

    fn _log_likelihood(&self, words: &Bound<'_, PyList>) -> PyResult<f64> {
        Self::with_words(words, |scratch| self.tagger.log_likelihood(scratch))
    }

    fn _choices(&self, words: &Bound<'_, PyList>) -> PyResult<Vec<PlainChoice<'_>>> {
        plain_choices(Self::with_words(words, |scratch| self.tagger.choices(scratch))?)
    }

    fn _settings(&self) -> PySettings {
        self.tagger.hmm().settings().into()
    }

    fn _with_settings(&self, settings: PySettings) -> PyResult<Self> {
        Self::wrap(self.tagger.with_settings(settings.parse()?))
    }

    fn _cells(&self, counts: bool) -> Cells {
        if counts {
            Cells::counts(self.tagger.hmm())
        } else {
            hmm_tables::of_words(self.tagger.hmm())
        }
    }
}
