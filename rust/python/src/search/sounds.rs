//! `hancut._native.sounds`: what completes or corrects a query.

use hancut_core::search::sounds::{Difference, Step};
use hancut_core::search::{Workspace, sounds};
use hancut_core::{Result, Span};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::analysis::PyAnalyzer;
use crate::error::OrRaise;
use crate::objects::strings::{code_points, new_string};
use crate::workspace::detach_if_long;

type Object<'py> = Bound<'py, PyAny>;
type Completion<'py> = (Bound<'py, PyTuple>, Option<String>, Object<'py>);
type Alignment = (usize, Vec<(&'static str, u32, u32, u32, u32)>, bool);

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(completions, module)?)?;
    module.add_function(wrap_pyfunction!(alignments, module)?)?;
    module.add_function(wrap_pyfunction!(similar_units, module)?)?;
    module.add_function(wrap_pyfunction!(units_starting, module)?)
}

/// For each document, which is a list of (text, has pinyin): the completions of what was `typed`,
/// as (folded units, the term if it is one word, spelling).
#[pyfunction]
fn completions<'py>(
    analyzer: &PyAnalyzer,
    typed: &Object<'py>,
    documents: Vec<Vec<(Object<'py>, bool)>>,
) -> PyResult<Vec<Vec<Completion<'py>>>> {
    let (py, typed, mut workspace) = (typed.py(), code_points(typed)?, Workspace::default());
    let (analyzer, mut all) = (analyzer.core(), Vec::new());
    for document in documents {
        let mut own = Vec::new();
        for (text, pinyin) in document {
            let (_, found) = read(&text, |text| {
                sounds::completions(analyzer, &typed, text, pinyin, &mut workspace)
            })?;
            for one in found {
                own.push((PyTuple::new(py, one.units)?, one.word, new_string(py, &one.spelling)?));
            }
        }
        all.push(own);
    }
    Ok(all)
}

/// The alignments of what was `typed` with each text, as (the text's number, steps, is whole).
/// A step is (difference, start and end in what was typed, start and end in the text).
#[pyfunction]
fn alignments(
    analyzer: &PyAnalyzer,
    typed: &Object<'_>,
    texts: Vec<Object<'_>>,
) -> PyResult<Vec<Alignment>> {
    let (typed, mut workspace) = (code_points(typed)?, Workspace::default());
    let (analyzer, mut all) = (analyzer.core(), Vec::new());
    let plain = |Step { difference, typed, meant }| {
        let name = match difference {
            Difference::None => "none",
            Difference::SameSound => "same sound",
            Difference::SimilarSound => "similar sound",
            Difference::Wrong => "wrong",
            Difference::Swapped => "swapped",
            Difference::Missing => "missing",
            Difference::Extra => "extra",
        };
        (name, typed.start, typed.end, meant.start, meant.end)
    };
    for (number, text) in texts.iter().enumerate() {
        let (_, found) =
            read(text, |text| sounds::alignments(analyzer, &typed, text, &mut workspace))?;
        all.extend(
            found
                .into_iter()
                .map(|one| (number, one.steps.into_iter().map(plain).collect(), one.is_whole)),
        );
    }
    Ok(all)
}

/// The units of `texts` that are at most `edits` from a folded word, as (term, spelling).
#[pyfunction]
fn similar_units<'py>(
    analyzer: &PyAnalyzer,
    word: &str,
    edits: usize,
    texts: Vec<Object<'py>>,
) -> PyResult<Vec<(String, Object<'py>)>> {
    latin_units(analyzer, &texts, |unit| sounds::is_similar(word, unit, edits))
}

/// The folded units of `texts` that have this start.
#[pyfunction]
fn units_starting(
    analyzer: &PyAnalyzer,
    start: &str,
    texts: Vec<Object<'_>>,
) -> PyResult<Vec<String>> {
    let found = latin_units(analyzer, &texts, |unit| unit.starts_with(start))?;
    Ok(found.into_iter().map(|(term, _)| term).collect())
}

fn latin_units<'py>(
    analyzer: &PyAnalyzer,
    texts: &[Object<'py>],
    is_wanted: impl Fn(&str) -> bool + Sync,
) -> PyResult<Vec<(String, Object<'py>)>> {
    let (analyzer, mut workspace, mut all) = (analyzer.core(), Workspace::default(), Vec::new());
    for text in texts {
        let (codes, found): (_, Vec<(String, Span)>) =
            read(text, |text| sounds::latin_units(analyzer, text, &mut workspace))?;
        for (term, span) in found.into_iter().filter(|(term, _)| is_wanted(term)) {
            all.push((term, new_string(text.py(), &codes[span.range()])?));
        }
    }
    Ok(all)
}

/// The code points of a text, and what `work` makes of them.
fn read<T: Send>(
    text: &Object<'_>,
    work: impl FnOnce(&[u32]) -> Result<T> + Send,
) -> PyResult<(Vec<u32>, T)> {
    let codes = code_points(text)?;
    let result = detach_if_long(text.py(), codes.len(), || work(&codes)).or_raise()?;
    Ok((codes, result))
}
