//! Finds the fewest slips by which a query may have been meant for a document.
//!
//! The query is aligned with the document in *pieces*, since a hit may hold its words anywhere.

use super::held::Ways;
use super::{Sounds, latin, spelling};
use crate::analysis::Analyzer;
use crate::pinyin::Readings;
use crate::search::grams::{Gap, GramKind};
use crate::search::{Analyzed, Query, Scope, Workspace};
use crate::text::numerals::Numeral;
use crate::text::to_string;
use crate::{Result, Span};

/// The cost of starting a piece between two words of the query, and inside one.
const JUMP: [u32; 2] = [3, 7];
/// The most slips in one correction, and the most that are [blind](Difference::is_blind).
const MAX_SLIPS: usize = 4;
const MAX_BLIND: usize = 2;
/// The most alignments that are kept at one gram of the query.
const BEAM: usize = 256;
/// A cost in general use that is greater than this says no more.
const ENOUGH: f32 = 20.0;

/// How what was typed differs from the document at one place.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
enum Difference {
    None,
    /// Another character with the same syllable.
    SameSound,
    /// Another character with the same loose syllable, or with that of its other reading.
    SimilarSound,
    /// Two characters in the other order.
    Swapped,
    /// Any other character.
    Wrong,
    /// A character of the document was left out.
    Missing,
    /// A character was typed that the document lacks.
    Extra,
    /// A Latin word, at this [`latin::distance`].
    Letters(u32),
}

impl Difference {
    /// How many grams of the query it takes up, and how many of the document.
    fn lengths(self) -> (usize, usize) {
        match self {
            Self::Swapped => (2, 2),
            Self::Missing => (0, 1),
            Self::Extra => (1, 0),
            _ => (1, 1),
        }
    }

    /// These only choose among the alignments with one document.
    fn cost(self) -> u32 {
        match self {
            Self::None => 0,
            Self::SameSound | Self::Swapped => 2,
            Self::SimilarSound => 3,
            Self::Missing | Self::Extra => 5,
            Self::Wrong => 6,
            Self::Letters(distance) => distance,
        }
    }

    /// Whether nothing shows what was meant, but the characters around it.
    fn is_blind(self) -> bool {
        matches!(self, Self::Wrong | Self::Missing | Self::Extra)
    }
}

/// The grams of the query from `i` on, beside those of the document from `j` on.
#[derive(Clone, Copy)]
struct Step {
    difference: Difference,
    i: usize,
    j: usize,
    starts_piece: bool,
}

#[derive(Clone, Default)]
struct Alignment {
    cost: u32,
    steps: Vec<Step>,
    /// The gram of the document with which its last piece would go on.
    next: Option<usize>,
}

/// A query as it would be if it was meant for some document.
#[derive(Debug, PartialEq)]
pub struct Correction {
    /// The query, with the document's spelling of each word that changed.
    pub text: Vec<u32>,
    /// How far its Latin words are from those typed.
    pub distance: u32,
    /// What speaks for and against its Han slips, if it has any, for a linear model to weigh.
    pub evidence: Vec<(&'static str, f32)>,
}

/// Corrects one typed text by any number of documents.
pub struct Corrector<'a> {
    original: &'a [u32],
    typed: Side<'a>,
    ways: Ways,
    words: Vec<Span>,
    /// The Latin words that may change.
    unknown: &'a [String],
    /// For each character, the length of its word in general use and its share of that word's cost.
    usage: Vec<(usize, f32)>,
}

/// A text with the sounds of its grams.
struct Side<'a> {
    text: Analyzed<'a>,
    sounds: Vec<Sounds>,
}

impl<'a> Side<'a> {
    fn new(analyzer: &'a Analyzer, text: &[u32], workspace: &'a mut Workspace) -> Result<Self> {
        let text = workspace.analyze(analyzer, text)?;
        Ok(Self { sounds: Sounds::of_grams(&text), text })
    }

    fn is_han(&self, at: usize) -> bool {
        self.sounds.get(at).is_some_and(|sounds| sounds.initial().is_some())
    }

    fn is_numeral(&self, at: usize) -> bool {
        self.is_han(at) && Numeral::of(self.text.form(at).text[0]).is_some()
    }

    /// Whether punctuation or an end of the text stands before a gram.
    fn is_parted(&self, at: usize) -> bool {
        self.text.grams.get(at).is_none_or(|gram| gram.gap == Gap::Other)
    }
}

impl<'a> Corrector<'a> {
    /// The `query` is that of `typed`. Of its Latin words, only the `unknown` ones may change.
    pub fn new(
        analyzer: &'a Analyzer,
        typed: &'a [u32],
        query: &Query,
        unknown: &'a [String],
        workspace: &'a mut Workspace,
    ) -> Result<Self> {
        let ways = query.ways(Scope { is_any: false, is_loose: false }).cloned().collect();
        let side = Side::new(analyzer, typed, workspace)?;
        Ok(Self {
            original: typed,
            usage: usage(side.text.filtered.text()),
            typed: side,
            ways: Ways::new(analyzer, ways),
            words: query.words.iter().map(|word| word.span).collect(),
            unknown,
        })
    }

    /// The correction for one document, unless it needs none or too much. The time grows with the
    /// product of the two lengths.
    pub fn correct(&self, text: &[u32], workspace: &mut Workspace) -> Result<Option<Correction>> {
        let meant = Side::new(self.typed.text.analyzer, text, workspace)?;
        let Some(steps) = self.align(&meant) else { return Ok(None) };
        let (mut corrected, mut copied, mut distance) = (Vec::new(), 0, 0);
        for piece in steps.chunk_by(|_, next| !next.starts_piece) {
            // A whole word is respelt, so that 连衣群 does not mix two scripts.
            for word in piece.chunk_by(|one, next| self.share_word(one, next, &meant)) {
                if word.iter().all(|step| step.difference == Difference::None) {
                    continue;
                }
                let (first, last) = (word[0], word[word.len() - 1]);
                let (i, j) = last.difference.lengths();
                let place = self.typed.text.span_of(first.i..(last.i + i).max(first.i + 1));
                let place = self.typed.text.filtered.original(place);
                let (start, end) = ((place.start as usize).max(copied), place.end as usize);
                corrected.extend(&self.original[copied..start]);
                if first.j < last.j + j {
                    let span = meant.text.span_of(first.j..last.j + j);
                    corrected.extend(spelling(text, meant.text.filtered, span));
                }
                copied = if last.i + i > first.i { end.max(start) } else { start };
            }
        }
        corrected.extend(&self.original[copied..]);
        for step in &steps {
            distance +=
                if let Difference::Letters(distance) = step.difference { distance } else { 0 };
        }
        let evidence = self.evidence(&steps, &meant);
        let is_changed = distance > 0 || !evidence.is_empty();
        Ok(is_changed.then_some(Correction { text: corrected, distance, evidence }))
    }

    fn share_word(&self, one: &Step, next: &Step, meant: &Side) -> bool {
        let follows = one.i + one.difference.lengths().0 == next.i;
        let span = |at: usize| meant.text.grams.get(at).map(|gram| gram.span);
        let is_inside = |(before, after): (Span, Span)| {
            meant.text.words_at(before.start).any(|word| word.end >= after.end)
        };
        follows && meant.is_han(one.j) && span(one.j).zip(span(next.j)).is_some_and(is_inside)
    }

    /// The cheapest alignment, by a beam search over the grams of the query.
    fn align(&self, meant: &Side) -> Option<Vec<Step>> {
        let (grams, held) = (self.typed.text.grams, self.ways.held_by(&meant.text, false));
        let covers =
            |outer: Span, inner: Span| outer.start <= inner.start && inner.end <= outer.end;
        let mut beams = vec![Vec::new(); grams.len() + 2];
        beams[0].push(Alignment::default());
        for (i, gram) in grams.iter().enumerate() {
            let mut beam = std::mem::take(&mut beams[i]);
            beam.sort_by_key(|it: &Alignment| (it.next, it.cost));
            beam.dedup_by_key(|it| it.next);
            beam.sort_by_key(|it| it.cost);
            let Some(best) = beam.first().cloned() else { continue };
            let word = self.words.iter().find(|word| covers(**word, gram.span));
            let jump = JUMP[usize::from(word.is_some_and(|word| word.start < gram.span.start))];
            // A stop word need not be there, and another word may be there in another spelling.
            if word.is_none() || held.iter().any(|it| covers(it.typed, gram.span)) {
                let cost = best.cost + if word.is_some() { JUMP[1] } else { JUMP[0] };
                beams[i + 1].push(Alignment { cost, next: None, ..best.clone() });
            }
            let going_on = beam.iter().take(BEAM).filter_map(|it| Some((it, it.next?, 0)));
            let starting = (0..meant.sounds.len()).map(|j| (&best, j, jump));
            for (alignment, j, jump) in going_on.chain(starting) {
                self.for_each_move(meant, i, j, jump > 0, |differences| {
                    if word.is_none()
                        && matches!(differences[0], Difference::Wrong | Difference::Extra)
                    {
                        return;
                    }
                    let (mut longer, mut i, mut j) = (alignment.clone(), i, j);
                    for (at, &difference) in differences.iter().enumerate() {
                        let starts_piece = jump > 0 && at == 0;
                        longer.steps.push(Step { difference, i, j, starts_piece });
                        longer.cost += difference.cost();
                        (i, j) = (i + difference.lengths().0, j + difference.lengths().1);
                    }
                    let slips = longer.steps.iter().filter(|it| it.difference != Difference::None);
                    let blind = slips.clone().filter(|it| it.difference.is_blind()).count();
                    if slips.count() <= MAX_SLIPS
                        && blind <= MAX_BLIND
                        && beams[i].len() < BEAM * BEAM
                    {
                        beams[i].push(Alignment {
                            cost: longer.cost + jump,
                            next: Some(j),
                            ..longer
                        });
                    }
                });
            }
        }
        beams.swap_remove(grams.len()).into_iter().min_by_key(|it| it.cost).map(|it| it.steps)
    }

    /// Visits the differences with which a piece may start or go on at these grams.
    #[inline]
    fn for_each_move(
        &self,
        meant: &Side,
        i: usize,
        j: usize,
        is_start: bool,
        mut visit: impl FnMut(&[Difference]),
    ) {
        use Difference::{Extra, Missing, Swapped, Wrong};
        let likeness = |i, j| self.likeness(meant, i, j);
        if !is_start && meant.is_parted(j) && !self.typed.is_parted(i) {
            return;
        }
        if let Some(difference) = likeness(i, j) {
            visit(&[difference]);
        }
        for slip in [Swapped, Wrong, Missing, Extra] {
            let (typed, own) = slip.lengths();
            let are_han = (i..i + typed).all(|at| self.typed.is_han(at))
                && (j..j + own).all(|at| meant.is_han(at));
            // 三 for 四 is another question rather than a slip.
            let are_numerals = (i..i + typed).all(|at| self.typed.is_numeral(at))
                && (j..j + own).all(|at| meant.is_numeral(at));
            if !are_han || are_numerals {
                continue;
            }
            let is_same = |i, j| likeness(i, j) == Some(Difference::None);
            match slip {
                Swapped if is_same(i, j + 1) && is_same(i + 1, j) => visit(&[slip]),
                Wrong if !is_start => visit(&[slip]),
                // Only the characters on both sides show that one is missing or extra.
                Wrong | Missing | Extra if slip == Wrong || !is_start => {
                    let after = likeness(i + typed, j + own).filter(|_| !meant.is_parted(j + own));
                    after.into_iter().for_each(|after| visit(&[slip, after]));
                }
                _ => {}
            }
        }
    }

    #[inline]
    fn likeness(&self, meant: &Side, i: usize, j: usize) -> Option<Difference> {
        let (ours, theirs) = (*self.typed.sounds.get(i)?, *meant.sounds.get(j)?);
        let (typed, own) = (self.typed.text.form(i), meant.text.form(j));
        if typed.text == own.text {
            return Some(Difference::None);
        }
        if [typed.gram.kind, own.gram.kind] == [GramKind::Letters; 2] {
            let word = Some(to_string(typed.text)).filter(|word| self.unknown.contains(word))?;
            return latin::distance(&word, &to_string(own.text)).map(Difference::Letters);
        }
        let is_similar = ours.iter().any(|a| theirs.iter().any(|b| a.loose() == b.loose()));
        if !is_similar || self.typed.is_numeral(i) && meant.is_numeral(j) {
            return None;
        }
        let right = theirs.iter().next()?;
        let is_same = ours.iter().any(|sound| sound.letters() == right.letters());
        Some(if is_same { Difference::SameSound } else { Difference::SimilarSound })
    }

    /// A misspelt word falls apart into lone characters, but 蓝色 for 红色 is another word.
    fn is_near_lone(&self, i: usize) -> bool {
        (i.saturating_sub(1)..=i + 1).any(|at| self.typed.is_han(at) && self.usage_of(at).0 == 1)
    }

    fn usage_of(&self, i: usize) -> (usize, f32) {
        self.usage[self.typed.text.grams[i].span.start as usize]
    }

    fn evidence(&self, steps: &[Step], meant: &Side) -> Vec<(&'static str, f32)> {
        let name = |step: &Step| match step.difference {
            Difference::None | Difference::Letters(_) => None,
            Difference::SameSound => Some("same sound"),
            Difference::SimilarSound => Some("similar sound"),
            Difference::Swapped => Some("swapped"),
            Difference::Wrong => Some("wrong"),
            Difference::Missing => Some("missing"),
            Difference::Extra => Some("extra"),
        };
        let agreeing = |steps: &[Step]| {
            let same = steps.iter().filter(|step| step.difference == Difference::None);
            same.map(|step| self.usage_of(step.i).1).sum::<f32>().min(ENOUGH)
        };
        let pieces = Vec::from_iter(steps.chunk_by(|_, next| !next.starts_piece));
        let changed = pieces.iter().filter(|piece| piece.iter().any(|step| name(step).is_some()));
        let Some(beside) = changed.clone().map(|piece| agreeing(piece)).reduce(f32::min) else {
            return Vec::new();
        };
        let (mut saving, mut cut_words) = (0.0, 0.0);
        for piece in changed {
            let (first, last) = (piece[0], piece[piece.len() - 1]);
            let (i, j) = last.difference.lengths();
            let (typed, own) = (
                self.typed.text.span_of(first.i..last.i + i),
                meant.text.span_of(first.j..last.j + j),
            );
            let chars = self.typed.text.filtered.text();
            let (before, after) = (&chars[..typed.start as usize], &chars[typed.end as usize..]);
            let text = [before, &meant.text.filtered.text()[own.range()], after].concat();
            saving += cost(&self.usage) - cost(&usage(&text));
            cut_words += meant.text.is_aligned(own).map(|it| f32::from(!it)).iter().sum::<f32>();
        }
        let (first, last) = (steps[0], steps[steps.len() - 1]);
        let (i, j) = last.difference.lengths();
        let is_all = pieces.len() == 1 && first.i == 0 && last.i + i == self.typed.sounds.len();
        let is_title = is_all && meant.is_parted(first.j) && meant.is_parted(last.j + j);
        let mut evidence = Vec::from_iter(steps.iter().filter_map(name).map(|name| (name, 1.0)));
        let slips = || steps.iter().filter(|step| name(step).is_some());
        let is_blind = slips().any(|step| step.difference.is_blind());
        let is_real = slips().all(|step| !self.is_near_lone(step.i));
        evidence.extend([
            ("in real words", is_real.into()),
            ("blind, in real words", (is_blind && is_real).into()),
            ("blind, in all of a title", (is_blind && is_title).into()),
            ("length of a title", f32::from(is_title) * (steps.len() as f32).ln()),
            ("any change", 1.0),
            ("cost saved", saving.clamp(-ENOUGH, ENOUGH)),
            ("cost of what agrees beside it", beside),
            ("cost of all that agrees", agreeing(steps)),
            ("words cut through", cut_words),
            ("in one piece", is_all.into()),
            ("all of a title", is_title.into()),
        ]);
        evidence
    }
}

/// For each character: the length of its word in general use, and its share of that word's cost,
/// which is the negative logarithm of the frequency.
fn usage(text: &[u32]) -> Vec<(usize, f32)> {
    let words = Readings::bundled().words(text).into_iter();
    let shares = words
        .flat_map(|(span, cost)| span.range().map(move |_| (span.len(), cost / span.len() as f32)));
    shares.collect()
}

fn cost(usage: &[(usize, f32)]) -> f32 {
    usage.iter().map(|(_, share)| share).sum()
}
