//! Runs a job over many texts on several threads.
//!
//! Threads live for one call, so a forked process inherits no pool. The calling thread makes the
//! Python objects of finished chunks while the others go on, and takes chunks itself when idle.

use std::num::NonZero;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;

use pyo3::exceptions::{PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::error::wrong_type;
use crate::objects::strings::{Text, new_list};

/// Enough chunks to keep the threads level, each long enough to be worth taking the GIL for.
const CHUNKS_PER_THREAD: usize = 32;
const MIN_CHUNK: usize = 8_000;
/// Also bounds how long Ctrl-C waits.
const MAX_CHUNK: usize = 250_000;
/// What a text costs besides its characters, in characters.
const TEXT_OVERHEAD: usize = 8;

/// The list of `finish(text, work(scratch, text))` for each of `texts`, an iterable of `str`.
/// `work` runs without the GIL on `threads` threads, by default one for each core.
pub fn map<'py, Scratch: Default + Send, Output: Send>(
    texts: &Bound<'py, PyAny>,
    threads: Option<isize>,
    work: impl Fn(&mut Scratch, Text<'_>) -> Output + Sync,
    mut finish: impl FnMut(Text<'_>, Output) -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyList>> {
    let py = texts.py();
    let objects = collect(texts)?;
    let texts = objects.iter().map(Text::of).collect::<PyResult<Vec<_>>>()?;
    let total = texts.iter().map(|text| text.len() + TEXT_OVERHEAD).sum();
    let threads = thread_count(threads, total)?;
    let chunks = split(&texts, (total / (threads * CHUNKS_PER_THREAD)).clamp(MIN_CHUNK, MAX_CHUNK));

    let next = AtomicUsize::new(0);
    let do_next = |scratch: &mut Scratch| {
        let chunk = chunks.get(next.fetch_add(1, Relaxed))?.clone();
        Some((
            chunk.start,
            texts[chunk].iter().map(|&text| work(scratch, text)).collect::<Vec<_>>(),
        ))
    };
    let mut results: Vec<_> = std::iter::repeat_with(|| None).take(texts.len()).collect();
    std::thread::scope(|scope| {
        let (sender, mut receiver) = mpsc::sync_channel(4 * threads);
        for _ in 1..threads.min(chunks.len()) {
            let sender = sender.clone();
            // If the system has no thread to spare, the others do the work.
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                let mut scratch = Scratch::default();
                // Sending fails once the caller has given up.
                while do_next(&mut scratch).is_some_and(|done| sender.send(done).is_ok()) {}
            });
        }
        drop(sender);
        let mut scratch = Scratch::default();
        for _ in &chunks {
            let done = receiver.try_recv().ok().or_else(|| {
                let (receiver, scratch) = (&mut receiver, &mut scratch);
                py.detach(move || do_next(scratch).or_else(|| receiver.recv().ok()))
            });
            let (start, outputs) =
                done.ok_or_else(|| PyRuntimeError::new_err("a worker thread failed"))?;
            for (at, output) in (start..).zip(outputs) {
                results[at] = Some(finish(texts[at], output)?);
            }
            py.check_signals()?;
        }
        PyResult::Ok(())
    })?;
    new_list(py, results.len(), |at| Ok(results[at].take().expect("every chunk has been finished")))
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

/// Never more than there are chunks' worth of text. Asking for the number of cores is slow.
fn thread_count(asked: Option<isize>, total: usize) -> PyResult<usize> {
    let useful = (total / MIN_CHUNK).clamp(1, 256);
    match asked {
        Some(..=0) => {
            Err(PyValueError::new_err("threads must be at least 1, or None for all cores"))
        }
        Some(asked) => Ok(useful.min(asked as usize)),
        None if useful == 1 => Ok(1),
        None => Ok(useful.min(std::thread::available_parallelism().map_or(1, NonZero::get))),
    }
}

fn split(texts: &[Text<'_>], chunk_length: usize) -> Vec<Range<usize>> {
    let (mut chunks, mut start, mut length) = (Vec::new(), 0, 0);
    for (end, text) in (1..).zip(texts) {
        length += text.len() + TEXT_OVERHEAD;
        if length >= chunk_length || end == texts.len() {
            chunks.push(start..end);
            (start, length) = (end, 0);
        }
    }
    chunks
}
