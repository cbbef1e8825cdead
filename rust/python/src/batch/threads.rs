//! Shares work out among threads.
//!
//! Threads live for one call, so a forked process inherits no pool. The calling thread makes the
//! Python objects of finished chunks while the others go on, and takes chunks itself when idle.

use std::num::NonZero;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::forks::unforked;

/// Enough chunks to keep the threads level, each long enough to be worth taking the GIL for.
const CHUNKS_PER_THREAD: usize = 32;
const MIN_CHUNK: usize = 8_000;
/// Also bounds how long Ctrl-C waits.
const MAX_CHUNK: usize = 250_000;
/// What a text costs besides its characters, in characters.
const TEXT_OVERHEAD: usize = 8;

/// Calls `finish(chunk, work(scratch, chunk))`, in any order, for chunks of the texts of these
/// `lengths`. `work` runs without the GIL on `threads` threads, by default one for each core.
pub fn for_each_chunk<Scratch: Default + Send, Output: Send>(
    py: Python<'_>,
    lengths: impl Iterator<Item = usize> + Clone,
    threads: Option<isize>,
    work: impl Fn(&mut Scratch, Range<usize>) -> Output + Sync,
    mut finish: impl FnMut(Range<usize>, Output) -> PyResult<()>,
) -> PyResult<()> {
    let costs = lengths.map(|length| length + TEXT_OVERHEAD);
    let total = costs.clone().sum();
    let threads = thread_count(threads, total)?;
    let chunks = split(costs, (total / (threads * CHUNKS_PER_THREAD)).clamp(MIN_CHUNK, MAX_CHUNK));

    let next = AtomicUsize::new(0);
    let do_next = |scratch: &mut Scratch| {
        let chunk = chunks.get(next.fetch_add(1, Relaxed))?;
        Some((chunk.clone(), unforked(|| work(scratch, chunk.clone()))))
    };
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
            let (chunk, output) =
                done.ok_or_else(|| PyRuntimeError::new_err("a worker thread failed"))?;
            finish(chunk, output)?;
            py.check_signals()?;
        }
        Ok(())
    })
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

fn split(costs: impl Iterator<Item = usize>, chunk_cost: usize) -> Vec<Range<usize>> {
    let (mut chunks, mut chunk, mut sum) = (Vec::new(), 0..0, 0);
    for cost in costs {
        (chunk.end, sum) = (chunk.end + 1, sum + cost);
        if sum >= chunk_cost {
            chunks.push(chunk.clone());
            (chunk.start, sum) = (chunk.end, 0);
        }
    }
    chunks.extend(Some(chunk).filter(|chunk| !chunk.is_empty()));
    chunks
}
