//! Finds the stretches of a text that a query may be a misspelling of.

use super::{Sounds, filter};
use crate::analysis::{Analyzer, Filtered, UnitKind};
use crate::search::Workspace;
use crate::search::terms::unit_texts;
use crate::{Result, Span};

/// The most alignments with one text.
const MAX_ALIGNMENTS: usize = 4;

/// How what was typed differs from the text at one place.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Difference {
    /// It is the same.
    None,
    /// Another character with the same syllable.
    SameSound,
    /// Another character with the same loose syllable, or with that of its other reading.
    SimilarSound,
    /// Any other character.
    Wrong,
    /// Two characters in the other order.
    Swapped,
    /// A character of the text was left out.
    Missing,
    /// A character was typed that the text lacks.
    Extra,
}

impl Difference {
    /// How many units of the query it takes up, and how many of the text.
    fn lengths(self) -> (usize, usize) {
        match self {
            Self::Swapped => (2, 2),
            Self::Missing => (0, 1),
            Self::Extra => (1, 0),
            _ => (1, 1),
        }
    }

    /// How much it speaks for an alignment.
    fn support(self) -> i32 {
        match self {
            Self::None => 4,
            Self::SameSound | Self::Swapped => 3,
            Self::SimilarSound => 2,
            Self::Wrong => 0,
            Self::Missing | Self::Extra => -1,
        }
    }
}

/// Some units of the query beside some of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// How they differ.
    pub difference: Difference,
    /// Where the query's units are in the original query. For a missing one, where it belongs.
    pub typed: Span,
    /// Where the text's units are in the original text.
    pub meant: Span,
}

/// A stretch of a query beside a stretch of a text. Any number of their characters may only sound
/// alike, and they differ otherwise in one place at most.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Alignment {
    /// In order.
    pub steps: Vec<Step>,
    /// Whether it is all of the query, and all that the text has between two punctuation marks.
    pub is_whole: bool,
}

/// A text's units with their sounds.
struct Side<'a> {
    filtered: &'a Filtered,
    units: Vec<(&'a [u32], Sounds)>,
}

impl<'a> Side<'a> {
    fn new(analyzer: &Analyzer, filtered: &'a Filtered) -> Self {
        Self {
            filtered,
            units: unit_texts(filtered).zip(Sounds::of_units(analyzer, filtered)).collect(),
        }
    }

    fn are_han(&self, start: usize, length: usize) -> bool {
        let units = self.units.get(start..start + length);
        units.is_some_and(|units| units.iter().all(|(_, sounds)| sounds.initial().is_some()))
    }

    fn is_edge(&self, at: usize) -> bool {
        self.filtered.units().get(at).is_none_or(|unit| unit.kind == UnitKind::Mark)
    }

    fn original(&self, start: usize, length: usize) -> Span {
        let of = |at: usize| self.filtered.original(self.filtered.units()[at].span);
        match length {
            0 => Span { end: of(start).start, ..of(start) },
            _ => Span { end: of(start + length - 1).end, ..of(start) },
        }
    }
}

/// The best few alignments of what was `typed` with `text`, in time that grows with the product of
/// their lengths.
pub fn alignments(
    analyzer: &Analyzer,
    typed: &[u32],
    text: &[u32],
    workspace: &mut Workspace,
) -> Result<Vec<Alignment>> {
    let mut query = Filtered::default();
    filter(analyzer, typed, &mut query)?;
    filter(analyzer, text, &mut workspace.filtered)?;
    let sides = Sides(Side::new(analyzer, &query), Side::new(analyzer, &workspace.filtered));
    let mut best: Vec<(i32, usize, usize, Vec<Difference>)> = Vec::new();
    let mut keep = |i, j, differences: Vec<Difference>| {
        let support = differences.iter().map(|difference| difference.support()).sum();
        let place = best.partition_point(|(other, ..)| *other >= support);
        best.insert(place, (support, i, j, differences));
        best.truncate(MAX_ALIGNMENTS);
    };
    for (i, j) in
        (0..sides.0.units.len()).flat_map(|i| (0..sides.1.units.len()).map(move |j| (i, j)))
    {
        let continues = || sides.likeness(i.wrapping_sub(1), j.wrapping_sub(1)).is_some();
        if sides.likeness(i, j).is_none() || continues() {
            continue;
        }
        let run = sides.run(i, j);
        let (next_i, next_j) = (i + run.len(), j + run.len());
        for slip in [Difference::Wrong, Difference::Swapped, Difference::Missing, Difference::Extra]
        {
            let (typed, meant) = slip.lengths();
            // Only the characters on both sides of it show that one is missing or extra.
            let after = sides.run(next_i + typed, next_j + meant);
            if sides.slips(slip, next_i, next_j) && (typed == meant || !after.is_empty()) {
                keep(i, j, [&run[..], &[slip], &after].concat());
            }
            if typed == meant && i.min(j) >= typed && sides.slips(slip, i - typed, j - meant) {
                keep(i - typed, j - meant, [&[slip], &run[..]].concat());
            }
        }
        // Two swapped characters may be all that there is.
        if j > 0 && sides.slips(Difference::Swapped, i, j - 1) {
            keep(i, j - 1, vec![Difference::Swapped]);
        }
        keep(i, j, run);
    }
    Ok(best.into_iter().map(|(_, i, j, differences)| sides.alignment(i, j, differences)).collect())
}

/// The query, and the text. Their units are numbered `i` and `j`.
struct Sides<'a>(Side<'a>, Side<'a>);

impl Sides<'_> {
    #[inline]
    fn likeness(&self, i: usize, j: usize) -> Option<Difference> {
        let (&(typed, ours), &(meant, theirs)) = (self.0.units.get(i)?, self.1.units.get(j)?);
        if typed == meant {
            return Some(Difference::None);
        }
        let right = theirs.iter().next()?;
        if ours.iter().any(|sound| sound.letters() == right.letters()) {
            return Some(Difference::SameSound);
        }
        let is_similar = ours.iter().any(|a| theirs.iter().any(|b| a.loose() == b.loose()));
        is_similar.then_some(Difference::SimilarSound)
    }

    /// The units from here on that are the same or sound alike.
    fn run(&self, i: usize, j: usize) -> Vec<Difference> {
        (0..).map_while(|by| self.likeness(i + by, j + by)).collect()
    }

    fn slips(&self, slip: Difference, i: usize, j: usize) -> bool {
        let same = |i, j| self.likeness(i, j) == Some(Difference::None);
        let (typed, meant) = slip.lengths();
        let fits = slip != Difference::Swapped || same(i, j + 1) && same(i + 1, j);
        fits && self.0.are_han(i, typed) && self.1.are_han(j, meant)
    }

    fn alignment(&self, mut i: usize, mut j: usize, differences: Vec<Difference>) -> Alignment {
        let starts_whole = i == 0 && self.1.is_edge(j.wrapping_sub(1));
        let mut steps = Vec::new();
        for difference in differences {
            let (typed, meant) = difference.lengths();
            steps.push(Step {
                difference,
                typed: self.0.original(i, typed),
                meant: self.1.original(j, meant),
            });
            (i, j) = (i + typed, j + meant);
        }
        Alignment { steps, is_whole: starts_whole && i == self.0.units.len() && self.1.is_edge(j) }
    }
}
