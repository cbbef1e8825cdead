//! Scratch memory that each thread keeps between calls, and when to release the GIL.

use std::cell::Cell;
use std::thread::LocalKey;

use pyo3::marker::Ungil;
use pyo3::prelude::*;

/// From this many characters on, other Python threads run meanwhile. Below it, taking the GIL
/// back could cost more than the work.
const RELEASE_GIL_FROM: usize = 20_000;
/// Scratch memory is freed after a text of this many characters, rather than kept.
const KEEP_BELOW: usize = 200_000;

/// A thread's scratch memory: `thread_local!(static NAME: Kept<T> = const { Cell::new(None) })`.
pub type Kept<T> = Cell<Option<Box<T>>>;

/// Lends this thread's `T` for work on `length` characters. A nested call gets a new one.
#[inline]
pub fn with_kept<T: Default, R>(
    kept: &'static LocalKey<Kept<T>>,
    length: usize,
    work: impl FnOnce(&mut T) -> R,
) -> R {
    let mut memory = kept.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let result = work(&mut memory);
    if length < KEEP_BELOW {
        // Fails only while the thread is ending.
        let _ = kept.try_with(|kept| kept.set(Some(memory)));
    }
    result
}

/// Does work on `length` characters, without the GIL if that is long.
#[inline]
pub fn detach_if_long<R: Ungil>(
    py: Python<'_>,
    length: usize,
    work: impl Ungil + FnOnce() -> R,
) -> R {
    if length < RELEASE_GIL_FROM { work() } else { py.detach(work) }
}
