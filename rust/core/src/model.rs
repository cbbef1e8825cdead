//! A trained model: the tables that the methods read.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::hmm::Settings;
use crate::lexicon::Lexicon;
use crate::methods::WordTables;
use crate::methods::bigrams::Bigrams;
use crate::methods::characters::CharacterHmm;
use crate::perceptron::Perceptron;
use crate::storage::{Sections, Writer, damaged};
use crate::tag::{self, Tagger};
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
            true => read_json::<Header>(&sections, HEADER)?.method.parse().map_err(damaged)?,
            false => Method::Perceptron,
        };
        let word_tables = || -> Result<_> {
            Ok(WordTables::new(Bigrams::load(&sections)?, CharacterHmm::load(&sections, SPELLING)?))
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

    /// Finishes a model whose tables are in `writer`, with `method` as its default.
    pub fn finish(mut writer: Writer, method: Method) -> Result<Self> {
        write_json(&mut writer, HEADER, &Header { method: method.name().to_owned() });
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
}

/// Reads a small section of JSON.
pub(crate) fn read_json<T: DeserializeOwned>(sections: &Sections, name: &str) -> Result<T> {
    serde_json::from_slice(&sections.array(name)?)
        .map_err(|error| damaged(format!("{name}: {error}")))
}

/// Writes a small section of JSON.
pub(crate) fn write_json(writer: &mut Writer, name: &str, value: &impl Serialize) {
    writer.put(name, &serde_json::to_vec(value).expect("headers have only strings as keys"));
}
