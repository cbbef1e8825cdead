//! `hancut._native.analysis`: the methods of `hancut.Analyzer` that run for every text.

mod token;

use std::cell::Cell;
use std::path::PathBuf;

use hancut_core::analysis::{Analyzer, Scratch, Settings, Tokens};
use hancut_core::text::OffsetUnit;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::batch::{self, column, column::WordColumn};
use crate::error::OrRaise;
use crate::forks;
use crate::objects::record::Record;
use crate::objects::strings::Text;
use crate::segmenter::PySegmenter;
use crate::tagging::PyTagger;
use crate::workspace::{Kept, detach_if_long, with_kept};
use token::{AnalyzedToken, term_list, token_list};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<PyAnalyzer>()?;
    module.add_function(wrap_pyfunction!(stop_words, module)?)?;
    module.add_function(wrap_pyfunction!(token::token_type, module)?)?;
    module.add("AnalyzedToken", AnalyzedToken::class(module.py())?)
}

/// The words of the stop list `text`.
#[pyfunction]
fn stop_words(text: &str) -> Vec<String> {
    let text = hancut_core::text::encoding::tidy_list(text);
    text.lines().flat_map(hancut_core::analysis::stop_words_of).map(String::from).collect()
}

/// A text, its tokens, and the memory that analyzing it takes.
#[derive(Default)]
struct Workspace {
    text: Vec<u32>,
    tokens: Tokens,
    scratch: Scratch,
}

thread_local!(static WORKSPACE: Kept<Workspace> = const { Cell::new(None) });

impl Workspace {
    fn analyze(
        &mut self,
        analyzer: &Analyzer,
        text: Text<'_>,
        unit: OffsetUnit,
    ) -> hancut_core::Result<&Tokens> {
        text.read_into(&mut self.text);
        analyzer.check(&self.text)?;
        analyzer.analyze(&self.text, &mut self.scratch, &mut self.tokens);
        self.tokens.count_offsets_in(unit, &self.text);
        Ok(&self.tokens)
    }
}

/// The native base of `hancut.Analyzer`.
#[pyclass(frozen, subclass, name = "Analyzer", module = "hancut._native.analysis")]
pub struct PyAnalyzer {
    core: Analyzer,
    #[pyo3(get, name = "_settings_json")]
    settings_json: String,
}

impl PyAnalyzer {
    pub fn core(&self) -> &Analyzer {
        &self.core
    }

    /// Analyzes `text` in this thread's workspace, and lends the tokens to `finish`.
    fn with_tokens<'py, R>(
        &self,
        text: &Bound<'py, PyAny>,
        unit: OffsetUnit,
        finish: impl FnOnce(Python<'py>, &Tokens) -> PyResult<R>,
    ) -> PyResult<R> {
        let (py, text) = (text.py(), Text::of(text)?);
        with_kept(&WORKSPACE, text.len(), |space| {
            let tokens = detach_if_long(py, text.len(), || space.analyze(self.core(), text, unit));
            finish(py, tokens.or_raise()?)
        })
    }

    fn map_tokens<'py>(
        &self,
        texts: &Bound<'py, PyAny>,
        threads: Option<isize>,
        unit: OffsetUnit,
        finish: impl Fn(Python<'py>, &Tokens) -> PyResult<Bound<'py, PyList>>,
    ) -> PyResult<Bound<'py, PyList>> {
        let work =
            |space: &mut Workspace, text: Text<'_>| space.analyze(self.core(), text, unit).cloned();
        batch::map(texts, threads, work, |_, tokens| {
            finish(texts.py(), &tokens.or_raise()?).map(Bound::into_any)
        })
    }
}

#[pymethods]
impl PyAnalyzer {
    #[new]
    fn new(
        py: Python<'_>,
        settings: &str,
        name: Option<&str>,
        folder: PathBuf,
        segmenter: &PySegmenter,
        tagger: Option<&PyTagger>,
    ) -> PyResult<Self> {
        let build = || {
            let settings = Settings::parse(settings, name, Some(&folder))?;
            let core =
                Analyzer::with_tagger(&settings, segmenter.core(), tagger.map(PyTagger::core))?;
            Ok(Self { core, settings_json: settings.to_json() })
        };
        forks::detach(py, build).or_raise()
    }

    /// The tokens of `text`, with `text`, `start`, `end`, `position`, `position_length` and `type`.
    ///
    /// Offsets point into the original, and count code points ("char"), bytes ("utf8") or UTF-16
    /// units ("utf16").
    ///
    /// >>> hancut.Analyzer().analyze("颱風")
    /// [AnalyzedToken('台风', start=0, end=2, position=0, position_length=2, type='han')]
    #[pyo3(signature = (text, offsets = "char"))]
    fn analyze<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        offsets: &str,
    ) -> PyResult<Bound<'py, PyList>> {
        self.with_tokens(text, offsets.parse().or_raise()?, token_list)
    }

    /// The terms of `text`, without their places.
    ///
    /// >>> hancut.Analyzer().terms("ＧＰＵ的價格")
    /// ['gpu', '价格']
    fn terms<'py>(&self, text: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
        self.with_tokens(text, OffsetUnit::Char, term_list)
    }

    /// `analyze` for each of `texts`, on `threads` threads; by default one for each core.
    #[pyo3(signature = (texts, threads = None, *, offsets = "char"))]
    fn analyze_batch<'py>(
        &self,
        texts: &Bound<'py, PyAny>,
        threads: Option<isize>,
        offsets: &str,
    ) -> PyResult<Bound<'py, PyList>> {
        self.map_tokens(texts, threads, offsets.parse().or_raise()?, token_list)
    }

    /// `terms` for each of `texts`, on `threads` threads; by default one for each core.
    #[pyo3(signature = (texts, threads = None))]
    fn terms_batch<'py>(
        &self,
        texts: &Bound<'py, PyAny>,
        threads: Option<isize>,
    ) -> PyResult<Bound<'py, PyList>> {
        self.map_tokens(texts, threads, OffsetUnit::Char, term_list)
    }

    /// `terms` for each row of an Arrow string column, as an Arrow list column. Nulls stay null.
    #[pyo3(signature = (column, threads = None))]
    fn terms_column(
        &self,
        column: &Bound<'_, PyAny>,
        threads: Option<isize>,
    ) -> PyResult<WordColumn> {
        column::map(column, threads, |space: &mut Workspace, text, rows| {
            self.core.check(text)?;
            self.core.analyze(text, &mut space.scratch, &mut space.tokens);
            rows.push(space.tokens.chars(), space.tokens.iter().map(|token| token.term));
            Ok(())
        })
    }

    fn _stream<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        offsets: &str,
    ) -> PyResult<(Bound<'py, PyList>, u32, u32)> {
        self.with_tokens(text, offsets.parse().or_raise()?, |py, tokens| {
            Ok((token_list(py, tokens)?, tokens.final_offset(), tokens.final_position()))
        })
    }
}
