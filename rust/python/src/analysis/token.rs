//! An analyzer's tokens as Python objects.

use std::ffi::CStr;
use std::mem::offset_of;

use hancut_core::Span;
use hancut_core::analysis::{TokenKind, Tokens};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyType};

use crate::error::{OrRaise, wrong_type};
use crate::forks::Once;
use crate::objects::record::{DATA_OFFSET, Record, make_class, new_record};
use crate::objects::string_cache::{map_strings, word_list};
use crate::objects::token::Integers;

/// What `hancut.AnalyzedToken` has besides its text and offsets.
#[derive(Clone, Copy)]
pub struct AnalyzedToken {
    position: u32,
    position_length: u32,
    kind: TokenKind,
}

impl Record for AnalyzedToken {
    const NAME: &CStr = c"hancut.AnalyzedToken";
    const DOC: &CStr =
        c"A term, with its offsets in the original text and its place in the stream.";
    const NUMBERS: &[(&CStr, usize)] = &[
        (c"position", offset_of!(Self, position)),
        (c"position_length", offset_of!(Self, position_length)),
    ];

    fn class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
        static CLASS: Once<Py<PyType>> = Once::new();
        Ok(CLASS.get_or_try_init(py, || make_class::<Self>(py.get_type::<PyAny>()))?.bind(py))
    }

    fn parse<'py>(arguments: &Bound<'py, PyAny>) -> PyResult<([Bound<'py, PyAny>; 3], Self)> {
        let (text, start, end, position, position_length, kind): (_, _, _, _, _, Bound<PyString>) =
            arguments.extract()?;
        let kind = kind.to_str()?.parse().or_raise()?;
        Ok(([text, start, end], Self { position, position_length, kind }))
    }
}

/// What a token consists of, such as "han", "letters", "number" or "url"; or "synonym".
#[pyfunction]
pub fn token_type(token: &Bound<'_, PyAny>) -> PyResult<&'static str> {
    if !token.is_exact_instance(AnalyzedToken::class(token.py())?) {
        return Err(wrong_type("token must be an AnalyzedToken", token));
    }
    // SAFETY: every object of this class was made with this data.
    Ok(unsafe { token.as_ptr().byte_add(DATA_OFFSET).cast::<AnalyzedToken>().read() }.kind.name())
}

fn terms(tokens: &Tokens) -> Vec<Span> {
    tokens.iter().map(|token| token.term).collect()
}

pub fn term_list<'py>(py: Python<'py>, tokens: &Tokens) -> PyResult<Bound<'py, PyList>> {
    word_list(py, tokens.chars(), &terms(tokens))
}

pub fn token_list<'py>(py: Python<'py>, tokens: &Tokens) -> PyResult<Bound<'py, PyList>> {
    let (class, mut integers) = (AnalyzedToken::class(py)?, Integers::new(py));
    map_strings(py, tokens.chars(), &terms(tokens), |at, text| {
        let hancut_core::analysis::Token { offsets, position, position_length, kind, .. } =
            tokens.as_slice()[at];
        let items = [text, integers.get(offsets.start), integers.get(offsets.end)];
        new_record(class, items, AnalyzedToken { position, position_length, kind })
    })
}
