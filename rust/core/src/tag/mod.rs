//! Tagging with a hidden Markov model whose observations are words, and perhaps a [`perceptron`]
//! that corrects its scores. The tags are parts of speech, or mark names.
//!
//! A word is its symbols, so scripts, widths and numbers are normalised alike in training and use.
//! The states are the tags, and then a few for the commonest words: what follows 的 or a full stop
//! is unlike what follows other particles or marks.

mod candidates;
mod entities;
mod known_words;
pub mod perceptron;
mod unknown_words;
mod words;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::hmm::choices::{Choice, check_graph_text, trellis_choices};
use crate::hmm::{self, BOUNDARY, Counts, Hmm, Row, Settings, State, Transitions};
use crate::storage::{Sections, Writer};
use crate::text::Span;
use crate::text::symbol::{self, Symbol};
use crate::{Error, Result};
use known_words::CommonWords;
use perceptron::Perceptron;
use unknown_words::Guesser;

pub use entities::{Entity, entities};
pub use words::{Scratch, is_blank};

/// A tagger's sections start with this.
pub const NAME: &str = "tagger";
/// The tag of white space, which the model does not see.
pub const BLANK_TAG: State = BOUNDARY;

/// Pruning drops a word if its tag is guessed with this probability.
const SURE_GUESS: f32 = 0.5;
/// Stands between the tag and the word in the name of a word's own state.
const EMITS: char = '→';

/// The name of the state for `word` with `tag`.
pub fn word_state(tag: &str, word: &[Symbol]) -> String {
    word.iter().fold(format!("{tag}{EMITS}"), |name, &symbol| name + &symbol::name(symbol))
}

/// The tag of the state that has this name.
pub fn tag_of(state: &str) -> &str {
    state.split_once(EMITS).map_or(state, |(tag, _)| tag)
}

/// How many states are tags rather than words' own.
fn tag_count(states: &[String]) -> usize {
    states.iter().rposition(|name| !name.contains(EMITS)).map_or(states.len(), |last| last + 1)
}

/// How a tagger treats its corpus.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Options {
    /// Words seen fewer times than this count as unknown.
    pub threshold: u32,
    /// The tag that stands for each of some of the corpus's tags.
    pub tag_map: BTreeMap<String, String>,
    /// Whether a known word may take tags that it was not seen with.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub any_tag: bool,
}

impl Options {
    /// The tag that stands for one of the corpus's.
    pub fn map<'a>(&'a self, tag: &'a str) -> &'a str {
        self.tag_map.get(tag).map_or(tag, String::as_str)
    }
}

/// An immutable tagger, read in place.
#[derive(Debug)]
pub struct Tagger {
    sections: Sections,
    options: Options,
    hmm: Hmm,
    guesser: Guesser,
    perceptron: Option<Perceptron>,
    common: OnceLock<CommonWords>,
    /// The tag of each state.
    tags: Vec<State>,
}

impl Tagger {
    /// Reads the tagger of a file, which may hold a segmentation model too.
    pub fn new(sections: Sections) -> Result<Self> {
        if !sections.has("tagger.header") {
            return Err(Error::Model(
                "the file holds no tagger; make one with train_tagger".to_owned(),
            ));
        }
        let hmm = Hmm::load(&sections, NAME, |from, to| [from, to] != [BOUNDARY; 2])?;
        let states = hmm.states();
        let tag = |(state, name): (usize, &String)| {
            states.iter().position(|tag| tag == tag_of(name)).unwrap_or(state) as State
        };
        Ok(Self {
            common: OnceLock::new(),
            tags: states.iter().enumerate().map(tag).collect(),
            options: sections.json("tagger.options")?,
            guesser: Guesser::load(&sections, tag_count(states))?,
            perceptron: Perceptron::load(&sections, &hmm)?,
            sections,
            hmm,
        })
    }

    /// Builds a tagger. A word whose counts are all 0 comes from a list, with its tag there.
    ///
    /// `prune` leaves out the unknown words whose only tag would be guessed anyway, and the rare
    /// triples of states if the order is 1.
    pub fn from_counts(
        mut counts: Counts,
        settings: Settings,
        options: &Options,
        prune: bool,
    ) -> Result<Self> {
        let mut writer = Writer::default();
        writer.put_json("tagger.options", options);
        Guesser::write(&mut writer, &counts.emissions, tag_count(&counts.states));
        if prune && settings.order == 1 {
            counts.merge_rare_trigrams();
        }
        counts.write(&mut writer, NAME, settings)?;
        let whole = Self::new(writer.finish()?)?;
        if !prune {
            return Ok(whole);
        }
        let mut scratch = unknown_words::Scratch::default();
        counts.emissions.retain(|word, row| match *row {
            [(tag, count)] if count < options.threshold.into() => {
                let shares =
                    whole.guesser.guess(&whole.guesser.locate(word), Row::default(), &mut scratch);
                shares.get(usize::from(tag)).is_none_or(|&share| share < SURE_GUESS)
            }
            _ => true,
        });
        whole.rewritten(|writer| {
            counts.emissions.write(writer, "tagger.emissions");
            Ok(())
        })
    }

    /// The HMM tagger of this one's counts, smoothed and searched otherwise.
    pub fn with_settings(&self, settings: Settings) -> Result<Self> {
        self.rewritten(|writer| self.hmm.write_settings(writer, NAME, settings))
    }

    /// This tagger's HMM with these weights; see [`Perceptron`].
    pub fn with_weights(&self, features: &[i8], transitions: &[i16]) -> Result<Self> {
        self.rewritten(|writer| {
            Perceptron::write(writer, features, transitions);
            Ok(())
        })
    }

    /// Weights suit only the HMM that they were learned with, so a changed one is without them.
    fn rewritten(&self, change: impl FnOnce(&mut Writer) -> Result<()>) -> Result<Self> {
        let mut writer = Writer::default();
        let is_hmm = |name: &str| name.starts_with(NAME) && !name.starts_with(perceptron::NAME);
        writer.copy(&self.sections, is_hmm);
        change(&mut writer)?;
        Self::new(writer.finish()?)
    }

    /// The tagger's own sections as a file.
    pub fn file(&self) -> Result<Sections> {
        let mut writer = Writer::default();
        self.copy_to(&mut writer);
        writer.finish()
    }

    /// Copies the tagger's sections.
    pub fn copy_to(&self, writer: &mut Writer) {
        writer.copy(&self.sections, |name| name.starts_with(NAME));
    }

    /// The counts and transitions.
    pub fn hmm(&self) -> &Hmm {
        &self.hmm
    }

    /// The weights that correct the HMM, if the tagger has them.
    pub fn perceptron(&self) -> Option<&Perceptron> {
        self.perceptron.as_ref()
    }

    #[inline]
    fn transitions(&self) -> &Transitions {
        match &self.perceptron {
            Some(perceptron) => perceptron.transitions(&self.hmm),
            None => self.hmm.transitions(),
        }
    }

    /// The tag of a state, which differs from it only for a word's own state.
    #[inline]
    pub fn tag_of_state(&self, state: State) -> State {
        self.tags[usize::from(state)]
    }

    /// How the corpus was treated.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The name of each tag.
    pub fn tag_names(&self) -> &[String] {
        &self.hmm.states()[..tag_count(self.hmm.states())]
    }

    /// The name of a tag. White space is "x", or "X" where the tag set has that.
    pub fn tag_name(&self, tag: State) -> &str {
        let tags = self.hmm.states();
        let blank = || tags.iter().find(|tag| *tag == "X").map_or("x", String::as_str);
        tags.get(usize::from(tag)).map_or_else(blank, |name| tag_of(name))
    }

    /// Whether the corpus had this word often enough for it to count as known.
    pub fn knows(&self, word: &[Symbol]) -> bool {
        self.is_known(self.hmm.emissions().get(word))
    }

    /// The share of a word's uses in the corpus that had a `wanted` tag. A word that only a list
    /// has counts as used once, and an unknown word has a share of 0.
    pub fn share(&self, word: &[Symbol], wanted: impl Fn(&str) -> bool) -> f32 {
        let (mut part, mut all) = (0.0, 0.0);
        for (state, count) in self.hmm.emissions().get(word).iter() {
            let count = count.max(1) as f32;
            all += count;
            part += if wanted(self.tag_name(state)) { count } else { 0.0 };
        }
        part / f32::max(all, 1.0)
    }

    #[inline]
    fn is_known(&self, row: Row) -> bool {
        row.total() >= self.options.threshold.max(1).into()
    }

    /// Replaces `tags` with the tag of each of these words of `text`.
    pub fn tag(&self, text: &[u32], words: &[Span], scratch: &mut Scratch, tags: &mut Vec<State>) {
        self.decode(scratch.read(text, words), tags);
    }

    /// Replaces `tags` with the tag of each word that `scratch` has read.
    pub fn decode(&self, scratch: &mut Scratch, tags: &mut Vec<State>) {
        let Scratch { words, memory, viterbi, states, .. } = scratch;
        states.clear();
        let columns = self.columns(words, memory).into_iter();
        viterbi.decode(self.transitions(), columns, self.hmm.beam(), states);
        tags.clear();
        let mut states = states.iter().map(|&state| self.tag_of_state(state));
        if states.len() == words.spans.len() {
            return tags.extend(states);
        }
        tags.extend(words.iter().map(|word| match is_blank(word) {
            true => BLANK_TAG,
            false => states.next().unwrap_or(BLANK_TAG),
        }));
    }

    /// The log probability that the HMM gives to the words that `scratch` has read.
    pub fn log_likelihood(&self, scratch: &mut Scratch) -> f64 {
        let columns = self.hmm_columns(&scratch.words, &mut scratch.memory);
        hmm::log_likelihood(self.hmm.transitions(), columns.into_iter())
    }

    /// Every tag that the words that `scratch` has read could take. Spans count words.
    pub fn choices(&self, scratch: &mut Scratch) -> Result<Vec<Choice<'_>>> {
        check_graph_text(scratch.words.symbols.len())?;
        self.decode(scratch, &mut Vec::new());
        let columns = self.columns(&scratch.words, &mut scratch.memory);
        let graph = hmm::trellis_lattice(self.transitions(), columns.into_iter());
        let shown = (0..)
            .zip(&scratch.words.spans)
            .filter(|(_, word)| !is_blank(&scratch.words.symbols[word.range()]));
        let spans: Vec<_> = shown.map(|(at, _)| Span::new(at, at + 1)).collect();
        let choices = trellis_choices(&graph, &scratch.states, |tag| self.tag_name(tag));
        Ok(choices
            .map(|choice| Choice { span: spans[choice.span.start as usize], ..choice })
            .collect())
    }
}
