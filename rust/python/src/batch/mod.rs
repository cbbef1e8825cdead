//! Runs a job over many texts on several threads.

pub mod column;
pub mod json;
mod threads;

use hancut_core::{Piece, Segmenter};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::error::wrong_type;
use crate::objects::strings::{Text, new_list};

/// Short enough for a piece and its words to stay in cache.
const PIECE_LENGTH: usize = 20_000;
/// Among this many texts as long as itself, a text keeps no thread waiting, and so stays whole.
const MOST_DIVIDED: usize = 64;

/// The list of `finish(text, work(scratch, text))` for each of `texts`, an iterable of `str`.
/// `work` runs without the GIL on `threads` threads, by default one for each core.
pub fn map<'py, Scratch: Default + Send, Output: Send>(
    texts: &Bound<'py, PyAny>,
    threads: Option<isize>,
    work: impl Fn(&mut Scratch, Text<'_>) -> Output + Sync,
    mut finish: impl FnMut(Text<'_>, Output) -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyList>> {
    map_pieces(
        texts,
        threads,
        None,
        |scratch, text, _| work(scratch, text),
        |text, _, output| finish(text, output),
        |_| unreachable!("without a segmenter, each text is one piece"),
    )
}

/// Like [`map`], but threads share a long text in the pieces that `segmenter` allows. `work` and
/// `finish` get the text of a piece's context, and `merge` joins the results of a text's pieces.
pub fn map_pieces<'py, Scratch: Default + Send, Output: Send>(
    texts: &Bound<'py, PyAny>,
    threads: Option<isize>,
    segmenter: Option<&Segmenter>,
    work: impl Fn(&mut Scratch, Text<'_>, &Piece) -> Output + Sync,
    mut finish: impl FnMut(Text<'_>, &Piece, Output) -> PyResult<Bound<'py, PyAny>>,
    merge: impl Fn(Vec<Bound<'py, PyAny>>) -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyList>> {
    let (py, objects) = (texts.py(), collect(texts)?);
    let whole = objects.iter().map(Text::of).collect::<PyResult<Vec<_>>>()?;
    let share = whole.iter().map(|text| text.len()).sum::<usize>() / MOST_DIVIDED;
    let mut pieces = Vec::with_capacity(whole.len());
    for text in whole {
        match segmenter.filter(|_| text.len() > share.max(PIECE_LENGTH)) {
            Some(segmenter) => pieces.extend(text.pieces(segmenter, PIECE_LENGTH)),
            None => pieces.push((text, Piece { context: 0..text.len(), own: 0..text.len() })),
        }
    }
    let mut results = vec![None; pieces.len()];
    threads::for_each_chunk(
        py,
        pieces.iter().map(|(text, _)| text.len()),
        threads,
        |scratch, chunk| {
            Vec::from_iter(pieces[chunk].iter().map(|(text, piece)| work(scratch, *text, piece)))
        },
        |chunk, outputs| {
            for (at, output) in chunk.zip(outputs) {
                results[at] = Some(finish(pieces[at].0, &pieces[at].1, output)?);
            }
            Ok(())
        },
    )?;
    let mut counts = pieces.chunk_by(|_, next| next.1.own.start > 0).map(<[_]>::len);
    let mut results = results.into_iter().flatten();
    new_list(py, objects.len(), |_| match counts.next().expect("each text has a piece") {
        1 => Ok(results.next().expect("every piece has been finished")),
        count => merge(results.by_ref().take(count).collect()),
    })
}

fn collect<'py>(texts: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    if texts.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err("texts must be an iterable of str, not one str"));
    }
    let items =
        texts.try_iter().map_err(|_| wrong_type("texts must be an iterable of str", texts))?;
    let checked = items.enumerate().map(|(at, item)| match item? {
        item if item.is_instance_of::<PyString>() => Ok(item),
        item => Err(wrong_type(&format!("texts[{at}] must be a str"), &item)),
    });
    checked.collect()
}
