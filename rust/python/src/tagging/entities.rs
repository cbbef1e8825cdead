//! `hancut._native.entities`: names as rows of their text, start, end and type.

use hancut_core::internal::tag::{self, BLANK_TAG, Entity};
use hancut_core::{Segmenter, Tagger};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::batch;
use crate::objects::strings::{Text, new_string};
use crate::segmenter::PySegmenter;
use crate::tagging::{PyTagger, TAGGING, Tagging};
use crate::workspace::{detach_if_long, with_kept};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(find, module)?)?;
    module.add_function(wrap_pyfunction!(find_batch, module)?)
}

/// A tag that the user gave a word replaces the tagger's.
fn entities<'a>(
    segmenter: &'a Segmenter,
    tagger: &'a Tagger,
    text: Text<'_>,
    space: &mut Tagging,
) -> Vec<Entity<'a>> {
    space.run(segmenter, tagger, text);
    let text = &space.cut.text;
    let words = space.cut.words.iter().zip(&space.tags).map(|(&word, &tag)| {
        let entry = segmenter.user_words().get(&text[word.range()]);
        let users = entry.and_then(|entry| entry.tag.as_deref());
        (word, users.or((tag != BLANK_TAG).then(|| tagger.tag_name(tag))))
    });
    tag::entities(text, words)
}

fn rows<'py>(py: Python<'py>, text: &[u32], found: &[Entity]) -> PyResult<Bound<'py, PyAny>> {
    let row = |&Entity { span, label }: &Entity| {
        let name = new_string(py, &text[span.range()])?;
        Ok((name, span.start, span.end, PyString::intern(py, label)))
    };
    found.iter().map(row).collect::<PyResult<Vec<_>>>()?.into_pyobject(py)
}

#[pyfunction]
fn find<'py>(
    segmenter: &PySegmenter,
    tagger: &PyTagger,
    text: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let (segmenter, tagger) = (segmenter.core(), tagger.core());
    let (py, text) = (text.py(), Text::of(text)?);
    with_kept(&TAGGING, text.len(), |space| {
        let found = detach_if_long(py, text.len(), || entities(segmenter, tagger, text, space));
        rows(py, &space.cut.text, &found)
    })
}

#[pyfunction]
fn find_batch<'py>(
    segmenter: &PySegmenter,
    tagger: &PyTagger,
    texts: &Bound<'py, PyAny>,
    threads: Option<isize>,
) -> PyResult<Bound<'py, PyList>> {
    let (segmenter, tagger) = (segmenter.core(), tagger.core());
    let work = |space: &mut Tagging, text: Text<'_>| entities(segmenter, tagger, text, space);
    let mut codes = Vec::new();
    batch::map(texts, threads, work, |text, found| {
        text.read_into(&mut codes);
        rows(texts.py(), &codes, &found)
    })
}
