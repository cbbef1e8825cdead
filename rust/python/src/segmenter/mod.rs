//! The methods of `hancut.Segmenter` that run for every text. They are native, with no Python
//! frame around them, because that would be a tenth of the time of a short query.

pub mod user_words;

use std::borrow::Cow;
use std::sync::Arc;

use hancut_core::internal::hmm::choices::check_graph_text;
use hancut_core::internal::nbest::best_cuts;
use hancut_core::text::{OffsetUnit, check_length, join, push_utf8};
use hancut_core::{Mode, Piece, Segmenter, Span};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt, PyList, PyString};

use crate::batch::{self, column, column::WordColumn};
use crate::error::OrRaise;
use crate::forks::{self, Once};
use crate::model::PyModel;
use crate::objects::string_cache::word_list;
use crate::objects::strings::{Text, code_points, concatenate, new_string};
use crate::objects::token::token_list;
use crate::tagging::PyTagger;
use crate::workspace::{Workspace, detach_if_long, with_workspace};
use user_words::PyUserWords;

/// The native base of `hancut.Segmenter`.
#[pyclass(frozen, subclass, name = "Segmenter", module = "hancut._native")]
pub struct PySegmenter(Segmenter, Once<Py<PyTagger>>);

impl PySegmenter {
    pub fn core(&self) -> &Segmenter {
        &self.0
    }

    /// The `tagger` of the Python class, which falls back on the bundled model's.
    #[inline]
    fn tagger<'a>(this: &'a Bound<'_, Self>) -> PyResult<&'a PyTagger> {
        let find = || PyResult::Ok(this.getattr("tagger")?.cast_into()?.unbind());
        Ok(this.get().1.get_or_try_init(this.py(), find)?.get())
    }

    /// Cuts `text` in this thread's workspace, and lends that to `finish`.
    #[inline]
    pub fn with_words<R>(
        &self,
        text: &Bound<'_, PyAny>,
        mode: Mode,
        finish: impl FnOnce(&mut Workspace) -> PyResult<R>,
    ) -> PyResult<R> {
        let (py, text) = (text.py(), Text::of(text)?);
        with_workspace(text.len(), |space| {
            detach_if_long(py, text.len(), || space.segment(&self.0, text, mode));
            finish(space)
        })
    }

    /// The list of `finish(text, words, offset)` for each of `texts`, or for their pieces.
    fn map_words<'py>(
        &self,
        texts: &Bound<'py, PyAny>,
        mode: Mode,
        threads: Option<isize>,
        in_pieces: bool,
        finish: impl Fn(&[u32], &[Span], u32) -> PyResult<Bound<'py, PyList>>,
    ) -> PyResult<Bound<'py, PyList>> {
        let work = |space: &mut Workspace, text: Text<'_>, piece: &Piece| {
            space.segment(&self.0, text, mode);
            space.keep_own(piece);
            space.words.clone()
        };
        let mut codes = Vec::new();
        let finish = |text: Text<'_>, piece: &Piece, words: Vec<Span>| {
            text.read_into(&mut codes);
            finish(&codes, &words, piece.context.start as u32).map(Bound::into_any)
        };
        let merge = |lists| concatenate(texts.py(), lists);
        batch::map_pieces(texts, threads, in_pieces.then_some(&self.0), work, finish, merge)
    }
}

/// The characters of a separator, by default one space.
struct Separator(Cow<'static, [u32]>);

impl Separator {
    const SPACE: Self = Self(Cow::Borrowed(&[b' ' as u32]));
}

#[pymethods]
impl PySegmenter {
    #[new]
    fn new(model: &PyModel, method: Option<&str>, words: &PyUserWords) -> PyResult<Self> {
        let method = method.map(str::parse).transpose().or_raise()?;
        let segmenter = Segmenter::new(Arc::clone(model.core()), method, words.0.clone());
        Ok(Self(segmenter.or_raise()?, Once::new()))
    }

    /// The name of the method that groups characters into words.
    #[getter]
    fn method(&self) -> &'static str {
        self.0.method().name()
    }

    #[getter]
    fn _user_words(&self) -> PyUserWords {
        PyUserWords(self.0.user_words().clone())
    }

    /// Cut `text` into words.
    ///
    /// In "precise" mode the words join back to the text. "search" adds the words inside them,
    /// and "all" gives every dictionary word.
    ///
    /// >>> hancut.Segmenter().cut("南京市长江大桥")
    /// ['南京市', '长江', '大桥']
    #[pyo3(signature = (text, mode = "precise"))]
    fn cut<'py>(&self, text: &Bound<'py, PyAny>, mode: &str) -> PyResult<Bound<'py, PyList>> {
        self.with_words(text, mode.parse().or_raise()?, |space| {
            word_list(text.py(), &space.text, &space.words)
        })
    }

    /// Cut `text` into tokens with `text`, `start` and `end`.
    ///
    /// Offsets count code points ("char"), bytes ("utf8") or UTF-16 units ("utf16").
    ///
    /// >>> hancut.Segmenter().tokenize("长江大桥", offsets="utf8")
    /// [Token('长江', 0, 6), Token('大桥', 6, 12)]
    #[pyo3(signature = (text, mode = "precise", offsets = "char"))]
    fn tokenize<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        mode: &str,
        offsets: &str,
    ) -> PyResult<Bound<'py, PyList>> {
        let unit: OffsetUnit = offsets.parse().or_raise()?;
        self.with_words(text, mode.parse().or_raise()?, |space| {
            token_list(text.py(), &space.text, &space.words, unit, 0)
        })
    }

    /// The words of `text`, without blank ones, as one string with `sep` between them.
    ///
    /// >>> hancut.Segmenter().join("长江大桥 很长", sep="/")
    /// '长江/大桥/很/长'
    #[pyo3(signature = (text, sep = Separator::SPACE, mode = "precise"), text_signature = "($self, text, sep=' ', mode='precise')")]
    fn join<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        #[pyo3(from_py_with = separator)] sep: Separator,
        mode: &str,
    ) -> PyResult<Bound<'py, PyAny>> {
        self.with_words(text, mode.parse().or_raise()?, |space| {
            new_string(text.py(), space.join(&sep.0))
        })
    }

    /// `join` for each line of `text`, as UTF-8, and always without the GIL.
    fn _join_lines<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        #[pyo3(from_py_with = separator)] sep: Separator,
        mode: &str,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let (py, text, mode) = (text.py(), Text::of(text)?, mode.parse().or_raise()?);
        with_workspace(text.len(), |space| {
            let Workspace { text: codes, words, scratch, joined } = space;
            let mut output = Vec::with_capacity(4 * text.len());
            forks::detach(py, || {
                text.read_into(codes);
                let newline = u32::from('\n');
                for line in
                    codes.strip_suffix(&[newline]).unwrap_or(codes).split(|&code| code == newline)
                {
                    words.clear();
                    self.0.segment(line, mode, scratch, words);
                    push_utf8(join(line, words, &sep.0, joined), &mut output);
                    output.push(b'\n');
                }
            });
            Ok(PyBytes::new(py, &output))
        })
    }

    /// The words of `text`, as `cut` gives them, each with its part of speech.
    ///
    /// A user word keeps the tag that it was given. White space is tagged "x".
    ///
    /// >>> hancut.Segmenter().tag("我爱北京")
    /// [('我', 'r'), ('爱', 'v'), ('北京', 'ns')]
    fn tag<'py>(this: &Bound<'py, Self>, text: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
        Self::tagger(this)?.tag_text(this.get().core(), text)
    }

    fn _tag_with<'py>(
        &self,
        tagger: &PyTagger,
        text: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyList>> {
        tagger.tag_text(&self.0, text)
    }

    /// `tag` for each of `texts`, on `threads` threads; by default one for each core.
    #[pyo3(signature = (texts, threads = None))]
    fn tag_batch<'py>(
        this: &Bound<'py, Self>,
        texts: &Bound<'py, PyAny>,
        threads: Option<isize>,
    ) -> PyResult<Bound<'py, PyList>> {
        Self::tagger(this)?.tag_texts(this.get().core(), texts, threads)
    }

    /// The `n` best distinct cuts of `text` as (words, score), best first. `n` is at most 1,000.
    ///
    /// Scores are log probabilities or, for the perceptron, sums of weights.
    ///
    /// >>> hancut.Segmenter().nbest("南京市长江大桥", 3)[0][0]
    /// ['南京市', '长江', '大桥']
    #[pyo3(signature = (text, n = 5))]
    fn nbest<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        #[pyo3(from_py_with = clamped)] n: usize,
    ) -> PyResult<Vec<(Bound<'py, PyList>, f64)>> {
        check_graph_text(Text::of(text)?.len()).or_raise()?;
        let (py, text) = (text.py(), code_points(text)?);
        let cuts = forks::detach(py, || best_cuts(&self.0, &text, n)).or_raise()?;
        cuts.iter().map(|(words, score)| Ok((word_list(py, &text, words)?, *score))).collect()
    }

    /// `cut` for each of `texts`, on `threads` threads; by default one for each core.
    #[pyo3(signature = (texts, threads = None, *, mode = "precise"))]
    fn cut_batch<'py>(
        &self,
        texts: &Bound<'py, PyAny>,
        threads: Option<isize>,
        mode: &str,
    ) -> PyResult<Bound<'py, PyList>> {
        self.map_words(texts, mode.parse().or_raise()?, threads, true, |text, words, _| {
            word_list(texts.py(), text, words)
        })
    }

    /// `tokenize` for each of `texts`, on `threads` threads; by default one for each core.
    #[pyo3(signature = (texts, threads = None, *, mode = "precise", offsets = "char"))]
    fn tokenize_batch<'py>(
        &self,
        texts: &Bound<'py, PyAny>,
        threads: Option<isize>,
        mode: &str,
        offsets: &str,
    ) -> PyResult<Bound<'py, PyList>> {
        let unit: OffsetUnit = offsets.parse().or_raise()?;
        // Where a piece starts is known only in characters.
        let in_pieces = unit == OffsetUnit::Char;
        self.map_words(texts, mode.parse().or_raise()?, threads, in_pieces, |text, words, base| {
            token_list(texts.py(), text, words, unit, base)
        })
    }

    /// `join` for each of `texts`, on `threads` threads; by default one for each core.
    #[pyo3(
        signature = (texts, threads = None, *, sep = Separator::SPACE, mode = "precise"),
        text_signature = "($self, texts, threads=None, *, sep=' ', mode='precise')"
    )]
    fn join_batch<'py>(
        &self,
        texts: &Bound<'py, PyAny>,
        threads: Option<isize>,
        #[pyo3(from_py_with = separator)] sep: Separator,
        mode: &str,
    ) -> PyResult<Bound<'py, PyList>> {
        let mode = mode.parse().or_raise()?;
        let work = |space: &mut Workspace, text: Text<'_>, piece: &Piece| {
            space.segment(&self.0, text, mode);
            space.keep_own(piece);
            space.join(&sep.0).to_vec()
        };
        let finish = |_: Text<'_>, _: &Piece, joined: Vec<u32>| new_string(texts.py(), &joined);
        let merge = |mut parts: Vec<Bound<'py, PyAny>>| {
            parts.retain(|part| !part.is_empty().unwrap_or(false));
            new_string(texts.py(), &sep.0)?.call_method1("join", (parts,))
        };
        batch::map_pieces(texts, threads, Some(&self.0), work, finish, merge)
    }

    /// `cut` for each row of an Arrow string column, as an Arrow list column. Nulls stay null.
    ///
    /// `column` is from pyarrow, Polars, pandas or DuckDB. `threads` is by default one for each core.
    #[pyo3(signature = (column, threads = None, *, mode = "precise"))]
    fn cut_column(
        &self,
        column: &Bound<'_, PyAny>,
        threads: Option<isize>,
        mode: &str,
    ) -> PyResult<WordColumn> {
        let mode = mode.parse().or_raise()?;
        column::map(column, threads, |space: &mut Workspace, text, rows| {
            check_length(text.len())?;
            space.words.clear();
            self.0.segment(text, mode, &mut space.scratch, &mut space.words);
            rows.push(text, space.words.iter().copied());
            Ok(())
        })
    }
}

/// Any `int`, so that one out of range meets the stated limit rather than an overflow.
fn clamped(object: &Bound<'_, PyAny>) -> PyResult<usize> {
    object.extract().or_else(|_| Ok(if object.cast::<PyInt>()?.lt(0)? { 0 } else { usize::MAX }))
}

fn separator(object: &Bound<'_, PyAny>) -> PyResult<Separator> {
    code_points(object.cast::<PyString>()?).map(|codes| Separator(codes.into()))
}
