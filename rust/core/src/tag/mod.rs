//! Part-of-speech tagging with a hidden Markov model whose observations are words.
//!
//! A word is its symbols, so scripts, widths and numbers are normalised alike in training and use.
//! The states are the tags, and then a few for the commonest words: what follows 的 or a full stop
//! is unlike what follows other particles or marks.

mod known_words;
mod unknown_words;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::hmm::choices::{Choice, check_graph_text, trellis_choices};
use crate::hmm::{self, BOUNDARY, Candidate, Counts, Hmm, Row, Settings, State, Trellis, Viterbi};
use crate::storage::{Sections, Writer};
use crate::text::Span;
use crate::text::atoms::Atoms;
use crate::text::symbol::{self, BLANK, Symbol, USER_WORD};
use crate::{Error, Result};
use known_words::CommonWords;
use unknown_words::Guesser;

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
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Options {
    /// Words seen fewer times than this count as unknown.
    pub threshold: u32,
    /// The tag that stands for each of some of the corpus's tags.
    pub tag_map: BTreeMap<String, String>,
}

impl Options {
    /// The tag that stands for one of the corpus's.
    pub fn map<'a>(&'a self, tag: &'a str) -> &'a str {
        self.tag_map.get(tag).map_or(tag, String::as_str)
    }
}

/// Memory that one thread reuses from text to text.
#[derive(Default)]
pub struct Scratch {
    atoms: Atoms,
    words: Words,
    memory: ColumnMemory,
    viterbi: Viterbi,
    states: Vec<State>,
}

/// The symbols of some words, and where each word lies in them.
#[derive(Default)]
struct Words {
    symbols: Vec<Symbol>,
    spans: Vec<Span>,
}

#[derive(Default)]
struct ColumnMemory {
    keys: Vec<u64>,
    /// The words that are not common.
    missing: Vec<usize>,
    /// Those of them that are not blank, with their places in the tables, and their columns.
    others: Vec<(usize, usize, unknown_words::Clues)>,
    trellis: Trellis,
    guessing: unknown_words::Scratch,
}

impl Scratch {
    /// Takes these words of `text` as the ones to tag.
    pub fn read(&mut self, text: &[u32], words: &[Span]) -> &mut Self {
        self.words.symbols.clear();
        self.words.spans.clear();
        for word in words {
            let span = self.spell(&text[word.range()]);
            self.words.spans.push(span);
        }
        self
    }

    /// Takes the words of `text` that end at `ends` among its `atoms`.
    #[inline]
    pub fn read_cut(&mut self, text: &[u32], atoms: &Atoms, ends: &[u32]) -> &mut Self {
        self.words.symbols.clone_from(&atoms.symbols);
        self.words.spans.clear();
        let mut start = 0;
        for &end in ends {
            let word = match self.words.symbols[start as usize] {
                USER_WORD => self.spell(&text[atoms.span(start as usize, end as usize).range()]),
                _ => Span { start, end },
            };
            self.words.spans.push(word);
            start = end;
        }
        self
    }

    fn spell(&mut self, word: &[u32]) -> Span {
        self.atoms.scan(word);
        let start = self.words.symbols.len();
        self.words.symbols.extend(&self.atoms.symbols);
        Span::new(start, self.words.symbols.len())
    }
}

#[inline]
fn is_blank(word: &[Symbol]) -> bool {
    word.iter().all(|&symbol| symbol == BLANK)
}

/// An immutable tagger, read in place.
#[derive(Debug)]
pub struct Tagger {
    sections: Sections,
    options: Options,
    hmm: Hmm,
    guesser: Guesser,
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
            sections,
            hmm,
        })
    }

    /// Builds a tagger. A word whose counts are all 0 comes from a list, with its tag there.
    ///
    /// `prune` leaves out the unknown words whose only tag would be guessed anyway.
    pub fn from_counts(
        mut counts: Counts,
        settings: Settings,
        options: &Options,
        prune: bool,
    ) -> Result<Self> {
        let mut writer = Writer::default();
        writer.put_json("tagger.options", options);
        Guesser::write(&mut writer, &counts.emissions, tag_count(&counts.states));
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

    /// This tagger, with its counts smoothed and searched otherwise.
    pub fn with_settings(&self, settings: Settings) -> Result<Self> {
        self.rewritten(|writer| self.hmm.write_settings(writer, NAME, settings))
    }

    fn rewritten(&self, change: impl FnOnce(&mut Writer) -> Result<()>) -> Result<Self> {
        Self::new(self.file(change)?)
    }

    /// The tagger's own sections, after `change`, as a file.
    pub fn file(&self, change: impl FnOnce(&mut Writer) -> Result<()>) -> Result<Sections> {
        let mut writer = Writer::default();
        self.copy_to(&mut writer);
        change(&mut writer)?;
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
        self.hmm.decode(self.columns(words, memory).into_iter(), viterbi, states);
        let Words { symbols, spans: words } = words;
        tags.clear();
        let mut states = states.iter().map(|&state| self.tags[usize::from(state)]);
        if states.len() == words.len() {
            return tags.extend(states);
        }
        tags.extend(words.iter().map(|word| match is_blank(&symbols[word.range()]) {
            true => BLANK_TAG,
            false => states.next().unwrap_or(BLANK_TAG),
        }));
    }

    /// The log probability of the words that `scratch` has read.
    pub fn log_likelihood(&self, scratch: &mut Scratch) -> f64 {
        let columns = self.columns(&scratch.words, &mut scratch.memory);
        hmm::log_likelihood(self.hmm.transitions(), columns.into_iter())
    }

    /// Every tag that the words that `scratch` has read could take. Spans count words.
    pub fn choices(&self, scratch: &mut Scratch) -> Result<Vec<Choice<'_>>> {
        check_graph_text(scratch.words.symbols.len())?;
        self.decode(scratch, &mut Vec::new());
        let columns = self.columns(&scratch.words, &mut scratch.memory);
        let graph = hmm::trellis_lattice(self.hmm.transitions(), columns.into_iter());
        let shown = (0..)
            .zip(&scratch.words.spans)
            .filter(|(_, word)| !is_blank(&scratch.words.symbols[word.range()]));
        let spans: Vec<_> = shown.map(|(at, _)| Span::new(at, at + 1)).collect();
        let choices = trellis_choices(&graph, &scratch.states, |tag| self.tag_name(tag));
        Ok(choices
            .map(|choice| Choice { span: spans[choice.span.start as usize], ..choice })
            .collect())
    }

    /// The candidates of each word that is not blank. Each pass fetches what the next one reads.
    fn columns<'a>(&'a self, words: &Words, memory: &'a mut ColumnMemory) -> Vec<&'a [Candidate]> {
        let common =
            self.common.get_or_init(|| CommonWords::new(&self.hmm, |row| self.is_known(row)));
        let ColumnMemory { keys, missing, others, trellis, guessing } = memory;
        let (table, word) =
            (self.hmm.emissions(), |at: usize| &words.symbols[words.spans[at].range()]);
        keys.clear();
        keys.extend(
            (0..words.spans.len())
                .map(|at| known_words::key(word(at)))
                .inspect(|&key| common.fetch(key)),
        );

        missing.resize(keys.len(), 0);
        let mut count = 0;
        let look_up = |(at, &key)| {
            let column = common.get(key);
            missing[count] = at;
            count += usize::from(column.is_empty());
            column
        };
        let mut columns: Vec<_> = keys.iter().enumerate().map(look_up).collect();

        others.clear();
        let unsettled = missing[..count].iter().filter(|&&at| !is_blank(word(at)));
        others.extend(
            unsettled.map(|&at| (at, table.locate(word(at)), self.guesser.locate(word(at)))),
        );
        for (_, place, clues) in &*others {
            table.fetch(*place);
            self.guesser.fetch(clues);
        }
        trellis.clear();
        for (at, place, clues) in &*others {
            let row = table.find(*place, word(*at));
            if self.is_known(row) {
                trellis.push(known_words::candidates(&self.hmm, row));
            } else {
                // An unknown word counts as seen once, shared out among its likely tags.
                let shares = unknown_words::likeliest(self.guesser.guess(clues, row, guessing));
                trellis.push(shares.map(|(state, share)| Candidate {
                    state,
                    score: hmm::quick_log(share) - self.hmm.log_total(state),
                }));
            }
        }
        others.iter().zip(trellis.columns()).for_each(|(other, column)| columns[other.0] = column);
        if others.len() < count {
            columns.retain(|column| !column.is_empty());
        }
        columns
    }
}
