//! `hancut._native.keywords`.

use hancut_core::Span;
use hancut_core::keywords::{self, Options, Weighing, WordTable};
use pyo3::prelude::*;

use crate::objects::strings::{Text, code_points, new_string};
use crate::segmenter::PySegmenter;
use crate::workspace::{detach_if_long, with_workspace};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<PyWordTable>()?;
    module.add_function(wrap_pyfunction!(extract, module)?)
}

/// Words with a number each, and the number for any other word.
#[pyclass(frozen, name = "WordTable", module = "hancut._native.keywords")]
struct PyWordTable(WordTable, f64);

#[pymethods]
impl PyWordTable {
    #[new]
    fn new(items: &Bound<'_, PyAny>, default: f64) -> PyResult<Self> {
        let mut table = WordTable::default();
        for item in items.try_iter()? {
            let (word, value) = item?.extract()?;
            table.insert(&code_points(&word)?, value);
        }
        Ok(Self(table, default))
    }
}

/// The heaviest terms of `text`: each with its weight and the index of its last word.
#[pyfunction]
#[expect(clippy::too_many_arguments, reason = "Python passes them by name")]
fn extract<'py>(
    segmenter: &PySegmenter,
    text: &Bound<'py, PyAny>,
    top: usize,
    textrank: bool,
    idf: Option<&PyWordTable>,
    stop_words: Option<&PyWordTable>,
    joined: Vec<(u32, u32)>,
    allowed: Option<Vec<bool>>,
    phrases: bool,
) -> PyResult<Vec<(Bound<'py, PyAny>, f64, usize)>> {
    let weighing = match idf {
        _ if textrank => Weighing::TextRank,
        Some(PyWordTable(table, default)) => Weighing::TfIdfWith(table, *default),
        None => Weighing::TfIdf,
    };
    let own = stop_words.map(|words| &words.0);
    let stop_words: Vec<_> = own.into_iter().chain([WordTable::stop_words()]).collect();
    let joined: Vec<_> = joined.into_iter().map(|(start, end)| Span { start, end }).collect();
    let options = Options {
        weighing,
        stop_words: &stop_words,
        joined: &joined,
        allowed: allowed.as_deref(),
        phrases,
    };
    let (py, text) = (text.py(), Text::of(text)?);
    with_workspace(text.len(), |space| {
        text.read_into(&mut space.text);
        let found = detach_if_long(py, text.len(), || {
            keywords::keywords(segmenter.core(), &space.text, &options, top, &mut space.scratch)
        });
        let rows = found.iter().map(|found| {
            Ok((new_string(py, &space.text[found.span.range()])?, found.weight, found.last_word))
        });
        rows.collect()
    })
}
