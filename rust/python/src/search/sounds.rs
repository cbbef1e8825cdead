//! `hancut._native.sounds`: what completes or corrects a query.

use hancut_core::Result;
use hancut_core::search::Workspace;
use hancut_core::search::sounds::{self, Completer, Corrector};
use pyo3::prelude::*;

use super::query::PyQuery;
use crate::analysis::PyAnalyzer;
use crate::error::OrRaise;
use crate::objects::strings::{code_points, new_string};
use crate::workspace::detach_if_long;

type Object<'py> = Bound<'py, PyAny>;
type Completion<'py> = (Object<'py>, Object<'py>, u8);
type Correction<'py> = (Object<'py>, u32, Vec<(&'static str, f32)>);

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(completions, module)?)?;
    module.add_function(wrap_pyfunction!(corrections, module)?)?;
    module.add_function(wrap_pyfunction!(correctable, module)?)?;
    module.add_function(wrap_pyfunction!(latin_units, module)?)
}

/// For each document, which is a list of (text, has pinyin): the completions of what was `typed`,
/// as (head, tail, fit). The fit is 0 if it is in doubt, 1 between words, and 2 where the text stops.
#[pyfunction]
fn completions<'py>(
    analyzer: &PyAnalyzer,
    typed: &Object<'py>,
    query: &PyQuery,
    is_loose: bool,
    documents: Vec<Vec<(Object<'py>, bool)>>,
) -> PyResult<Vec<Vec<Completion<'py>>>> {
    let (py, typed, mut workspace) = (typed.py(), code_points(typed)?, Workspace::default());
    let completer = Completer::new(analyzer.core(), &typed, &query.0, is_loose).or_raise()?;
    let mut all = Vec::new();
    for document in documents {
        let mut own = Vec::new();
        for (text, pinyin) in document {
            for one in read(&text, |text| completer.complete(text, pinyin, &mut workspace))? {
                own.push((new_string(py, &one.head)?, new_string(py, &one.tail)?, one.fit as u8));
            }
        }
        all.push(own);
    }
    Ok(all)
}

/// What was `typed` as it may have been meant for some of `texts`, as (text, the distance of its
/// Latin words, the evidence for its other changes).
#[pyfunction]
fn corrections<'py>(
    analyzer: &PyAnalyzer,
    typed: &Object<'py>,
    query: &PyQuery,
    unknown: Vec<String>,
    texts: Vec<Object<'py>>,
) -> PyResult<Vec<Correction<'py>>> {
    let (py, typed, mut all) = (typed.py(), code_points(typed)?, Vec::new());
    let [ours, theirs] = &mut <[Workspace; 2]>::default();
    let corrector = Corrector::new(analyzer.core(), &typed, &query.0, &unknown, ours).or_raise()?;
    for text in texts {
        if let Some(one) = read(&text, |text| corrector.correct(text, theirs))? {
            all.push((new_string(py, &one.text)?, one.distance, one.evidence));
        }
    }
    Ok(all)
}

/// The folded Latin words of a query that could be misspelt, each with the most slips it may have.
#[pyfunction]
fn correctable(analyzer: &PyAnalyzer, text: &Object<'_>) -> PyResult<Vec<(String, usize)>> {
    let analyzer = analyzer.core();
    read(text, |text| sounds::correctable(analyzer, text, &mut Workspace::default()))
}

/// The folded runs of letters or of digits in some texts.
#[pyfunction]
fn latin_units(analyzer: &PyAnalyzer, texts: Vec<Object<'_>>) -> PyResult<Vec<String>> {
    let (analyzer, mut workspace, mut all) = (analyzer.core(), Workspace::default(), Vec::new());
    for text in texts {
        all.extend(read(&text, |text| sounds::latin_units(analyzer, text, &mut workspace))?);
    }
    Ok(all)
}

/// What `work` makes of the code points of a text.
fn read<T: Send>(text: &Object<'_>, work: impl FnOnce(&[u32]) -> Result<T> + Send) -> PyResult<T> {
    let codes = code_points(text)?;
    detach_if_long(text.py(), codes.len(), || work(&codes)).or_raise()
}
