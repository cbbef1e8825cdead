//! A trained model: the tables that the methods read, and the way into each method.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::hmm::Settings;
use crate::methods::character_hmm::CharacterHmm;
use crate::methods::perceptron::Perceptron;
use crate::methods::word_graph::bigram_counts::BigramCounts;
use crate::methods::word_graph::{self, WordGraph, WordTables};
use crate::methods::{Hint, character_hmm, maximum_matching, perceptron};
use crate::simd::with_vectors;
use crate::storage::lexicon::Lexicon;
use crate::storage::{Sections, Writer, damaged};
use crate::tag::{self, Tagger};
use crate::text::symbol::Symbol;
use crate::{Error, Method, Result};

/// The sections of the HMM that cuts sentences start with this.
pub const CHARACTERS: &str = "characters";
/// The sections of the HMM that scores unknown words start with this.
pub const SPELLING: &str = "spelling";
const HEADER: &str = "model.header";

#[derive(Serialize, Deserialize)]
struct Header {
    method: String,
}

/// Memory that the methods reuse.
#[derive(Default)]
pub(crate) struct Scratch {
    perceptron: perceptron::Scratch,
    characters: character_hmm::Scratch,
    matches: maximum_matching::Matches,
    word_graph: word_graph::viterbi::Scratch,
}

/// An immutable model, read in place from the bytes of its file.
#[derive(Debug)]
pub struct Model {
    sections: Sections,
    method: Method,
    lexicon: Lexicon,
    perceptron: Option<Perceptron>,
    characters: Option<CharacterHmm>,
    word_tables: Option<WordTables>,
    tagger: Option<Arc<Tagger>>,
}

impl Model {
    /// Checks each section before it can be used.
    pub fn new(sections: Sections) -> Result<Self> {
        let has = |part: &str| sections.has(&format!("{part}.header"));
        if has(tag::NAME) && !sections.has("lexicon.total") {
            return Err(Error::Model(
                "this is a tagger's file; open it with Tagger.load".to_owned(),
            ));
        }
        let method = match sections.has(HEADER) {
            true => sections.json::<Header>(HEADER)?.method.parse().map_err(damaged)?,
            false => Method::Perceptron,
        };
        let word_tables = || -> Result<_> {
            Ok(WordTables::new(
                BigramCounts::load(&sections)?,
                CharacterHmm::load(&sections, SPELLING)?,
            ))
        };
        Ok(Self {
            method,
            lexicon: Lexicon::load(&sections)?,
            perceptron: Perceptron::load(&sections)?,
            characters: has(CHARACTERS)
                .then(|| CharacterHmm::load(&sections, CHARACTERS))
                .transpose()?,
            word_tables: has(SPELLING).then(word_tables).transpose()?,
            tagger: has(tag::NAME)
                .then(|| Tagger::new(sections.clone()))
                .transpose()?
                .map(Arc::new),
            sections,
        })
    }

    /// Copies and checks the bytes of a model's file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::new(Sections::from_bytes(bytes)?)
    }

    /// Finishes a model whose tables are in `writer`, with `method` as its default.
    pub fn finish(mut writer: Writer, method: Method) -> Result<Self> {
        writer.put_json(HEADER, &Header { method: method.name().to_owned() });
        Self::new(writer.finish()?)
    }

    /// The model's file.
    pub fn sections(&self) -> &Sections {
        &self.sections
    }

    /// The method that the model was trained for.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The model's words.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// The perceptron's weights, if one was trained.
    pub fn perceptron(&self) -> Option<&Perceptron> {
        self.perceptron.as_ref()
    }

    /// The character HMM, which a model of a bare word list lacks.
    pub fn characters(&self) -> Result<&CharacterHmm> {
        let missing = || Error::Model("the model has no HMM; train it on a corpus".to_owned());
        self.characters.as_ref().ok_or_else(missing)
    }

    /// The tables of the word graph, which an imported HMM lacks.
    pub fn word_tables(&self) -> Option<&WordTables> {
        self.word_tables.as_ref()
    }

    /// The tagger that the model carries.
    pub fn tagger(&self) -> Option<&Arc<Tagger>> {
        self.tagger.as_ref()
    }

    /// This model, carrying `tagger` or none.
    pub fn with_tagger(&self, tagger: Option<&Tagger>) -> Result<Self> {
        let mut writer = Writer::default();
        writer.copy(&self.sections, |name| !name.starts_with(tag::NAME));
        tagger.inspect(|tagger| tagger.copy_to(&mut writer));
        Self::finish(writer, self.method)
    }

    /// This model, with its character HMM's counts smoothed and searched otherwise.
    pub fn with_settings(&self, settings: Settings) -> Result<Self> {
        let mut writer = Writer::default();
        writer.copy(&self.sections, |_| true);
        self.characters()?.hmm().write_settings(&mut writer, CHARACTERS, settings)?;
        Self::finish(writer, self.method)
    }

    /// Refuses a model that lacks the method's tables.
    pub fn check(&self, method: Method) -> Result<()> {
        let serves = |method: &Method| match method {
            Method::Perceptron => self.perceptron().is_some(),
            Method::Hmm => self.characters().is_ok(),
            Method::Graph | Method::Hybrid => self.word_tables().is_some(),
            // Their N best cuts come from the word graph.
            _ => self.lexicon().total() > 0 && self.word_tables().is_some(),
        };
        if serves(&method) {
            return Ok(());
        }
        let served: Vec<_> = Method::all().filter(serves).map(Method::name).collect();
        let (name, served) = (method.name(), served.join(", "));
        Err(Error::Model(format!("the model has no tables for {name}; it serves {served}")))
    }

    /// Appends the index after each word's last atom to `ends`. `hints` are sorted by start, and
    /// the model has passed [`check`](Self::check).
    #[inline]
    pub(crate) fn cut(
        &self,
        method: Method,
        symbols: &[Symbol],
        hints: &[Hint],
        scratch: &mut Scratch,
        ends: &mut Vec<u32>,
    ) {
        let (lexicon, length) = (self.lexicon(), symbols.len() as u32);
        match method {
            Method::Perceptron => {
                let (weights, scratch) =
                    (self.perceptron().expect(CHECKED), &mut scratch.perceptron);
                with_vectors(
                    #[inline(always)]
                    || weights.cut(lexicon, symbols, hints, scratch, ends),
                );
            }
            Method::Hmm => {
                self.characters().expect(CHECKED).cut(symbols, hints, &mut scratch.characters, ends)
            }
            Method::Fmm => scratch.matches.find(lexicon, symbols, hints).forward(0, length, ends),
            Method::Bmm => scratch.matches.find(lexicon, symbols, hints).backward(0, length, ends),
            Method::Bimm => {
                scratch.matches.find(lexicon, symbols, hints).bidirectional(symbols, ends)
            }
            Method::Graph | Method::Hybrid => {
                let graph = self.word_graph(method, symbols, hints);
                word_graph::viterbi::cut(&graph, &mut scratch.word_graph, ends);
            }
        }
    }

    pub(crate) fn word_graph<'a>(
        &'a self,
        method: Method,
        symbols: &'a [Symbol],
        hints: &'a [Hint],
    ) -> WordGraph<'a> {
        WordGraph::new(
            self.lexicon(),
            self.word_tables().expect(CHECKED),
            method == Method::Hybrid,
            symbols,
            hints,
        )
    }
}

pub(crate) const CHECKED: &str = "a segmenter checks that its model serves its method";
