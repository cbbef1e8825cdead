//! One file or stream of a corpus, cut into blocks of whole sentences.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use super::format::{Fault, is_blank};
use super::guess::guess;
use super::{Format, Sentence};
use hancut_core::text::encoding::{Decoder, Encoding};
use hancut_core::{Error, Result};

const BLOCK_BYTES: usize = 1 << 18;

/// Appends some more text, and says whether any is left.
type Reader = Box<dyn FnMut(&mut String) -> Result<bool> + Send>;

/// A named stream of text in one format.
pub struct Source {
    name: Arc<str>,
    /// `None` once the stream has ended.
    reader: Option<Reader>,
    format: Option<Format>,
    guessed: bool,
    pending: String,
    lines_read: usize,
}

/// Whole sentences of one source, which any thread can parse.
pub struct Block {
    name: Arc<str>,
    lines_before: usize,
    text: String,
    format: Format,
    guessed: bool,
    needs_tags: bool,
}

impl Source {
    /// Text from `reader`, which appends a piece on each call and says whether more is left.
    /// Without a `format`, the opening of the text decides.
    pub fn stream(
        name: &str,
        format: Option<Format>,
        reader: impl FnMut(&mut String) -> Result<bool> + Send + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            reader: Some(Box::new(reader)),
            format,
            guessed: format.is_none(),
            pending: String::new(),
            lines_read: 0,
        }
    }

    /// A file, which is opened when it is first read. A byte order mark overrides `encoding`.
    pub fn file(path: PathBuf, format: Option<Format>, encoding: &'static Encoding) -> Self {
        let mut decoder = Decoder::new(encoding);
        let mut file = None;
        Self::stream(&path.display().to_string(), format, move |text| {
            let io = Error::at(&path);
            let file = match &mut file {
                Some(file) => file,
                None => file.insert(File::open(&path).map_err(io)?),
            };
            let mut bytes = Vec::with_capacity(BLOCK_BYTES);
            file.take(BLOCK_BYTES as u64).read_to_end(&mut bytes).map_err(io)?;
            let more = bytes.len() == BLOCK_BYTES;
            decoder.push(&bytes, !more, text).map(|()| more).map_err(|fault| {
                let remedy =
                    r#"save it as UTF-8, or give its encoding, such as encoding="gb18030""#;
                Error::Corpus(format!("{}, {fault}; {remedy}", path.display()))
            })
        })
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn next_block(&mut self) -> Result<Option<Block>> {
        let mut wanted = BLOCK_BYTES / 2;
        loop {
            self.fill(wanted)?;
            if self.reader.is_none() && self.pending.chars().all(is_blank) {
                return Ok(None);
            }
            if let Some(block) = self.cut()? {
                return Ok(Some(block));
            }
            // Doubling keeps the search for the end of a very long sentence linear.
            wanted = self.pending.len() * 2;
        }
    }

    fn fill(&mut self, wanted: usize) -> Result<()> {
        // A carriage return at the end may be half of a CRLF.
        while let Some(reader) = &mut self.reader
            && (self.pending.len() < wanted || self.pending.ends_with('\r'))
        {
            if !reader(&mut self.pending)? {
                self.reader = None;
            }
        }
        if memchr::memchr(b'\r', self.pending.as_bytes()).is_some() {
            self.pending = self.pending.replace("\r\n", "\n").replace('\r', "\n");
        }
        Ok(())
    }

    /// Takes the sentences that are known to be complete, if there are any.
    fn cut(&mut self) -> Result<Option<Block>> {
        let format = match self.format {
            Some(format) => format,
            None if self.pending.chars().all(is_blank) => return Ok(None),
            None => *self.format.insert(guess(&self.pending).map_err(|fault| {
                let blank = self.pending.len() - self.pending.trim_start_matches(is_blank).len();
                fault_at(&self.name, count_lines(&self.pending[..blank]), fault)
            })?),
        };
        let mut end = self.pending.len();
        if self.reader.is_some() {
            let inside_sentence = |line: &&str| {
                !line.ends_with('\n') || format.has_line_per_token() && !line.chars().all(is_blank)
            };
            let unfinished = self.pending.split_inclusive('\n').rev().take_while(inside_sentence);
            end -= unfinished.map(str::len).sum::<usize>();
        }
        if end == 0 {
            return Ok(None);
        }
        let rest = self.pending.split_off(end);
        let text = std::mem::replace(&mut self.pending, rest);
        let lines_before = self.lines_read;
        self.lines_read += count_lines(&text);
        Ok(Some(Block {
            name: self.name.clone(),
            lines_before,
            text,
            format,
            guessed: self.guessed,
            needs_tags: false,
        }))
    }
}

impl Block {
    /// Passes each sentence to `visit`.
    pub fn parse(&self, mut visit: impl FnMut(&Sentence)) -> Result<()> {
        let parsed = self.format.parse(&self.text, self.guessed, self.needs_tags, &mut visit);
        parsed.map_err(|(line, fault)| fault_at(&self.name, self.lines_before + line, fault))
    }

    pub(super) fn require_tags(&mut self) -> Result<()> {
        self.needs_tags = true;
        let fault =
            "a tagged corpus is needed, such as 我/r 爱/v 北京/ns, but this has no parts of speech";
        match self.format.has_tags() {
            true => Ok(()),
            false => Err(fault_at(&self.name, self.lines_before, fault.into())),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.text.len()
    }
}

fn count_lines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}

fn fault_at(name: &str, lines_before: usize, fault: Fault) -> Error {
    Error::Corpus(format!("{name}, line {}: {fault}", lines_before + 1))
}
