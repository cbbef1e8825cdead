//! Scratch memory that each thread keeps between calls, and when to release the GIL.

use std::cell::Cell;
use std::thread::LocalKey;

use hancut_core::text::join;
use hancut_core::{Mode, Piece, Scratch, Segmenter, Span};
use pyo3::prelude::*;

use crate::forks;
use crate::objects::strings::Text;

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
pub fn detach_if_long<R: Send>(
    py: Python<'_>,
    length: usize,
    work: impl Send + FnOnce() -> R,
) -> R {
    if length < RELEASE_GIL_FROM { work() } else { forks::detach(py, work) }
}

/// A text, its words, and the memory that cutting it takes.
#[derive(Default)]
pub struct Workspace {
    pub text: Vec<u32>,
    pub words: Vec<Span>,
    pub scratch: Scratch,
    pub joined: Vec<u32>,
}

thread_local!(static WORKSPACE: Kept<Workspace> = const { Cell::new(None) });

/// Lends this thread's workspace for work on `length` characters.
#[inline]
pub fn with_workspace<R>(length: usize, work: impl FnOnce(&mut Workspace) -> R) -> R {
    with_kept(&WORKSPACE, length, work)
}

impl Workspace {
    #[inline]
    pub fn segment(&mut self, segmenter: &Segmenter, text: Text<'_>, mode: Mode) {
        text.read_into(&mut self.text);
        self.words.clear();
        segmenter.segment(&self.text, mode, &mut self.scratch, &mut self.words);
    }

    /// Keeps the words that are the piece's own, after its context has been cut.
    #[inline]
    pub fn keep_own(&mut self, piece: &Piece) {
        if piece.own != piece.context {
            let [start, end] = [piece.own.start, piece.own.end].map(|at| {
                self.words.partition_point(|word| piece.context.start + (word.start as usize) < at)
            });
            self.words.truncate(end);
            self.words.drain(..start);
        }
    }

    /// The words that are not blank, with `separator` between them.
    pub fn join(&mut self, separator: &[u32]) -> &[u32] {
        join(&self.text, &self.words, separator, &mut self.joined)
    }
}
