//! An HMM's settings, tables and choices as plain Python data.

use hancut_core::Error;
use hancut_core::internal::hmm::choices::Choice;
use hancut_core::internal::hmm::{BOUNDARY, Counts, Hmm, Settings, State, Unseen};
use hancut_core::internal::methods::character_hmm::CharacterHmm;
use hancut_core::internal::symbol::{self, Symbol};
use hancut_train::examples::Speller;
use pyo3::prelude::*;

use crate::error::OrRaise;

const UNSEEN: [(&str, Unseen); 2] = [("uniform", Unseen::Uniform), ("class", Unseen::Class)];

/// [`Settings`] as a dict.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct PySettings {
    order: u8,
    transition_smoothing: f64,
    emission_smoothing: f64,
    unseen: String,
    beam: Option<f32>,
}

impl PySettings {
    pub fn parse(self) -> PyResult<Settings> {
        let Self { order, transition_smoothing, emission_smoothing, unseen, beam } = self;
        let unseen = Error::choose("unseen", &unseen, &UNSEEN).or_raise()?;
        Ok(Settings { order, transition_smoothing, emission_smoothing, unseen, beam })
    }
}

impl From<Settings> for PySettings {
    fn from(
        Settings { order, transition_smoothing, emission_smoothing, unseen, beam }: Settings,
    ) -> Self {
        let unseen = UNSEEN[unseen as usize].0.to_owned();
        Self { order, transition_smoothing, emission_smoothing, unseen, beam }
    }
}

/// The states, the transitions and the emissions, as counts or as probabilities. A transition has
/// three states, of which `None` is the boundary.
#[derive(FromPyObject, IntoPyObject)]
pub struct Cells(Vec<String>, Vec<([Option<String>; 3], f64)>, Vec<(String, String, f64)>);

impl Cells {
    fn new(
        hmm: &Hmm,
        transitions: impl Iterator<Item = ([State; 3], f64)>,
        emissions: impl Iterator<Item = (State, String, f64)>,
    ) -> Self {
        let name = |state: State| hmm.states().get(usize::from(state)).cloned();
        let emissions =
            emissions.filter_map(|(state, seen, value)| Some((name(state)?, seen, value)));
        Self(
            hmm.states().to_vec(),
            transitions.map(|(states, value)| (states.map(name), value)).collect(),
            emissions.collect(),
        )
    }

    pub fn counts(hmm: &Hmm) -> Self {
        let counts = hmm.counts();
        let transitions = counts.trigrams.iter().map(|(&states, &count)| (states, count as f64));
        let emissions = counts.emissions.iter().flat_map(|(key, row)| {
            row.iter().map(|&(state, count)| (state, spell(key), count as f64))
        });
        Self::new(hmm, transitions, emissions)
    }

    /// The probabilities, with the given log probabilities of emissions.
    fn probabilities(hmm: &Hmm, emissions: impl Iterator<Item = (State, String, f32)>) -> Self {
        let (table, mut transitions) = (hmm.transitions(), Vec::new());
        let states: Vec<_> = [BOUNDARY].into_iter().chain(0..hmm.states().len() as State).collect();
        for &before in &states[..if table.is_first_order() { 1 } else { states.len() }] {
            for &last in states.iter().filter(|&&last| last != BOUNDARY || before == BOUNDARY) {
                let score = |next| f64::from(table.score(table.context(before, last), next)).exp();
                transitions.extend(states.iter().map(|&next| ([before, last, next], score(next))));
            }
        }
        Self::new(
            hmm,
            transitions.into_iter(),
            emissions.map(|(state, seen, score)| (state, seen, f64::from(score).exp())),
        )
    }

    pub fn into_counts(self) -> PyResult<Counts> {
        let (mut counts, mut speller) = (Counts::default(), Speller::default());
        self.0.iter().try_for_each(|name| counts.state(name).map(drop)).or_raise()?;
        let states = counts.states.clone();
        let state = |name: &String| {
            let found = states.iter().position(|known| known == name).map(|state| state as State);
            found
                .ok_or_else(|| Error::Model(format!("{name:?} is not one of the states")))
                .or_raise()
        };
        let whole = |count: f64| u64::from(count.round() as u32);
        for (names, count) in &self.1 {
            let [before, last, next] =
                names.each_ref().map(|name| name.as_ref().map_or(Ok(BOUNDARY), state));
            *counts.trigrams.entry([before?, last?, next?]).or_default() += whole(*count);
        }
        for (name, seen, count) in self.2.iter().filter(|cell| !cell.1.is_empty()) {
            counts.emissions.add(&unspell(seen, &mut speller), state(name)?, whole(*count));
        }
        Ok(counts)
    }
}

/// Every state can emit every character. `<unseen>` is any Han character that none did.
pub fn of_characters(characters: &CharacterHmm) -> Cells {
    let (hmm, emissions) = (characters.hmm(), characters.emissions());
    let seen = hmm.emissions().tallies();
    let columns = seen.iter().map(|(key, _)| (spell(key), emissions.of(key[0])));
    let cells = columns.chain([("<unseen>".to_owned(), emissions.of_unseen_han())]);
    Cells::probabilities(
        hmm,
        cells.flat_map(|(name, column)| {
            column.candidates.map(|cell| (cell.state, name.clone(), cell.score))
        }),
    )
}

/// A word is emitted only by the tags that it was seen with.
pub fn of_words(hmm: &Hmm) -> Cells {
    let seen = hmm.emissions().tallies();
    let cells = seen.iter().flat_map(|(key, row)| {
        let counted = row.iter().filter(|cell| cell.1 > 0);
        counted.map(|&(state, count)| (state, spell(key), hmm.emission(state, count as f32)))
    });
    Cells::probabilities(hmm, cells)
}

fn spell(symbols: &[Symbol]) -> String {
    symbols.iter().map(|&symbol| symbol::name(symbol)).collect()
}

/// The symbols of a word in which names such as `<number>` may stand for atoms.
fn unspell(word: &str, speller: &mut Speller) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    for part in word.split_inclusive('>') {
        let named = part.rfind('<').and_then(|at| Some((at, symbol::from_name(&part[at..])?)));
        symbols.extend(speller.symbols(&part[..named.map_or(part.len(), |named| named.0)]));
        symbols.extend(named.map(|named| named.1));
    }
    symbols
}

/// A choice's start, end, label, score and loss, and whether it was chosen.
pub type PlainChoice<'a> = (u32, u32, &'a str, f32, f64, bool);

pub fn plain_choices(
    choices: hancut_core::Result<Vec<Choice<'_>>>,
) -> PyResult<Vec<PlainChoice<'_>>> {
    let plain = choices.or_raise()?.into_iter();
    Ok(plain
        .map(|Choice { span, label, score, loss, chosen }| {
            (span.start, span.end, label, score, loss, chosen)
        })
        .collect())
}
