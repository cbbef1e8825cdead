//! A query's clauses and scoring terms as plain data, and the matcher that highlights them.

use hancut_core::search::{
    Clause, Clauses, Layout, Matcher, Options, Part, Phrase, Query, Quoted, Scope, Term,
};
use hancut_core::{Error, Result};
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::{Pair, WORKSPACE};
use crate::analysis::PyAnalyzer;
use crate::error::OrRaise;
use crate::forks::Once;
use crate::objects::strings::code_points;
use crate::workspace::{detach_if_long, with_kept};

type Name<'py> = Bound<'py, PyString>;
type Units = Vec<String>;
/// For each word, each way, and each clause: its terms by part. A phrase is alone in its list.
type Words<'py> = Vec<Vec<Vec<Vec<(Name<'py>, Vec<Name<'py>>)>>>>;
type PlainQuoted = (Units, [bool; 2], Vec<(usize, usize, Vec<Units>)>);

/// What a text without operators asks of a document.
#[pyclass(frozen, name = "Query", module = "hancut._native.search")]
pub struct PyQuery(pub(super) Query);

#[pymethods]
impl PyQuery {
    /// `frequencies` takes a list of (part, term), and gives the number of documents and how many
    /// hold each.
    #[new]
    #[pyo3(signature = (analyzer, text, layout = "terms", pinyin = false, completions = None, frequencies = None))]
    fn new(
        analyzer: &PyAnalyzer,
        text: &Bound<'_, PyAny>,
        layout: &str,
        pinyin: bool,
        completions: Option<Units>,
        frequencies: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        let (py, codes, mut failure) = (text.py(), code_points(text)?, None);
        let mut ask = frequencies.map(|function| {
            |terms: &[Term]| -> (u64, Vec<u64>) {
                let plain = Vec::from_iter(terms.iter().map(|it| (name(py, it.part), &*it.text)));
                function.call1((plain,)).and_then(|answer| answer.extract()).unwrap_or_else(
                    |error| {
                        failure.get_or_insert(error);
                        (0, vec![0; terms.len()])
                    },
                )
            }
        });
        let options = Options {
            layout: read_layout(layout).or_raise()?,
            pinyin,
            completions: completions.as_deref(),
            frequencies: ask.as_mut().map(|ask| ask as _),
        };
        let query = with_kept(&WORKSPACE, codes.len(), |workspace| {
            Query::new(analyzer.core(), &codes, options, workspace)
        });
        failure.map_or_else(|| query.map(Self).or_raise(), Err)
    }

    /// The terms that rank, as (part, term, weight).
    #[getter]
    fn scores<'py>(&self, py: Python<'py>) -> Vec<(Name<'py>, &str, f32)> {
        self.0
            .scores
            .iter()
            .map(|(term, weight)| (name(py, term.part), &*term.text, *weight))
            .collect()
    }

    /// Its last unit, if that may be unfinished.
    #[getter]
    fn last_unit(&self) -> Option<&str> {
        self.0.last_unit.as_deref()
    }

    /// Whether a loose search would ask for anything else.
    #[getter]
    fn has_fallback(&self) -> bool {
        self.0.has_fallback()
    }

    /// What a hit must hold. Where any word will do, they are given as one.
    fn required<'py>(&self, py: Python<'py>, is_any: bool, is_loose: bool) -> Words<'py> {
        plain_words(py, self.0.required(Scope { is_any, is_loose }))
    }

    /// What a document holds if it has every word as it is written.
    fn written<'py>(&self, py: Python<'py>) -> Words<'py> {
        plain_words(py, self.0.written())
    }
}

fn read_layout(name: &str) -> Result<Layout> {
    let layouts =
        [("terms", Layout::Terms), ("earlier", Layout::Earlier), ("units", Layout::Units)];
    Error::choose("layout", name, &layouts)
}

fn name(py: Python<'_>, part: Part) -> Name<'_> {
    static NAMES: [Once<Py<PyString>>; 5] = [const { Once::new() }; 5];
    let (at, name) = match part {
        Part::Words => (0, "words"),
        Part::Units => (1, "units"),
        Part::Prefix => (2, "prefix"),
        Part::Sounds => (3, "sounds"),
        Part::Initials => (4, "initials"),
    };
    NAMES[at].get_or_init(py, || PyString::intern(py, name).unbind()).bind(py).clone()
}

fn plain_words(py: Python<'_>, words: Vec<Vec<Clauses>>) -> Words<'_> {
    let by_part = |mut clause: Clause| {
        let is_phrase = |term: &Term| term.part == Part::Prefix || term.is_phrase();
        clause.sort_by_key(|term| (is_phrase(term), term.part));
        let groups = clause.chunk_by(|one, next| one.part == next.part && !is_phrase(next));
        let texts =
            |group: &[Term]| group.iter().map(|term| PyString::new(py, &term.text)).collect();
        groups.map(|group| (name(py, group[0].part), texts(group))).collect()
    };
    let way = |clauses: Clauses| clauses.into_iter().map(by_part).collect();
    words.into_iter().map(|ways| ways.into_iter().map(way).collect()).collect()
}

/// The units of a phrase, whether its start and its end can be open, and its synonyms as (first
/// unit, end unit, the units of each). Punctuation alone has no units, unless `with_punctuation`.
#[pyfunction]
#[pyo3(signature = (analyzer, text, with_punctuation = true))]
pub fn quoted(
    analyzer: &PyAnalyzer,
    text: &Bound<'_, PyAny>,
    with_punctuation: bool,
) -> PyResult<PlainQuoted> {
    let codes = code_points(text)?;
    let quoted = with_kept(&WORKSPACE, codes.len(), |workspace| {
        Quoted::new(analyzer.core(), &codes, workspace)
    });
    let Quoted { mut units, is_punctuation, may_be_open, synonyms } = quoted.or_raise()?;
    units.retain(|_| with_punctuation || !is_punctuation);
    let synonyms = synonyms.into_iter().map(|(units, others)| (units.start, units.end, others));
    Ok((units, may_be_open, synonyms.collect()))
}

/// A query's texts and phrases, compiled for highlighting.
#[pyclass(frozen, name = "Matcher", module = "hancut._native.search")]
pub struct PyMatcher(Matcher);

#[pymethods]
impl PyMatcher {
    /// Each text is (query, is any, is loose), and each phrase (runs, slop, prefix, suffix).
    #[new]
    fn new(
        analyzer: &PyAnalyzer,
        texts: Vec<(Bound<'_, PyQuery>, bool, bool)>,
        phrases: Vec<(Vec<Units>, u32, bool, bool)>,
        has_pinyin: bool,
    ) -> Self {
        let ways = texts.iter().flat_map(|(query, is_any, is_loose)| {
            query.get().0.ways(Scope { is_any: *is_any, is_loose: *is_loose })
        });
        let phrase = |(parts, slop, prefix, suffix)| Phrase { parts, slop, prefix, suffix };
        let phrases = Vec::from_iter(phrases.into_iter().map(phrase));
        Self(Matcher::new(analyzer.core(), ways, &phrases, has_pinyin))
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
