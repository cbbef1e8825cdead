//! The native base of `hancut.Model`.

use std::path::PathBuf;
use std::sync::Arc;

use hancut_core::Model;
use hancut_core::storage::Sections;
use pyo3::prelude::*;

use crate::error::OrRaise;

/// A trained model.
#[pyclass(frozen, name = "Model", module = "hancut._native.training")]
pub struct PyModel(Arc<Model>);

impl PyModel {
    pub fn new(sections: hancut_core::Result<Sections>) -> PyResult<Self> {
        Ok(Self(Arc::new(sections.and_then(Model::new).or_raise()?)))
    }

    pub fn core(&self) -> &Arc<Model> {
        &self.0
    }
}

#[pymethods]
impl PyModel {
    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        Self::new(Sections::read(&path))
    }

    #[staticmethod]
    fn _map(path: PathBuf) -> PyResult<Self> {
        // SAFETY: only the bundled model is mapped, and installers replace files, not rewrite them.
        Self::new(unsafe { Sections::map(&path) })
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        self.0.sections().save(&path).or_raise()
    }
}
