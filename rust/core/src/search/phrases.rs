//! Finds phrases of units in a text, exactly as an index of that text would.

use std::ops::Range;

use foldhash::HashMap;

use super::terms::{push_term, term, term_character, unit_texts};
use crate::Span;
use crate::analysis::Filtered;

/// The id of every unit that no phrase holds.
const OTHER: u32 = u32::MAX;
const FILTER_SIZE: usize = 1024;

/// Runs of units that must occur in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Phrase {
    /// The runs. The units within one are adjacent.
    pub parts: Vec<Vec<String>>,
    /// How many other units may stand between the parts, in all.
    pub slop: u32,
    /// Whether the last unit only has to start a unit of the text.
    pub prefix: bool,
    /// Whether the first unit only has to end a unit of the text.
    pub suffix: bool,
}

/// Some phrases, ready to be looked for.
pub(super) struct Phrases {
    /// The parts of each, and its slop.
    phrases: Vec<(Vec<Part>, usize)>,
    unit_ids: HashMap<String, u32>,
    /// By a unit's first character, whether it may have an id. Most are ruled out here.
    filter: [bool; FILTER_SIZE],
}

impl Phrases {
    pub fn new(phrases: &[Phrase]) -> Self {
        let mut unit_ids = HashMap::default();
        let mut filter = [false; FILTER_SIZE];
        let mut id = |unit: &String| {
            filter[unit.chars().next().map_or(0, |c| filter_slot(c.into()))] = true;
            let next = unit_ids.len() as u32;
            *unit_ids.entry(unit.clone()).or_insert(next)
        };
        let compile = |phrase: &Phrase| {
            let mut parts = Vec::new();
            for (number, units) in (1..).zip(&phrase.parts).filter(|(_, units)| !units.is_empty()) {
                let open =
                    [phrase.suffix && number == 1, phrase.prefix && number == phrase.parts.len()];
                parts.push(Part::new(units, open, &mut id));
            }
            (parts, phrase.slop as usize)
        };
        Self { phrases: phrases.iter().map(compile).collect(), unit_ids, filter }
    }

    /// Visits each span of the filtered text that takes part in a match, with its phrase's number.
    pub fn for_each_match(&self, filtered: &Filtered, mut visit: impl FnMut(usize, Span)) {
        if self.phrases.is_empty() {
            return;
        }
        let (postings, units) = (self.postings(filtered), filtered.units());
        for (number, (parts, slop)) in self.phrases.iter().enumerate() {
            postings.for_each_run(parts, *slop, |run| {
                visit(number, Span { end: units[run.end - 1].span.end, ..units[run.start].span });
            });
        }
    }

    fn postings<'a>(&self, filtered: &'a Filtered) -> Postings<'a> {
        let mut ids = vec![OTHER; filtered.units().len()];
        let mut positions = vec![Vec::new(); self.unit_ids.len()];
        let mut term = String::new();
        for (position, unit) in unit_texts(filtered).enumerate() {
            if self.filter[filter_slot(term_character(unit[0]).into())] {
                term.clear();
                push_term(unit, &mut term);
                if let Some(&id) = self.unit_ids.get(&term) {
                    ids[position] = id;
                    positions[id as usize].push(position as u32);
                }
            }
        }
        Postings { filtered, ids, positions }
    }
}

/// A part of a phrase: perhaps the end of a unit, the ids of its whole units, and then perhaps the
/// start of one more.
struct Part {
    suffix: Option<String>,
    ids: Vec<u32>,
    prefix: Option<String>,
    /// Whether the suffix is the prefix too, and so may stand anywhere inside one unit.
    is_infix: bool,
    /// Knuth, Morris and Pratt's table: for each number of matched ids, how many of them still
    /// match when the next does not. It keeps a search in repetitive text linear.
    fallbacks: Vec<usize>,
}

impl Part {
    /// The part of these `units`, whose start and end may each be open. It has at least one.
    fn new(units: &[String], open: [bool; 2], id: impl FnMut(&String) -> u32) -> Self {
        let (first, rest) = units.split_at(usize::from(open[0]));
        let (whole, last) = rest.split_at(rest.len().saturating_sub(usize::from(open[1])));
        let mut part = Self {
            suffix: first.first().cloned(),
            ids: whole.iter().map(id).collect(),
            prefix: last.first().cloned(),
            is_infix: open[1] && rest.is_empty(),
            fallbacks: vec![0, 0],
        };
        for at in 1..part.ids.len() {
            part.fallbacks.push(part.advance(part.fallbacks[at], part.ids[at]));
        }
        part
    }

    fn len(&self) -> usize {
        self.lead() + self.ids.len() + usize::from(self.prefix.is_some())
    }

    /// How many units come before the whole ones.
    fn lead(&self) -> usize {
        usize::from(self.suffix.is_some())
    }

    /// How many ids match once `id` follows `matched` of them.
    fn advance(&self, mut matched: usize, id: u32) -> usize {
        while matched > 0 && self.ids.get(matched) != Some(&id) {
            matched = self.fallbacks[matched];
        }
        matched + usize::from(self.ids.get(matched) == Some(&id))
    }
}

/// A text's units by their ids, and the positions of each id.
struct Postings<'a> {
    filtered: &'a Filtered,
    ids: Vec<u32>,
    positions: Vec<Vec<u32>>,
}

impl Postings<'_> {
    /// Visits the runs of units that take part in some match of a phrase.
    fn for_each_run(&self, parts: &[Part], slop: usize, mut visit: impl FnMut(Range<usize>)) {
        if let [part] = parts {
            return self.starts(part).for_each(|start| visit(start..start + part.len()));
        }
        let mut covered = vec![false; self.ids.len()];
        for start in parts.iter().take(1).flat_map(|first| self.starts(first)) {
            self.cover(parts, start, slop, &mut covered);
        }
        // Adjacent parts become one run, so that the blanks between them are marked too.
        let mut at = 0;
        for run in covered.chunk_by(|one, next| one == next) {
            if run[0] {
                visit(at..at + run.len());
            }
            at += run.len();
        }
    }

    /// Marks the units of every match that begins at `start`, but not those skipped by slop.
    ///
    /// A part can stand anywhere from where the parts before it end at the earliest, to where
    /// those after it begin at the latest.
    fn cover(&self, parts: &[Part], start: usize, slop: usize, covered: &mut [bool]) -> Option<()> {
        let (mut earliest, mut end, mut spare) = (Vec::new(), start, slop);
        for part in parts {
            let gap = (0..=spare).find(|gap| self.stands_at(part, end + gap))?;
            earliest.push(end + gap);
            (end, spare) = (end + gap + part.len(), spare - gap);
        }
        let mut limit = end + spare;
        for (part, &first) in parts.iter().zip(&earliest).rev() {
            for at in (first..=limit - part.len()).filter(|&at| self.stands_at(part, at)) {
                covered[at..at + part.len()].fill(true);
                limit = at;
            }
        }
        Some(())
    }

    /// The units at which `part` stands, in order.
    fn starts(&self, part: &Part) -> impl Iterator<Item = usize> {
        let (mut listed, anywhere) = match part.ids.first() {
            Some(&first) => (self.positions[first as usize].iter(), 0),
            None => ([].iter(), self.ids.len()),
        };
        let (mut at, mut matched) = (0, 0);
        let whole_units = std::iter::from_fn(move || {
            loop {
                if matched == 0 {
                    at = *listed.find(|&&position| position as usize >= at)? as usize;
                }
                matched = part.advance(matched, *self.ids.get(at)?);
                at += 1;
                if matched == part.ids.len() {
                    return Some(at - matched);
                }
            }
        });
        let starts = whole_units.filter_map(|start| start.checked_sub(part.lead()));
        starts.chain(0..anywhere).filter(|&start| self.has_open_ends(part, start))
    }

    fn stands_at(&self, part: &Part, start: usize) -> bool {
        self.ids.get(start + part.lead()..).is_some_and(|ids| ids.starts_with(&part.ids))
            && self.has_open_ends(part, start)
    }

    /// Whether the units around the part's whole ones have its suffix and prefix, if it has any.
    fn has_open_ends(&self, part: &Part, start: usize) -> bool {
        let units = self.filtered.units();
        let term_at = |at| Some(term(&self.filtered.text()[units.get::<usize>(at)?.span.range()]));
        let ends = |suffix: &str, term: String| match part.is_infix {
            true => term.contains(suffix),
            false => term.ends_with(suffix),
        };
        let last = start + part.len() - 1;
        (part.suffix.as_ref()).is_none_or(|suffix| term_at(start).is_some_and(|t| ends(suffix, t)))
            && (part.prefix.as_ref())
                .is_none_or(|p| term_at(last).is_some_and(|t| t.starts_with(p)))
    }
}

fn filter_slot(code: u32) -> usize {
    code as usize % FILTER_SIZE
}
