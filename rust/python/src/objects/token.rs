//! `hancut.Token`: a named triple that costs one small allocation.

use std::ffi::CStr;

use hancut_core::Span;
use hancut_core::text::OffsetUnit;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PyTuple, PyType};

use super::record::{Record, make_class, new_record};
use super::string_cache::map_strings;
use crate::forks::Once;

/// Offsets below this share their integer objects.
const SHARED_INTEGERS: u32 = 4096;

/// A token is a tuple of its text and offsets, and has no other data.
#[derive(Clone, Copy)]
pub struct Token;

impl Record for Token {
    const NAME: &CStr = c"hancut.Token";
    const DOC: &CStr = c"A word and its place: the tuple (text, start, end), with those names.";

    fn class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
        static CLASS: Once<Py<PyType>> = Once::new();
        Ok(CLASS.get_or_try_init(py, || make_class::<Self>(py.get_type::<PyTuple>()))?.bind(py))
    }

    fn parse<'py>(arguments: &Bound<'py, PyAny>) -> PyResult<([Bound<'py, PyAny>; 3], Self)> {
        let wrong = |_| PyTypeError::new_err("Token takes a str and two ints, by position");
        Ok((arguments.extract().map_err(wrong)?, Self))
    }
}

/// Hands out the integer objects of offsets.
pub struct Integers<'py> {
    py: Python<'py>,
    shared: &'static [Py<PyInt>],
    /// A word mostly starts where the last one ended.
    last: Option<(u32, Bound<'py, PyAny>)>,
}

impl<'py> Integers<'py> {
    pub fn new(py: Python<'py>) -> Self {
        static SHARED: Once<Vec<Py<PyInt>>> = Once::new();
        let make = || (0..SHARED_INTEGERS).map(|value| PyInt::new(py, value).unbind()).collect();
        Self { py, shared: SHARED.get_or_init(py, make), last: None }
    }

    #[inline(always)]
    pub fn get(&mut self, value: u32) -> Bound<'py, PyAny> {
        match (self.shared.get(value as usize), &self.last) {
            (Some(shared), _) => shared.bind(self.py).clone().into_any(),
            (None, Some((last, integer))) if *last == value => integer.clone(),
            _ => self.last.insert((value, PyInt::new(self.py, value).into_any())).1.clone(),
        }
    }
}

/// A list of the tokens of `words`, in a `text` that starts at the offset `base`.
pub fn token_list<'py>(
    py: Python<'py>,
    text: &[u32],
    words: &[Span],
    unit: OffsetUnit,
    base: u32,
) -> PyResult<Bound<'py, PyList>> {
    let (class, mut integers) = (Token::class(py)?, Integers::new(py));
    let offsets = if unit == OffsetUnit::Char { Vec::new() } else { unit.offsets(text) };
    let mut offset = |at: u32| integers.get(base + offsets.get(at as usize).copied().unwrap_or(at));
    map_strings(py, text, words, |at, word| {
        new_record(class, [word, offset(words[at].start), offset(words[at].end)], Token)
    })
}
