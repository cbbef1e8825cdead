//! Turns the core's errors into Python's exceptions.

use hancut_core::Error;
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError, PyTypeError, PyValueError};
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(hancut._errors, CorpusError);
import_exception!(hancut._errors, DictionaryError);
import_exception!(hancut._errors, LimitError);
import_exception!(hancut._errors, ModelError);
import_exception!(hancut._errors, SettingsError);

/// The exception for an error.
pub fn to_python(error: Error) -> PyErr {
    match error {
        Error::Model(message) => ModelError::new_err(message),
        Error::Corpus(message) => CorpusError::new_err(message),
        Error::Dictionary(message) => DictionaryError::new_err(message),
        Error::Settings(message) => SettingsError::new_err(message),
        Error::Limit(message) => LimitError::new_err(message),
        Error::Argument(message) => PyValueError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        Error::Io { path, source } => match source.raw_os_error() {
            // OSError picks its subclass by the number, which on Windows is not an errno.
            Some(number) if cfg!(unix) => {
                let reason = source.to_string().replace(&format!(" (os error {number})"), "");
                PyOSError::new_err((number, reason, path.into_os_string()))
            }
            _ => std::io::Error::new(source.kind(), format!("{}: {source}", path.display())).into(),
        },
    }
}

/// `result.or_raise()?` passes an error of the core on to Python.
pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for hancut_core::Result<T> {
    #[inline]
    fn or_raise(self) -> PyResult<T> {
        self.map_err(to_python)
    }
}

/// A `TypeError` that reads "`expected`, not bytes".
#[cold]
pub fn wrong_type(expected: &str, found: &Bound<'_, PyAny>) -> PyErr {
    match found.get_type().name() {
        Ok(name) => PyTypeError::new_err(format!("{expected}, not {name}")),
        Err(error) => error,
    }
}
