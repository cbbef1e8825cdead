//! `hancut._native.search`: index terms, query terms, matches and snippets.

mod query;
pub mod sounds;

use std::cell::Cell;

use hancut_core::Span;
use hancut_core::search::sounds::SoundTerms;
use hancut_core::search::{self, IndexTerms, Snippet, Workspace};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::analysis::PyAnalyzer;
use crate::batch;
use crate::error::OrRaise;
use crate::objects::strings::{Text, code_points, new_string};
use crate::workspace::{Kept, detach_if_long};

type Pair = (u32, u32);
type Passage = (Py<PyAny>, Pair, Vec<Pair>);

thread_local!(static WORKSPACE: Kept<Workspace> = const { Cell::new(None) });

/// The space-joined words and units of each text, and with `pinyin` its sounds and initials.
#[pyfunction]
fn index_terms<'py>(
    analyzer: &PyAnalyzer,
    texts: &Bound<'py, PyAny>,
    pinyin: bool,
) -> PyResult<Bound<'py, PyList>> {
    let (py, analyzer) = (texts.py(), analyzer.core());
    let work = |(codes, workspace): &mut (Vec<u32>, Workspace), text: Text<'_>| {
        text.read_into(codes);
        let text = workspace.analyze(analyzer, codes)?;
        Ok((IndexTerms::new(&text), pinyin.then(|| SoundTerms::new(&text))))
    };
    // One thread keeps up with the engine, which needs the other cores.
    batch::map(texts, Some(1), work, |_, terms: hancut_core::Result<_>| {
        let (IndexTerms { words, units }, spoken) = terms.or_raise()?;
        let (words, units) = (new_string(py, &words)?, new_string(py, &units)?);
        let parts = match spoken {
            Some(SoundTerms { sounds, initials }) => {
                (words, units, sounds, initials).into_pyobject(py)
            }
            None => (words, units).into_pyobject(py),
        };
        Ok(parts?.into_any())
    })
}

/// The units of UTF-8 text as (start, end, term). A query of marks alone has none.
#[pyfunction]
fn byte_units(
    analyzer: &PyAnalyzer,
    utf8: &[u8],
    query: bool,
    is_folded: bool,
) -> PyResult<Vec<(usize, usize, String)>> {
    let mut units = search::byte_units(analyzer.core(), utf8, is_folded).or_raise()?;
    if query && units.iter().all(|unit| unit.is_mark) {
        units.clear();
    }
    Ok(units.into_iter().map(|unit| (unit.start, unit.end, unit.term)).collect())
}

/// The best passages as (text, its span in the original, the marks counted from its start).
/// Where the analyzer strips HTML and the text `is_markup`, a passage holds none.
#[pyfunction]
fn snippets(
    analyzer: &PyAnalyzer,
    text: &Bound<'_, PyAny>,
    marks: Vec<Pair>,
    count: usize,
    length: u32,
    is_markup: bool,
) -> PyResult<Vec<Passage>> {
    let (py, codes) = (text.py(), code_points(text)?);
    let edges = marks.iter().flat_map(|&(start, end)| [start, end]);
    if !edges.chain([codes.len() as u32]).is_sorted() {
        return Err(PyValueError::new_err("spans must be sorted, apart, and within the text"));
    }
    let marks: Vec<_> = marks.into_iter().map(|(start, end)| Span { start, end }).collect();
    let snippets = detach_if_long(py, codes.len(), || {
        search::snippets(analyzer.core(), &codes, is_markup, &marks, count, length)
    });
    let plain = |Snippet { text, source, marks }| {
        let marks = marks.into_iter().map(|mark| (mark.start, mark.end)).collect();
        Ok((new_string(py, &text)?.unbind(), (source.start, source.end), marks))
    };
    snippets.or_raise()?.into_iter().map(plain).collect()
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<query::PyMatcher>()?;
    module.add_class::<query::PyQuery>()?;
    module.add_function(wrap_pyfunction!(byte_units, module)?)?;
    module.add_function(wrap_pyfunction!(index_terms, module)?)?;
    module.add_function(wrap_pyfunction!(query::quoted, module)?)?;
    module.add_function(wrap_pyfunction!(snippets, module)?)
}
