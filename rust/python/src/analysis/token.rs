//! An analyzer's tokens as Python objects.

use hancut_core::Span;
use hancut_core::analysis::{TokenKind, Tokens};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PyString, PyTuple, PyType};

use crate::error::OrRaise;
use crate::objects::string_cache::{map_strings, word_list};
use crate::objects::strings::{code_points, new_string};
use crate::objects::token::Integers;

/// A term, with its offsets in the original text and its position in the stream.
// Python reads a field that holds an object without calling into Rust.
#[pyclass(frozen, module = "hancut")]
pub struct AnalyzedToken {
    /// The term: the text after folding and stemming.
    #[pyo3(get)]
    text: Py<PyAny>,
    /// Where it starts in the original text.
    #[pyo3(get)]
    start: Py<PyAny>,
    /// Where it ends in the original text.
    #[pyo3(get)]
    end: Py<PyAny>,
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
        (&self.text, &self.start, &self.end, self.position, self.position_length, self.kind.name())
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
        Ok(Self {
            text: new_string(text.py(), &code_points(&text)?)?.unbind(),
            start: PyInt::new(text.py(), start).into_any().unbind(),
            end: PyInt::new(text.py(), end).into_any().unbind(),
            position,
            position_length,
            kind,
        })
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

fn terms(tokens: &Tokens) -> Vec<Span> {
    tokens.iter().map(|token| token.term).collect()
}

pub fn term_list<'py>(py: Python<'py>, tokens: &Tokens) -> PyResult<Bound<'py, PyList>> {
    word_list(py, tokens.chars(), &terms(tokens))
}

pub fn token_list<'py>(py: Python<'py>, tokens: &Tokens) -> PyResult<Bound<'py, PyList>> {
    let mut integers = Integers::new(py);
    map_strings(py, tokens.chars(), &terms(tokens), |at, text| {
        let token = &tokens.as_slice()[at];
        let token = AnalyzedToken {
            text: text.unbind(),
            start: integers.get(token.offsets.start).unbind(),
            end: integers.get(token.offsets.end).unbind(),
            position: token.position,
            position_length: token.position_length,
            kind: token.kind,
        };
        let token = Bound::new(py, token)?.into_any();
        // SAFETY: strings and integers are part of no cycle, so the garbage collector need not know
        // of the token. On a long text, its visits would take more time than the analysis.
        unsafe { pyo3::ffi::PyObject_GC_UnTrack(token.as_ptr().cast()) };
        Ok(token)
    })
}
