//! The core's decoder, for the files and streams that Python opens.

use hancut_core::text::encoding::{self, Decoder};
use pyo3::exceptions::PyUnicodeError;
use pyo3::prelude::*;

use crate::error::OrRaise;

/// Decodes one stream.
#[pyclass(name = "Decoder", module = "hancut._native")]
pub struct PyDecoder(Decoder);

#[pymethods]
impl PyDecoder {
    #[new]
    fn new(label: &str) -> PyResult<Self> {
        Ok(Self(Decoder::new(encoding::named(label).or_raise()?)))
    }

    /// The next piece of the stream, as UTF-8.
    fn recode(&mut self, piece: &[u8], is_last: bool) -> PyResult<Vec<u8>> {
        let mut text = String::new();
        match self.0.push(piece, is_last, &mut text) {
            Ok(()) => Ok(text.into_bytes()),
            Err(fault) => Err(PyUnicodeError::new_err(fault.to_string())),
        }
    }
}
