//! Finds a query's words and phrases in a text, exactly as an index of that text would.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::pairs::{for_each_joined, for_each_pair};
use super::sounds::SoundMatcher;
use super::terms::{Workspace, push_joined, push_term, term, term_character, unit_texts};
use crate::analysis::{Analyzer, Filtered, Unit};
use crate::{Result, Span};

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
    /// It is not marked in a text that holds one of the earlier phrases with these indexes.
    pub yields_to: Vec<usize>,
}

/// The words and phrases of one query, ready to be looked for in its hits.
pub struct Matcher {
    analyzer: Analyzer,
    words: HashSet<String>,
    pairs: HashSet<String>,
    phrases: Vec<(Vec<Part>, Phrase)>,
    sounds: SoundMatcher,
    unit_ids: HashMap<String, u32>,
    /// By a unit's first character, whether it may have an id. Most are ruled out here.
    filter: [bool; FILTER_SIZE],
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

impl Matcher {
    /// Compiles `words` and `pairs` (terms, as an index holds them) and `phrases`.
    pub fn new(
        analyzer: &Analyzer,
        words: Vec<String>,
        pairs: Vec<String>,
        phrases: Vec<Phrase>,
    ) -> Self {
        let mut unit_ids = HashMap::new();
        let mut filter = [false; FILTER_SIZE];
        let mut id = |unit: &String| {
            filter[unit.chars().next().map_or(0, |c| filter_slot(c.into()))] = true;
            let next = unit_ids.len() as u32;
            *unit_ids.entry(unit.clone()).or_insert(next)
        };
        let compile = |phrase: Phrase| {
            let mut parts = Vec::new();
            for (number, units) in (1..).zip(&phrase.parts).filter(|(_, units)| !units.is_empty()) {
                let open =
                    [phrase.suffix && number == 1, phrase.prefix && number == phrase.parts.len()];
                parts.push(Part::new(units, open, &mut id));
            }
            (parts, phrase)
        };
        let phrases = phrases.into_iter().map(compile).collect();
        let (words, pairs) = (words.into_iter().collect(), pairs.into_iter().collect());
        let sounds = SoundMatcher::default();
        Self { analyzer: analyzer.clone(), words, pairs, phrases, sounds, unit_ids, filter }
    }

    /// The same, which also marks characters by their sound.
    pub fn with_sounds(self, sounds: SoundMatcher) -> Self {
        Self { sounds, ..self }
    }

    /// The spans of `text` that match, sorted, with those that overlap or touch merged.
    pub fn spans(&self, text: &[u32], workspace: &mut Workspace) -> Result<Vec<Span>> {
        let Workspace { filtered, scratch, words } = workspace;
        let postings = self.postings(text, filtered)?;
        // For each unit, the end of the longest run from it: memory does not grow with the phrases.
        let mut ends = vec![0; postings.ids.len()];
        let mut occurs = vec![false; self.phrases.len()];
        for (index, (parts, phrase)) in self.phrases.iter().enumerate() {
            let yields = phrase.yields_to.iter().any(|&other| occurs.get(other) == Some(&true));
            postings.for_each_run(parts, phrase.slop as usize, |run| {
                occurs[index] = true;
                if !yields {
                    ends[run.start] = ends[run.start].max(run.end as u32);
                }
            });
        }
        let units = filtered.units();
        let runs = units.iter().zip(ends).filter(|&(_, end)| end > 0);
        let original = |(first, end): (&Unit, u32)| {
            filtered.original(Span { end: units[end as usize - 1].span.end, ..first.span })
        };
        let mut spans: Vec<_> = runs.map(original).collect();
        self.sounds.mark(filtered, &mut spans);
        if !(self.words.is_empty() && self.pairs.is_empty()) {
            self.analyzer.words(filtered, scratch, words);
            let mut term = String::new();
            for word in words.iter() {
                term.clear();
                push_term(words.term(word), &mut term);
                if self.words.contains(&term) {
                    spans.push(word.offsets);
                }
            }
            let mut mark = |pieces: &[Span]| {
                term.clear();
                push_joined(filtered, pieces, &mut term);
                if self.pairs.contains(&term) {
                    let end = pieces[pieces.len() - 1].end;
                    spans.push(filtered.original(Span { end, ..pieces[0] }));
                }
            };
            for_each_pair(filtered, words, |pair| mark(&pair));
            for_each_joined(filtered, Some(text), mark);
        }
        Ok(merge(spans))
    }

    fn postings<'a>(&self, text: &[u32], filtered: &'a mut Filtered) -> Result<Postings<'a>> {
        self.analyzer.check(text)?;
        self.analyzer.filter_chars(text, filtered);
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
        Ok(Postings { filtered, ids, positions })
    }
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

fn merge(mut spans: Vec<Span>) -> Vec<Span> {
    spans.retain(|span| !span.is_empty());
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let joins = next.start <= kept.end;
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
    spans
}
