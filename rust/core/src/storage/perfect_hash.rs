//! A perfect hash: every key of a fixed set gets its own slot, found with a single probe.
//!
//! Keys fall into small buckets, and each bucket has a pilot that steers its keys to free slots.
//! Any other key gets some slot too, so the slot must hold enough to tell.

use crate::storage::{Array, Sections, Writer, damaged};
use crate::{Error, Result};

const KEYS_PER_BUCKET: usize = 3;
/// How many slots the very hottest keys can choose among.
const HOT_SLACK: usize = 512;
const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

/// Scatters the bits of a key. No two keys give the same value.
#[inline(always)]
pub fn mix(key: u64) -> u64 {
    let product = key.wrapping_mul(GOLDEN);
    (product ^ product >> 32).wrapping_mul(GOLDEN)
}

/// Maps the high bits of `hash` to `0..count`.
#[inline(always)]
fn reduce(hash: u64, count: usize) -> usize {
    ((u128::from(hash) * count as u128) >> 64) as usize
}

#[inline(always)]
fn steer(hash: u64, pilot: u16, slot_count: usize) -> usize {
    reduce((hash ^ u64::from(pilot).wrapping_mul(GOLDEN)).wrapping_mul(GOLDEN), slot_count)
}

/// A stored perfect hash.
#[derive(Clone, Debug)]
pub struct PerfectHash {
    pilots: Array<u16>,
    slot_count: usize,
}

impl PerfectHash {
    /// Reads the section `name`, for a table of `slot_count` slots.
    pub fn load(sections: &Sections, name: &str, slot_count: usize) -> Result<Self> {
        let pilots = sections.array(name)?;
        if pilots.is_empty() || slot_count == 0 {
            return Err(damaged(format!("{name} is empty")));
        }
        Ok(Self { pilots, slot_count })
    }

    /// The slot, below the slot count, of a key that has been through [`mix`].
    #[inline(always)]
    pub fn slot(&self, hash: u64) -> usize {
        steer(hash, self.pilots[reduce(hash, self.pilots.len())], self.slot_count)
    }

    /// Writes the section `name` for distinct keys that have been through [`mix`].
    /// Returns each key's slot, and the number of slots.
    ///
    /// The first `hot` keys are those most often asked for, in that order. Most of them get the
    /// first slots, so that they share cache lines and pages.
    pub fn build(
        writer: &mut Writer,
        name: &str,
        hashes: &[u64],
        hot: usize,
    ) -> Result<(Vec<u32>, usize)> {
        let mut sorted = hashes.to_vec();
        sorted.sort_unstable();
        if sorted.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(Error::Model(format!("two entries of {name} have the same hash")));
        }
        let bucket_count = hashes.len() / KEYS_PER_BUCKET + 1;
        let bucket = |hash: u64| reduce(hash, bucket_count);
        let mut buckets: Vec<_> = sorted.chunk_by(|&a, &b| bucket(a) == bucket(b)).collect();
        // The rank of each bucket's hottest key.
        let mut ranks = vec![usize::MAX; bucket_count];
        (0..hot).rev().for_each(|rank| ranks[bucket(hashes[rank])] = rank);
        buckets.sort_by_key(|keys| (ranks[bucket(keys[0])], std::cmp::Reverse(keys.len())));

        let mut pilots = vec![0; bucket_count];
        let mut slot_count = hashes.len();
        loop {
            slot_count += slot_count / 64 + 1;
            let mut taken = vec![false; slot_count];
            let placed = buckets.iter().all(|keys| {
                let rank = ranks[bucket(keys[0])];
                let early = hashes.get(rank).into_iter().flat_map(|&hottest| {
                    let limit = rank + rank / 4 + HOT_SLACK;
                    (0..=u16::MAX).filter(move |&pilot| steer(hottest, pilot, slot_count) < limit)
                });
                let pilot = early.chain(0..=u16::MAX).find(|&pilot| claim(keys, pilot, &mut taken));
                pilot.inspect(|&pilot| pilots[bucket(keys[0])] = pilot).is_some()
            });
            if placed {
                break;
            }
        }
        writer.put(name, &pilots);
        let slots = hashes.iter().map(|&hash| steer(hash, pilots[bucket(hash)], slot_count) as u32);
        Ok((slots.collect(), slot_count))
    }
}

/// Takes the slots that `pilot` gives to `keys`, if all are free.
fn claim(keys: &[u64], pilot: u16, taken: &mut [bool]) -> bool {
    let slot_count = taken.len();
    let slots = keys.iter().map(|&hash| steer(hash, pilot, slot_count));
    let claimed =
        slots.clone().take_while(|&slot| !std::mem::replace(&mut taken[slot], true)).count();
    if claimed < keys.len() {
        slots.take(claimed).for_each(|slot| taken[slot] = false);
    }
    claimed == keys.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_has_a_slot_of_its_own() {
        for size in [0, 1, 2, 7, 5000] {
            let (hashes, mut writer) = (Vec::from_iter((0..size).map(mix)), Writer::default());
            let (mut slots, count) =
                PerfectHash::build(&mut writer, "pilots", &hashes, hashes.len() / 8).unwrap();
            let stored = PerfectHash::load(&writer.finish().unwrap(), "pilots", count).unwrap();
            assert!(hashes.iter().zip(&slots).all(|(&hash, &at)| stored.slot(hash) == at as usize));
            assert!((size..size + 100).all(|stranger| stored.slot(mix(stranger)) < count));
            slots.sort_unstable();
            slots.dedup();
            assert_eq!(slots.len(), hashes.len());
        }
    }

    #[test]
    fn equal_hashes_are_refused() {
        assert!(PerfectHash::build(&mut Writer::default(), "pilots", &[5, 9, 5], 0).is_err());
    }
}
