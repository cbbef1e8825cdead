//! What a hidden Markov model learns from a corpus.

use std::collections::BTreeMap;

use super::{BOUNDARY, Header, MAX_STATES, Settings, State, Tallies};
use crate::storage::Writer;
use crate::{Error, Result};

/// A trigram is rare if it was seen fewer times than this.
const RARE_TRIGRAM: u64 = 10;

/// How often each three states came in a row, and how often each state emitted each observation.
#[derive(Clone, Debug, Default)]
pub struct Counts {
    /// The name of each state.
    pub states: Vec<String>,
    /// A sentence has two boundaries before it and one after. Pairs are counted by summing these.
    pub trigrams: BTreeMap<[State; 3], u64>,
    /// An observation is one or more symbols.
    pub emissions: Tallies,
}

impl Counts {
    /// The state of this name, which is added if it is new.
    pub fn state(&mut self, name: &str) -> Result<State> {
        if let Some(state) = self.states.iter().position(|known| known == name) {
            return Ok(state as State);
        }
        if self.states.len() == MAX_STATES {
            return Err(Error::Limit(format!(
                "a tagger can have at most {MAX_STATES} tags; merge some with tag_map"
            )));
        }
        self.states.push(name.to_owned());
        Ok(self.states.len() as State - 1)
    }

    /// Adds the counts of `other`, whose states are matched by name.
    pub fn add(&mut self, other: &Self) -> Result<()> {
        let mut own = [BOUNDARY; MAX_STATES + 1];
        for (state, name) in own.iter_mut().zip(&other.states) {
            *state = self.state(name)?;
        }
        for (trigram, count) in &other.trigrams {
            *self.trigrams.entry(trigram.map(|state| own[usize::from(state)])).or_default() +=
                count;
        }
        for (key, row) in other.emissions.iter() {
            row.iter().for_each(|&(state, count)| {
                self.emissions.add(key, own[usize::from(state)], count)
            });
        }
        Ok(())
    }

    /// Forgets the first state of each rare trigram, which leaves the count of every pair as it is.
    pub fn merge_rare_trigrams(&mut self) {
        for ([first, second, third], count) in std::mem::take(&mut self.trigrams) {
            let first = if count < RARE_TRIGRAM { BOUNDARY } else { first };
            *self.trigrams.entry([first, second, third]).or_default() += count;
        }
    }

    /// Writes the sections that start with `name`.
    pub fn write(&self, writer: &mut Writer, name: &str, settings: Settings) -> Result<()> {
        settings.check()?;
        let mut totals = vec![0; self.states.len()];
        let mut observations = 0;
        for (_, row) in self.emissions.iter() {
            row.iter().for_each(|&(state, count)| totals[usize::from(state)] += count);
            observations += u64::from(row.iter().any(|&(_, count)| count > 0));
        }
        let header = Header { settings, states: self.states.clone(), totals, observations };
        writer.put_json(&format!("{name}.header"), &header);
        let trigrams = self.trigrams.iter().map(|(&[first, second, third], &count)| {
            [u32::from_le_bytes([first, second, third, 0]), saturate(count)]
        });
        writer.put(&format!("{name}.trigrams"), &Vec::from_iter(trigrams));
        self.emissions.write(writer, &format!("{name}.emissions"));
        Ok(())
    }
}

/// Counts are stored in 32 bits.
pub fn saturate(count: u64) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}
