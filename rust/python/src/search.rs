//! `hancut._native.search`: index terms, query terms, matches and snippets.

use std::cell::Cell;

use hancut_core::Span;
use hancut_core::search::{self, IndexTerms, Matcher, Phrase, QueryTerms, Workspace};
use hancut_core::text::Kind;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::analysis::PyAnalyzer;
use crate::batch;
use crate::error::OrRaise;
use crate::objects::strings::{Text, code_points};
use crate::workspace::{Kept, detach_if_long, with_kept};

type Pair = (u32, u32);
type Units = Vec<String>;
type PlainQueryTerms =
    (Vec<(String, bool, bool)>, Vec<(String, usize, usize)>, Vec<(usize, usize, Vec<Units>)>);

thread_local!(static WORKSPACE: Kept<Workspace> = const { Cell::new(None) });

/// A query's words and phrases, compiled for highlighting.
#[pyclass(frozen, name = "Matcher", module = "hancut._native.search")]
struct PyMatcher(Matcher);

#[pymethods]
impl PyMatcher {
    /// Each phrase is a tuple of the fields of [`Phrase`].
    #[new]
    fn new(
        analyzer: &PyAnalyzer,
        words: Vec<String>,
        phrases: Vec<(Vec<Units>, u32, bool, Vec<usize>)>,
    ) -> Self {
        let phrases: Vec<_> = phrases
            .into_iter()
            .map(|(parts, slop, prefix, yields_to)| Phrase { parts, slop, prefix, yields_to })
            .collect();
        Self(Matcher::new(analyzer.core(), words, phrases))
    }

    /// The sorted, merged spans of `text` that match.
    fn spans(&self, text: &Bound<'_, PyAny>) -> PyResult<Vec<Pair>> {
        let codes = code_points(text)?;
        let spans = with_kept(&WORKSPACE, codes.len(), |workspace| {
            detach_if_long(text.py(), codes.len(), || self.0.spans(&codes, workspace))
        });
        Ok(spans.or_raise()?.into_iter().map(|span| (span.start, span.end)).collect())
    }
}

/// The space-joined words and units of each text.
#[pyfunction]
fn index_terms<'py>(
    analyzer: &PyAnalyzer,
    texts: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyList>> {
    let analyzer = analyzer.core();
    let work = |(codes, workspace): &mut (Vec<u32>, Workspace), text: Text<'_>| {
        text.read_into(codes);
        IndexTerms::new(analyzer, codes, workspace)
    };
    // One thread keeps up with the engine, which needs the other cores.
    batch::map(texts, Some(1), work, |_, terms| {
        let IndexTerms { words, units } = terms.or_raise()?;
        Ok((words, units).into_pyobject(texts.py())?.into_any())
    })
}

/// A query's units as (term, is a mark, follows a blank), words as (term, first unit, end unit),
/// and synonyms as (first unit, end unit, the units of each other name).
#[pyfunction]
fn query_terms(analyzer: &PyAnalyzer, text: &Bound<'_, PyAny>) -> PyResult<PlainQueryTerms> {
    let codes = code_points(text)?;
    let terms = with_kept(&WORKSPACE, codes.len(), |workspace| {
        QueryTerms::new(analyzer.core(), &codes, workspace)
    });
    let QueryTerms { units, words, synonyms } = terms.or_raise()?;
    Ok((
        units.into_iter().map(|unit| (unit.term, unit.is_mark, unit.follows_blank)).collect(),
        words.into_iter().map(|word| (word.term, word.units.start, word.units.end)).collect(),
        synonyms
            .into_iter()
            .map(|found| (found.units.start, found.units.end, found.alternatives))
            .collect(),
    ))
}

/// The BM25 score of each document's values, for runs of units with their weights.
#[pyfunction]
fn rescore(
    py: Python<'_>,
    analyzer: &PyAnalyzer,
    phrases: Vec<(Units, f32)>,
    documents: Vec<Vec<Bound<'_, PyAny>>>,
) -> PyResult<Vec<f32>> {
    let documents = documents.iter().map(|values| values.iter().map(code_points).collect());
    let documents = documents.collect::<PyResult<Vec<Vec<_>>>>()?;
    let length = documents.iter().flatten().map(Vec::len).sum();
    let analyzer = analyzer.core();
    let scores = with_kept(&WORKSPACE, length, |workspace| {
        detach_if_long(py, length, || search::rescore(analyzer, phrases, &documents, workspace))
    });
    scores.or_raise()
}

/// The units of UTF-8 text as (start, end, term). A query of marks alone has none.
#[pyfunction]
fn byte_units(
    analyzer: &PyAnalyzer,
    utf8: &[u8],
    query: bool,
) -> PyResult<Vec<(usize, usize, String)>> {
    let mut units = search::byte_units(analyzer.core(), utf8).or_raise()?;
    if query && units.iter().all(|unit| unit.is_mark) {
        units.clear();
    }
    Ok(units.into_iter().map(|unit| (unit.start, unit.end, unit.term)).collect())
}

/// The best passages as (start, end, the marks inside, counted from its start).
#[pyfunction]
fn snippets(
    analyzer: &PyAnalyzer,
    text: &Bound<'_, PyAny>,
    marks: Vec<Pair>,
    count: usize,
    length: u32,
) -> PyResult<Vec<(u32, u32, Vec<Pair>)>> {
    let codes = code_points(text)?;
    let edges = marks.iter().flat_map(|&(start, end)| [start, end]);
    if !edges.chain([codes.len() as u32]).is_sorted() {
        return Err(PyValueError::new_err("spans must be sorted, apart, and within the text"));
    }
    let marks: Vec<_> = marks.into_iter().map(|(start, end)| Span { start, end }).collect();
    let segmenter = analyzer.core().segmenter();
    let passages = detach_if_long(text.py(), codes.len(), || {
        search::best_snippets(segmenter, &codes, &marks, count, length)
    });
    let with_marks = passages.into_iter().map(|Span { start, end }| {
        let later = &marks[marks.partition_point(|mark| mark.end <= start)..];
        let inside = later.iter().take_while(|mark| mark.start < end);
        (
            start,
            end,
            inside.map(|mark| (mark.start.max(start) - start, mark.end.min(end) - start)).collect(),
        )
    });
    Ok(with_marks.collect())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(is_han, module)?)?;
    module.add_class::<PyMatcher>()?;
    module.add_function(wrap_pyfunction!(byte_units, module)?)?;
    module.add_function(wrap_pyfunction!(index_terms, module)?)?;
    module.add_function(wrap_pyfunction!(query_terms, module)?)?;
    module.add_function(wrap_pyfunction!(rescore, module)?)?;
    module.add_function(wrap_pyfunction!(snippets, module)?)
}

/// Whether `text` has only Han characters.
#[pyfunction]
fn is_han(text: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(code_points(text)?.into_iter().all(|code| Kind::of(code) == Kind::Han))
}
