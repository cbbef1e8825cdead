//! A sparse table from a key of symbols to a count for each state, read in place.
//!
//! It is a hash table whose buckets are runs of records in one array. A record is the lengths of
//! its key and its row, then the key, then the row, so a look-up touches two cache lines.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{State, saturate};
use crate::Result;
use crate::simd::prefetch;
use crate::storage::perfect_hash::mix;
use crate::storage::{Array, Sections, Writer, damaged};
use crate::text::symbol::Symbol;

const KEYS_PER_BUCKET: usize = 2;
/// Longer keys are cut to this length, so that it fits a byte.
const LONGEST_KEY: usize = 255;

#[inline]
fn shorten(key: &[Symbol]) -> &[Symbol] {
    &key[..key.len().min(LONGEST_KEY)]
}

#[inline]
fn bucket(key: &[Symbol], bucket_count: usize) -> usize {
    let hash = key.iter().fold(0, |hash, &symbol| mix(hash ^ u64::from(symbol)));
    (((hash >> 32) * bucket_count as u64) >> 32) as usize
}

/// A table that is still being counted.
#[derive(Clone, Debug, Default)]
pub struct Tallies(BTreeMap<Vec<Symbol>, Vec<(State, u64)>>);

impl Tallies {
    /// Adds `count`. Adding 0 still puts the state in the key's row.
    pub fn add(&mut self, key: &[Symbol], state: State, count: u64) {
        let row = match self.0.get_mut(shorten(key)) {
            Some(row) => row,
            None => self.0.entry(shorten(key).to_vec()).or_default(),
        };
        match row.iter_mut().find(|cell| cell.0 == state) {
            Some(cell) => cell.1 = cell.1.saturating_add(count),
            None => row.push((state, count)),
        }
    }

    /// Whether the key has a row.
    pub fn contains(&self, key: &[Symbol]) -> bool {
        self.0.contains_key(shorten(key))
    }

    /// Each key with its row, in the order of the keys.
    pub fn iter(&self) -> impl Iterator<Item = (&[Symbol], &[(State, u64)])> {
        self.0.iter().map(|(key, row)| (&key[..], &row[..]))
    }

    /// Removes the rows that are not `wanted`.
    pub fn retain(&mut self, mut wanted: impl FnMut(&[Symbol], &[(State, u64)]) -> bool) {
        self.0.retain(|key, row| wanted(key, row));
    }

    /// Writes the sections that start with `name`. The order of counting makes no difference.
    pub fn write(&self, writer: &mut Writer, name: &str) {
        let bucket_count = self.0.len() / KEYS_PER_BUCKET + 1;
        let mut rows: Vec<_> =
            self.iter().map(|(key, row)| (bucket(key, bucket_count), key, row)).collect();
        // The commonest key of a bucket is found first.
        rows.sort_by_key(|&(bucket, _, row)| {
            (bucket, Reverse(row.iter().map(|cell| cell.1).max()))
        });
        let (mut starts, mut records) = (Vec::new(), Vec::new());
        for (bucket, key, row) in rows {
            starts.resize(bucket + 1, records.len() as u32);
            records.push(u16::from_le_bytes([key.len() as u8, row.len() as u8]));
            records.extend(key);
            let mut row = row.to_vec();
            row.sort_by_key(|&(state, count)| (Reverse(count), state));
            for (state, count) in row {
                records.extend([
                    state.into(),
                    saturate(count) as u16,
                    (saturate(count) >> 16) as u16,
                ]);
            }
        }
        starts.resize(bucket_count + 1, records.len() as u32);
        writer.put(&format!("{name}.buckets"), &starts);
        writer.put(&format!("{name}.records"), &records);
    }
}

/// One key's counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row<'a> {
    cells: &'a [[u16; 3]],
    states: usize,
}

impl Row<'_> {
    /// Each state with its count, the greatest first. A damaged file cannot add states.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = (State, u32)> + Clone {
        self.cells.iter().map(move |&[state, low, high]| {
            (
                usize::from(state).min(self.states - 1) as State,
                u32::from(low) | u32::from(high) << 16,
            )
        })
    }

    /// The sum of the counts.
    #[inline]
    pub fn total(self) -> u64 {
        self.iter().map(|(_, count)| u64::from(count)).sum()
    }
}

/// A stored table. Each record is checked as it is read.
#[derive(Debug)]
pub struct CountTable {
    starts: Array<u32>,
    records: Array<u16>,
    states: usize,
}

impl CountTable {
    /// Reads the sections that start with `name`, for a model with one or more `states`.
    pub fn load(sections: &Sections, name: &str, states: usize) -> Result<Self> {
        let starts = sections.array(&format!("{name}.buckets"))?;
        if starts.len() < 2 {
            return Err(damaged(format!("{name} has no buckets")));
        }
        Ok(Self { starts, records: sections.array(&format!("{name}.records"))?, states })
    }

    /// The row of `key`, which is empty if the key was never counted.
    #[inline]
    pub fn get(&self, key: &[Symbol]) -> Row<'_> {
        self.find(self.locate(key), key)
    }

    /// Starts to fetch the bucket of `key`. Taking many keys through this, [`fetch`](Self::fetch)
    /// and [`find`](Self::find) in turn overlaps their cache misses.
    #[inline]
    pub fn locate(&self, key: &[Symbol]) -> usize {
        let bucket = bucket(shorten(key), self.starts.len() - 1);
        prefetch(self.starts.as_ptr().wrapping_add(bucket));
        bucket
    }

    /// Starts to fetch a bucket's records.
    #[inline]
    pub fn fetch(&self, bucket: usize) {
        let records = self.records.as_ptr().wrapping_add(self.starts[bucket] as usize);
        prefetch(records);
        prefetch(records.wrapping_byte_add(48));
    }

    /// The row of `key`, which is in this bucket or nowhere.
    #[inline]
    pub fn find(&self, bucket: usize, key: &[Symbol]) -> Row<'_> {
        let (key, range) =
            (shorten(key), self.starts[bucket] as usize..self.starts[bucket + 1] as usize);
        let bucket = self.records.get(range).unwrap_or_default();
        // Keys are so short that a loop beats a call to memcmp.
        let is_key = |stored: &[Symbol]| {
            stored.len() == key.len() && stored.iter().zip(key).all(|(a, b)| a == b)
        };
        self.read(bucket).find(|record| is_key(record.0)).map_or(Row::default(), |record| record.1)
    }

    /// Every key with its row.
    pub fn iter(&self) -> impl Iterator<Item = (&[Symbol], Row<'_>)> {
        self.read(&self.records)
    }

    /// A copy to count on.
    pub fn tallies(&self) -> Tallies {
        let mut tallies = Tallies::default();
        for (key, row) in self.iter().filter(|(key, _)| !key.is_empty()) {
            row.iter().for_each(|(state, count)| tallies.add(key, state, count.into()));
        }
        tallies
    }

    #[inline]
    fn read<'a>(
        &self,
        mut records: &'a [u16],
    ) -> impl Iterator<Item = (&'a [Symbol], Row<'a>)> + use<'a> {
        let states = self.states;
        std::iter::from_fn(move || {
            let [key_length, row_length] =
                records.split_off_first()?.to_le_bytes().map(usize::from);
            let key = records.split_off(..key_length)?;
            let cells = records.split_off(..3 * row_length)?.as_chunks().0;
            Some((key, Row { cells, states }))
        })
    }
}
