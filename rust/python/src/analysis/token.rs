//! An analyzer's tokens as Python objects.

use hancut_core::Span;
use hancut_core::analysis::{TokenKind, Tokens};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple, PyType};

use crate::error::OrRaise;
use crate::objects::string_cache::word_list;
use crate::objects::strings::{code_points, new_list, new_string};

const SHORT_TERM: usize = 4;

/// A term's characters. Nearly all terms are short, and take no allocation of their own.
enum Term {
    Short([u32; SHORT_TERM], u8),
    Long(Box<[u32]>),
}

impl Term {
    #[inline]
    fn new(term: &[u32]) -> Self {
        match term.len() {
            // Repeating the last character spares a branch on the length.
            length @ 1..=SHORT_TERM => {
                Self::Short(std::array::from_fn(|at| term[at.min(length - 1)]), length as u8)
            }
            _ => Self::Long(term.into()),
        }
    }

    fn chars(&self) -> &[u32] {
        match self {
            Self::Short(chars, length) => &chars[..usize::from(*length)],
            Self::Long(chars) => chars,
        }
    }
}

/// A term, with its offsets in the original text and its position in the stream.
// Its fields become Python objects only when they are read.
#[pyclass(frozen, module = "hancut")]
pub struct AnalyzedToken {
    term: Term,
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
        (
            self.text(py)?,
            self.start,
            self.end,
            self.position,
            self.position_length,
            self.kind.name(),
        )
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
            term: Term::new(&code_points(&text)?),
            start,
            end,
            position,
            position_length,
            kind,
        })
    }

    /// The term: the text after folding and stemming.
    #[getter]
    fn text<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        new_string(py, self.term.chars())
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
            self.text(py)?.repr()?,
            self.kind.name()
        ))
    }
}

pub fn term_list<'py>(py: Python<'py>, tokens: &Tokens) -> PyResult<Bound<'py, PyList>> {
    let terms: Vec<Span> = tokens.iter().map(|token| token.term).collect();
    word_list(py, tokens.chars(), &terms)
}

pub fn token_list<'py>(py: Python<'py>, tokens: &Tokens) -> PyResult<Bound<'py, PyList>> {
    new_list(py, tokens.len(), |at| {
        let token = &tokens.as_slice()[at];
        let token = AnalyzedToken {
            term: Term::new(tokens.term(token)),
            start: token.offsets.start,
            end: token.offsets.end,
            position: token.position,
            position_length: token.position_length,
            kind: token.kind,
        };
        let token = Bound::new(py, token)?.into_any();
        // SAFETY: the token holds no Python object, so the garbage collector need not know of it.
        // On a long text, its visits would take more time than the analysis.
        unsafe { pyo3::ffi::PyObject_GC_UnTrack(token.as_ptr().cast()) };
        Ok(token)
    })
}
