//! `hancut._native.search`: index terms, query terms, matches and snippets.

pub mod sounds;

use std::cell::Cell;

use hancut_core::Span;
use hancut_core::search::sounds::SoundMatcher;
use hancut_core::search::{
    self, IndexTerms, Matcher, Phrase, QueryTerms, QueryWord, Snippet, Workspace,
};
use hancut_core::text::Kind;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::analysis::PyAnalyzer;
use crate::batch;
use crate::error::OrRaise;
use crate::objects::strings::{Text, code_points, new_string};
use crate::workspace::{Kept, detach_if_long, with_kept};

type Pair = (u32, u32);
type Units = Vec<String>;
type Words = Vec<(String, usize, usize)>;
type PlainQueryTerms =
    (Vec<(String, bool, bool, bool)>, Words, Words, Vec<(usize, usize, Vec<Units>)>);
type PlainPhrase = (Vec<Units>, u32, bool, bool, Vec<usize>);
type Passage = (Py<PyAny>, Pair, Vec<Pair>);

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
        pairs: Vec<String>,
        phrases: Vec<PlainPhrase>,
        sounds: Vec<String>,
        initials: Vec<String>,
    ) -> Self {
        let phrases: Vec<_> = phrases
            .into_iter()
            .map(|(parts, slop, prefix, suffix, yields_to)| Phrase {
                parts,
                slop,
                prefix,
                suffix,
                yields_to,
            })
            .collect();
        let sounds = SoundMatcher { sounds: sounds.into_iter().collect(), initials };
        Self(Matcher::new(analyzer.core(), words, pairs, phrases).with_sounds(sounds))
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

/// The space-joined words, units and pairs of each text.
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
        let IndexTerms { words, units, pairs } = terms.or_raise()?;
        Ok((words, units, pairs).into_pyobject(texts.py())?.into_any())
    })
}

/// A query's units as (term, is a mark, follows a blank, ends a known pair), its words and its
/// pairs as (term, first unit, end unit), and its synonyms as (first unit, end unit, the units of
/// each other name).
#[pyfunction]
#[pyo3(signature = (analyzer, text, is_folded = false))]
fn query_terms(
    analyzer: &PyAnalyzer,
    text: &Bound<'_, PyAny>,
    is_folded: bool,
) -> PyResult<PlainQueryTerms> {
    let codes = code_points(text)?;
    let terms = with_kept(&WORKSPACE, codes.len(), |workspace| {
        QueryTerms::new(analyzer.core(), &codes, is_folded, workspace)
    });
    let QueryTerms { units, words, pairs, synonyms } = terms.or_raise()?;
    let plain = |words: Vec<QueryWord>| {
        words.into_iter().map(|word| (word.term, word.units.start, word.units.end)).collect()
    };
    Ok((
        (units.into_iter())
            .map(|unit| (unit.term, unit.is_mark, unit.follows_blank, unit.ends_known_pair))
            .collect(),
        plain(words),
        plain(pairs),
        synonyms
            .into_iter()
            .map(|found| (found.units.start, found.units.end, found.alternatives))
            .collect(),
    ))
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
    module.add_function(wrap_pyfunction!(is_han, module)?)?;
    module.add_class::<PyMatcher>()?;
    module.add_function(wrap_pyfunction!(byte_units, module)?)?;
    module.add_function(wrap_pyfunction!(index_terms, module)?)?;
    module.add_function(wrap_pyfunction!(query_terms, module)?)?;
    module.add_function(wrap_pyfunction!(snippets, module)?)
}

/// Whether `text` has only Han characters.
#[pyfunction]
fn is_han(text: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(code_points(text)?.into_iter().all(|code| Kind::of(code) == Kind::Han))
}
