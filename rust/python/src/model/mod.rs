//! The native base of `hancut.Model`.

pub mod hmm_tables;

use std::path::PathBuf;
use std::sync::Arc;

use hancut_core::internal::atoms::Atoms;
use hancut_core::internal::methods::character_hmm::allowed;
use hancut_core::storage::Sections;
use hancut_core::{Method, Model, internal::hmm};
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::forks;
use crate::objects::strings::code_points;
use crate::tagging::PyTagger;
use hmm_tables::{Cells, PySettings};

/// The native base of `hancut.Model`.
#[pyclass(frozen, subclass, name = "Model", module = "hancut._native.training")]
pub struct PyModel(Arc<Model>);

impl PyModel {
    pub fn wrap(model: hancut_core::Result<Model>) -> PyResult<Self> {
        model.map(|model| Self(Arc::new(model))).or_raise()
    }

    pub fn core(&self) -> &Arc<Model> {
        &self.0
    }
}

#[pymethods]
impl PyModel {
    #[new]
    fn new(model: &Self) -> Self {
        Self(Arc::clone(&model.0))
    }

    #[staticmethod]
    fn _read(path: PathBuf) -> PyResult<Self> {
        Self::wrap(Sections::read(&path).and_then(Model::new))
    }

    #[staticmethod]
    fn _map(path: PathBuf) -> PyResult<Self> {
        // SAFETY: only the bundled model is mapped, and installers replace files, not rewrite them.
        Self::wrap(unsafe { Sections::map(&path) }.and_then(Model::new))
    }

    #[staticmethod]
    fn _parse(data: &[u8]) -> PyResult<Self> {
        Self::wrap(Model::from_bytes(data))
    }

    #[staticmethod]
    fn _from_counts(cells: Cells, settings: PySettings) -> PyResult<Self> {
        Self::wrap(hancut_train::model::from_counts(cells.into_counts()?, settings.parse()?))
    }

    /// Write the model to `path`. If that fails, the file holds what it held before.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.sections().save(&path)).or_raise()
    }

    /// The bytes of the model's file.
    fn to_bytes(&self) -> &[u8] {
        self.0.sections().bytes()
    }

    /// The checksum and length of the model's file in hexadecimal, which tell models apart.
    #[getter]
    fn fingerprint(&self) -> String {
        format!("{:08x}{:08x}", self.0.sections().checksum(), self.to_bytes().len())
    }

    /// The method that the model was trained for.
    #[getter]
    fn method(&self) -> &'static str {
        self.0.method().name()
    }

    /// Every method that the model has the tables for.
    #[getter]
    fn methods(&self) -> Vec<&'static str> {
        Method::all().filter(|&method| self.0.check(method).is_ok()).map(Method::name).collect()
    }

    /// The natural log of the probability of `text` under the character HMM, over all its cuts.
    fn log_likelihood(&self, text: &Bound<'_, PyAny>) -> PyResult<f64> {
        let (py, text, characters) =
            (text.py(), code_points(text)?, self.0.characters().or_raise()?);
        Ok(forks::detach(py, || {
            let (mut atoms, mut columns) = (Atoms::default(), Vec::new());
            atoms.scan(&text);
            characters.score(&atoms.symbols, &[], &mut columns);
            hmm::log_likelihood(characters.hmm().transitions(), allowed(&columns))
        }))
    }

    fn _tagger(&self) -> Option<PyTagger> {
        self.0.tagger().cloned().map(PyTagger::from)
    }

    fn _with_tagger(&self, tagger: Option<&PyTagger>) -> PyResult<Self> {
        Self::wrap(self.0.with_tagger(tagger.map(|tagger| &**tagger.core())))
    }

    fn _settings(&self) -> PyResult<PySettings> {
        Ok(self.0.characters().or_raise()?.hmm().settings().into())
    }

    fn _with_settings(&self, settings: PySettings) -> PyResult<Self> {
        Self::wrap(self.0.with_settings(settings.parse()?))
    }

    fn _cells(&self, counts: bool) -> PyResult<Cells> {
        let characters = self.0.characters().or_raise()?;
        Ok(if counts {
            Cells::counts(characters.hmm())
        } else {
            hmm_tables::of_characters(characters)
        })
    }
}
