//! The weights of the model, by the hashes of their features.

use crate::Result;
use crate::storage::{Array, Sections, damaged};

/// The high bits of a hash choose its bucket. In a slot, the weight takes their place.
const BUCKET_BITS: u32 = 14;
const REST: u32 = u32::MAX >> BUCKET_BITS;

/// One cache line. An empty slot has a weight of 0.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket([u32; 16]);

/// Whether a feature has a weight cannot be predicted, so a look-up reads a whole bucket and does
/// not branch. That makes reading much faster than a hash map does.
pub struct Weights(Vec<Bucket>);

impl Weights {
    pub fn load(sections: &Sections) -> Result<Self> {
        let features: Array<u32> = sections.array("features")?;
        let weights: Array<i16> = sections.array_of("weights", features.len())?;
        let mut buckets = vec![Bucket::default(); 1 << BUCKET_BITS];
        for (&feature, &weight) in features.iter().zip(weights.iter()) {
            let free = buckets[bucket(feature)].0.iter_mut().find(|slot| **slot == 0);
            let slot = free.ok_or_else(|| damaged("it has too many weights"))?;
            *slot = (i32::from(weight) << REST.count_ones()) as u32 | feature & REST;
        }
        Ok(Self(buckets))
    }

    #[inline]
    pub fn of(&self, feature: u32) -> i32 {
        let Bucket(slots) = &self.0[bucket(feature)];
        let mask = |slot: u32| u32::from((slot ^ feature) & REST == 0).wrapping_neg();
        let found = slots.iter().fold(0, |found, &slot| found | slot & mask(slot));
        found as i32 >> REST.count_ones()
    }
}

#[inline]
fn bucket(feature: u32) -> usize {
    (feature >> REST.count_ones()) as usize
}
