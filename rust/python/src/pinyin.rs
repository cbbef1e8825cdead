//! `hancut._native.pinyin`.

use std::collections::BTreeMap;

use hancut_core::internal::{fold, sections::Writer};
use hancut_core::pinyin::{Readings, SYLLABLES, Syllable, Tones};
use hancut_core::storage::Sections;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::error::OrRaise;
use crate::forks::Once;
use crate::objects::strings::{code_points, new_list, new_string};
use crate::workspace::detach_if_long;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<PyReadings>()?;
    module.add_function(wrap_pyfunction!(read, module)?)?;
    module.add_function(wrap_pyfunction!(syllables, module)?)?;
    module.add_function(wrap_pyfunction!(folded, module)?)?;
    module.add_function(wrap_pyfunction!(pack, module)?)
}

/// The syllable of each character of `text`, or else the character.
#[pyfunction]
fn read<'py>(text: &Bound<'py, PyAny>, tones: &str) -> PyResult<Bound<'py, PyList>> {
    spell(Readings::bundled(), text, tones.parse().or_raise()?)
}

fn spell<'py>(
    readings: &Readings,
    text: &Bound<'py, PyAny>,
    tones: Tones,
) -> PyResult<Bound<'py, PyList>> {
    // Each syllable's string is made once.
    static SPELLINGS: [Once<Vec<Py<PyString>>>; 3] = [const { Once::new() }; 3];
    let (py, text) = (text.py(), code_points(text)?);
    let spellings = SPELLINGS[tones as usize].get_or_init(py, || {
        let all = (0..Syllable::NUMBERS as u16).map(Syllable::from_number);
        let all = all.map(|syllable| syllable.map(|one| one.spell(tones)).unwrap_or_default());
        all.map(|spelling| PyString::new(py, &spelling).unbind()).collect()
    });
    let syllables = detach_if_long(py, text.len(), || readings.read(&text));
    new_list(py, text.len(), |at| match syllables[at] {
        Some(syllable) => Ok(spellings[usize::from(syllable.number())].bind(py).clone().into_any()),
        None => new_string(py, &text[at..=at]),
    })
}

/// Every syllable, in the order by which the data file numbers them.
#[pyfunction]
fn syllables() -> Vec<&'static str> {
    SYLLABLES.clone()
}

/// A text as the dictionary of readings spells its words.
#[pyfunction]
fn folded<'py>(text: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    new_string(text.py(), &Vec::from_iter(code_points(text)?.into_iter().map(fold::fold)))
}

/// A data file of these sections.
#[pyfunction]
fn pack(sections: BTreeMap<String, Vec<u8>>) -> PyResult<Vec<u8>> {
    let mut writer = Writer::default();
    sections.iter().for_each(|(name, bytes)| writer.put(name, bytes));
    Ok(writer.finish().or_raise()?.bytes().to_vec())
}

/// Readings other than the bundled ones, while the recipe trains and measures them.
#[pyclass(frozen, name = "Readings", module = "hancut._native.pinyin")]
struct PyReadings(Readings);

#[pymethods]
impl PyReadings {
    #[new]
    fn new(file: &[u8]) -> PyResult<Self> {
        Ok(Self(Readings::load(&Sections::from_bytes(file).or_raise()?).or_raise()?))
    }

    fn read<'py>(&self, text: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
        spell(&self.0, text, Tones::Numbers)
    }

    fn features(&self, text: &Bound<'_, PyAny>, at: usize) -> PyResult<Vec<(String, Vec<u32>)>> {
        let text = code_points(text)?;
        text.get(at).ok_or_else(|| PyIndexError::new_err("the place is past the text's end"))?;
        let candidates = self.0.features(&text, at).into_iter();
        Ok(candidates.map(|(syllable, all)| (syllable.spell(Tones::Numbers), all)).collect())
    }
}
