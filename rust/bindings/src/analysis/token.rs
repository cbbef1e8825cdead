//! An analyzer's tokens as Python objects.

use hancut_core::Span;
use hancut_core::analysis::{TokenKind, Tokens};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple, PyType};

use crate::error::OrRaise;
use crate::strings::{WordStrings, word_list};

/// A term, with its offsets in the original text and its position in the stream.
// The numbers become Python objects only when they are read.
#[pyclass(frozen, module = "hancut._native.analysis")]
pub struct AnalyzedToken {
    /// The term: the text after folding and stemming.
    #[pyo3(get)]
    text: Py<PyAny>,
    /// Where it starts in the original text.
    #[pyo3(get)]
    start: u32,
    /// Where it ends in the original text.
    #[pyo3(get)]
    end: u32,
    /// The number of units before it.
    #[pyo3(get)]
    position: u32,
    /// The number of units that it covers.
    #[pyo3(get)]
    position_length: u32,
    kind: TokenKind,
}

impl AnalyzedToken {
    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (&self.text, self.start, self.end, self.position, self.position_length, self.kind.name())
            .into_pyobject(py)
    }
}

#[pymethods]
impl AnalyzedToken {
    #[new]
    fn new(
        text: Bound<'_, PyString>,
        start: u32,
        end: u32,
        position: u32,
        position_length: u32,
        r#type: &str,
    ) -> PyResult<Self> {
        let kind = r#type.parse().or_raise()?;
        Ok(Self { text: text.into_any().unbind(), start, end, position, position_length, kind })
    }

    /// What it consists of, such as "han", "letters", "number" or "url"; or "synonym".
    #[getter]
    fn r#type(&self) -> &'static str {
        self.kind.name()
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        self.fields(py)?.eq(other.fields(py)?)
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.fields(py)?.hash()
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyTuple>)> {
        Ok((py.get_type::<Self>(), self.fields(py)?))
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let Self { start, end, position, position_length, .. } = self;
        Ok(format!(
            "AnalyzedToken({}, start={start}, end={end}, position={position}, position_length={position_length}, type='{}')",
            self.text.bind(py).repr()?,
            self.kind.name()
        ))
    }
}

fn term_spans(tokens: &Tokens) -> Vec<Span> {
    tokens.iter().map(|token| token.term).collect()
}

pub fn term_list<'py>(py: Python<'py>, tokens: &Tokens) -> PyResult<Bound<'py, PyList>> {
    word_list(py, tokens.chars(), &term_spans(tokens))
}

pub fn token_list<'py>(py: Python<'py>, tokens: &Tokens) -> PyResult<Bound<'py, PyList>> {
    WordStrings::new(py).list(tokens.chars(), &term_spans(tokens), |at, term| {
        let token = &tokens.as_slice()[at];
        let token = AnalyzedToken {
            text: term.unbind(),
            start: token.offsets.start,
            end: token.offsets.end,
            position: token.position,
            position_length: token.position_length,
            kind: token.kind,
        };
        Bound::new(py, token).map(Bound::into_any)
    })
}
