//! Segmented and tagged corpora, streamed from files or from the caller.

mod format;
mod guess;
mod sentence;
mod source;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};

pub use format::Format;
pub use sentence::Sentence;
pub use source::{Block, Source};

use crate::{Progress, Stage};
use hancut_core::{Error, Result};

/// Sentences that are read once, in bounded memory.
pub struct Corpus {
    sources: Vec<Source>,
    current: usize,
    needs_tags: bool,
    has_sentences: bool,
}

impl Corpus {
    /// The sentences of each source in turn.
    pub fn new(sources: Vec<Source>) -> Self {
        Self { sources, current: 0, needs_tags: false, has_sentences: false }
    }

    /// Makes a source without parts of speech an error.
    pub fn tagged(self) -> Self {
        Self { needs_tags: true, ..self }
    }

    /// The next sentences, unparsed. A corpus that ends without any is an error.
    pub fn next_block(&mut self) -> Result<Option<Block>> {
        while let Some(source) = self.sources.get_mut(self.current) {
            let Some(mut block) = source.next_block()? else {
                self.current += 1;
                continue;
            };
            if self.needs_tags {
                block.require_tags()?;
            }
            if !self.has_sentences {
                block.parse(|_| self.has_sentences = true)?;
            }
            return Ok(Some(block));
        }
        if self.has_sentences {
            return Ok(None);
        }
        let names: Vec<_> = self.sources.iter().map(Source::name).collect();
        Err(Error::Corpus(format!("{}: the corpus is empty", names.join(", "))))
    }

    /// Shares the sentences among `threads` workers, each with a state of its own, and returns
    /// the states. A single worker sees the sentences in order.
    ///
    /// Sources and `progress` are only called on this thread.
    pub fn fold<S: Send>(
        mut self,
        threads: usize,
        progress: Progress,
        start: impl Fn() -> S + Sync,
        visit: impl Fn(&mut S, &Sentence) + Sync,
    ) -> Result<Vec<S>> {
        let (sender, receiver) = mpsc::sync_channel::<(u64, Block)>(threads);
        let failed = AtomicBool::new(false);
        let work = |queue: Arc<Mutex<mpsc::Receiver<(u64, Block)>>>| {
            let mut state = start();
            let next = || queue.lock().ok()?.recv().ok();
            while let Some((place, block)) = next() {
                if let Err(error) = block.parse(|sentence| visit(&mut state, sentence)) {
                    failed.store(true, Relaxed);
                    return Err((place, error));
                }
            }
            Ok(state)
        };
        std::thread::scope(|scope| {
            let queues = std::iter::repeat_n(Arc::new(Mutex::new(receiver)), threads.max(1));
            let workers: Vec<_> = queues.map(|queue| scope.spawn(|| work(queue))).collect();
            let mut feed = || {
                let mut bytes = 0;
                while let Some(block) = self.next_block()? {
                    bytes += block.bytes() as u64;
                    if failed.load(Relaxed) || sender.send((bytes, block)).is_err() {
                        break;
                    }
                    progress(Stage::Reading(bytes))?;
                }
                Ok(())
            };
            let mut errors = Vec::from_iter(feed().err().map(|error| (u64::MAX, error)));
            drop(sender);
            let mut states = Vec::new();
            for worker in workers {
                match worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
                    Ok(state) => states.push(state),
                    Err(error) => errors.push(error),
                }
            }
            // The first fault in the text is reported, whichever thread came to it.
            errors.into_iter().min_by_key(|error| error.0).map_or(Ok(states), |first| Err(first.1))
        })
    }
}
