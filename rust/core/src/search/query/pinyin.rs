//! The ways in which a document may hold a query by its sound, and how those rank.
//!
//! A syllable is held together with either neighbour, as a character of a guessed word is, so
//! `hongselianyiqun` finds 红色雪纺连衣裙.

use std::ops::Range;

use compact_str::{CompactString, format_compact};
use smallvec::smallvec;

use super::clauses::own;
use super::scores::Scores;
use super::words::{Kind, QueryWord};
use super::{Clause, Clauses, Part, Role, Term, Way};
use crate::pinyin::{self, Edge, SYLLABLES, Typed, loose};
use crate::search::grams::{Gap, GramKind};
use crate::search::sounds::{Sounds, initials_phrase};
use crate::search::terms::Analyzed;
use crate::text::{Span, to_string};

/// Later syllables of a query are not looked up by sound.
const MAX_STEPS: usize = 100;
/// The most letters in all of one run's readings that have initials or a Latin word.
const MAX_PARSED_LETTERS: usize = 100;
/// So many syllables, and twice as many as stray letters, are pinyin with a slip in it.
const SURELY_PINYIN: usize = 4;

// Weights beside 1 for a syllable or a pair of them.
const UNLIKELY: f32 = 0.5;
const HOMOPHONE: f32 = 0.2;
const LATIN_WORD: f32 = 2.0;
/// The most that letters score as pinyin, as a share of what they score where they are a word.
const BELOW_TYPED: f32 = 0.25;

type Weighted = Vec<(Term, f32)>;

/// A Han character, or some letters that spell one syllable.
struct Step {
    gram: usize,
    span: Span,
    /// What it may be, the likeliest first, each with a weight.
    syllables: Vec<(&'static str, f32)>,
    is_best: bool,
}

/// A run of letters.
struct Letters {
    gram: usize,
    /// Its readings that have initials or a Latin word.
    parses: Vec<Vec<Edge>>,
    /// Why its steps hold all of it, if they do.
    role: Option<Role>,
    /// How rare it is as it was typed, if the index has it so.
    idf: Option<f32>,
}

pub(super) struct Spoken<'a> {
    text: &'a Analyzed<'a>,
    is_open: bool,
    steps: Vec<Step>,
    /// Each two steps in a row, with the terms of that pair.
    links: Vec<([usize; 2], Weighted)>,
    letters: Vec<Letters>,
}

impl<'a> Spoken<'a> {
    /// With `completions`, the last gram is unfinished, and the index has these units for it.
    pub fn new(text: &'a Analyzed, completions: Option<&[String]>, scores: &mut Scores) -> Self {
        let (steps, links, letters) = Default::default();
        let mut spoken = Self { text, is_open: completions.is_some(), steps, links, letters };
        let known = known_words(text, completions.unwrap_or_default(), scores);
        for (gram, sounds) in Sounds::of_grams(text).into_iter().enumerate() {
            let weights = std::iter::once(1.0).chain(std::iter::repeat(UNLIKELY));
            let syllables = Vec::from_iter(sounds.iter().map(|it| it.letters()).zip(weights));
            match text.grams[gram] {
                _ if spoken.steps.len() >= MAX_STEPS => break,
                it if it.kind == GramKind::Letters => spoken.read_letters(gram, &known),
                _ if syllables.is_empty() => {}
                it => spoken.steps.push(Step { gram, span: it.span, syllables, is_best: true }),
            }
        }
        spoken.link();
        // Any large index has a `li` and a `wang` somewhere, but seldom the two together.
        for at in 0..spoken.letters.len() {
            let gram = spoken.letters[at].gram;
            let mut pairs = spoken.spaced_neighbours(gram).peekable();
            if pairs.peek().is_some() {
                let spans = pairs.map(|other| text.span_of(gram.min(other)..gram.max(other) + 1));
                let idf = spans.filter_map(|span| idf_at(&known, span)).next();
                spoken.letters[at].idf = idf;
            }
        }
        spoken
    }

    /// The ways of a word. A quantity has no sound-alikes, or 三天 would find 十三天.
    pub fn ways(&self, word: &QueryWord) -> Vec<Way> {
        let (grams, mut ways) = (word.grams.clone(), Vec::new());
        for letters in self.letters.iter().filter(|it| grams.contains(&it.gram)) {
            let in_full = letters.role.zip(self.covers(letters.gram, &grams));
            let mixed = letters.parses.iter().filter_map(|parse| self.parsed(letters.gram, parse));
            for (role, clauses) in in_full.into_iter().chain(mixed) {
                let others = grams.clone().filter(|&gram| gram != letters.gram);
                let others = others.flat_map(|gram| self.either_way(gram, &grams));
                ways.push(Way::new(role, clauses.into_iter().chain(others).collect()));
            }
            let enough = self.enough_alone(letters);
            if !enough.is_empty() {
                ways.push(Way { is_partial: true, ..Way::new(Role::Pinyin, smallvec![enough]) });
            }
        }
        if word.kind != Kind::Quantity && word.is_han(self.text) {
            let covers: Option<Vec<_>> = grams.clone().map(|at| self.covers(at, &grams)).collect();
            ways.extend(
                covers.map(|covers| Way::new(Role::Loose, covers.into_iter().flatten().collect())),
            );
        }
        ways
    }

    pub fn add_scores(&self, scores: &mut Scores) {
        let mut owned = vec![Vec::new(); self.letters.len()];
        for (steps, terms) in &self.links {
            let grams = steps.map(|step| self.steps[step].gram);
            let owners = (0..).zip(&self.letters).filter(|(_, it)| grams.contains(&it.gram));
            match owners.min_by_key(|(_, letters)| letters.idf.is_some()) {
                Some((owner, _)) => owned[owner as usize].extend_from_slice(terms),
                None => terms.iter().for_each(|it| scores.add(it.0.clone(), it.1 * HOMOPHONE)),
            }
        }
        for (letters, mut terms) in self.letters.iter().zip(owned) {
            for step in self.steps.iter().filter(|step| step.gram == letters.gram) {
                terms.extend(step.syllables.iter().map(|it| (sound(it.0.into(), step.span), it.1)));
            }
            let parsed = letters.parses.iter().filter_map(|parse| self.parsed(letters.gram, parse));
            for term in parsed.flat_map(|(_, clauses)| clauses).flatten() {
                let is_needed = term.part == Part::Units && letters.role != Some(Role::Pinyin);
                for text in term.text.split(' ').map(CompactString::from) {
                    let term = Term { text, ..term.clone() };
                    if terms.iter().all(|it| it.0.key() != term.key()) {
                        terms.push((term, if is_needed { LATIN_WORD } else { UNLIKELY }));
                    }
                }
            }
            // BM25 would favour a rare 嫦娥 over a common `change`, whatever a fixed weight was.
            let most = terms.iter().map(|it| it.1).sum::<f32>() * scores.idf(1);
            let scale = letters.idf.map_or(1.0, |idf| (BELOW_TYPED * idf / most).min(1.0));
            terms.into_iter().for_each(|(term, weight)| scores.add(term, weight * scale));
        }
    }

    fn read_letters(&mut self, gram: usize, known: &[(Span, f32)]) {
        let (span, letters) = (self.text.grams[gram].span, self.text.form(gram).text);
        let is_open = self.is_open && gram + 1 == self.text.grams.len();
        let is_word = |part: Span| idf_at(known, part.shifted(span.start)).is_some();
        let mut parses = pinyin::mixed_parses(letters, is_open, is_word);
        parses.truncate((MAX_PARSED_LETTERS / letters.len()).max(1));
        let (idf, mut edges) = (idf_at(known, span), pinyin::lattice(letters, is_open));
        let strays = edges.iter().filter(|edge| edge.typed == Typed::Stray).count();
        let syllables = edges.iter().filter(|edge| edge.is_best).count() - strays;
        let has_no_initial = |parse: &&Vec<Edge>| parse.iter().all(|it| it.typed != Typed::Initial);
        let mut role = None;
        match parses.iter().rfind(has_no_initial) {
            _ if strays == 0 => role = Some(Role::Pinyin),
            _ if idf.is_some() => edges.clear(),
            Some(with_word) => edges.clone_from(with_word),
            None if syllables >= SURELY_PINYIN.max(2 * strays) => role = Some(Role::Loose),
            None => edges.clear(),
        }
        for edge in edges {
            let syllables = self.syllables(gram, edge);
            let (span, is_best) = (edge.span.shifted(span.start), edge.is_best);
            self.steps.extend((!syllables.is_empty()).then_some(Step {
                gram,
                span,
                syllables,
                is_best,
            }));
        }
        self.letters.push(Letters { gram, parses, role, idf });
    }

    /// What an edge may be. The last may go on if the text is open, and u may stand for ü.
    fn syllables(&self, gram: usize, edge: Edge) -> Vec<(&'static str, f32)> {
        let (letters, weight) =
            (self.text.form(gram).text, if edge.is_best { 1.0 } else { UNLIKELY });
        let (whole, typed) = match edge.typed {
            Typed::Syllable(whole) | Typed::Confused(whole) => {
                (Some(whole), &letters[edge.span.range()])
            }
            Typed::Unfinished => (None, &letters[edge.span.range()]),
            _ => return Vec::new(),
        };
        let typed = to_string(typed);
        let is_open = self.is_open
            && gram + 1 == self.text.grams.len()
            && edge.span.end as usize == letters.len();
        let may_be = |other: &&str| {
            Some(*other) != whole
                && (is_open && other.starts_with(&typed)
                    || other.split_once('v') == typed.split_once('u') && other.contains('v'))
        };
        let others = SYLLABLES.iter().copied().filter(may_be).map(|it| (it, weight * UNLIKELY));
        whole.map(|whole| (whole, weight)).into_iter().chain(others).collect()
    }

    /// Pinyin runs on across a space, an apostrophe or a hyphen.
    fn link(&mut self) {
        for (b, second) in self.steps.iter().enumerate() {
            for (a, first) in self.steps[..b].iter().enumerate() {
                let grams = [first.gram, second.gram].map(|gram| self.text.grams[gram]);
                let are_han = grams.iter().all(|gram| gram.kind == GramKind::Han);
                let are_neighbours = first.gram + 1 == second.gram
                    && (first.span.end, second.span.start)
                        == (grams[0].span.end, grams[1].span.start)
                    && match grams[1].gap {
                        Gap::Blank | Gap::Joiner => !are_han,
                        _ => grams[1].is_joined,
                    };
                if are_neighbours || first.span.end == second.span.start {
                    // Whoever types letters after a character may have had any reading in mind.
                    let count = if are_han { 1 } else { usize::MAX };
                    let [left, right] =
                        [first, second].map(|it| &it.syllables[..it.syllables.len().min(count)]);
                    self.links.push((
                        [a, b],
                        pairs(left, right, Span { end: second.span.end, ..first.span }),
                    ));
                }
            }
        }
    }

    /// For each syllable of a gram, the terms that hold it. `None` if some syllable has none.
    fn covers(&self, gram: usize, word: &Range<usize>) -> Option<Clauses> {
        let stays_inside = self.is_han(gram) && word.len() > 1;
        let cover = |step: &Step| {
            let mut clause = Clause::new();
            if word.len() == 1 && self.stands_alone(gram) {
                clause.extend(step.syllables.iter().map(|it| sound(it.0.into(), step.span)));
            }
            for (steps, terms) in &self.links {
                let steps = steps.map(|step| &self.steps[step]);
                let overlaps =
                    |it: &&Step| it.span.start < step.span.end && step.span.start < it.span.end;
                if steps.iter().any(overlaps)
                    && (!stays_inside || steps.iter().all(|it| word.contains(&it.gram)))
                {
                    clause.extend(terms.iter().map(|it| it.0.clone()));
                }
            }
            Some(clause).filter(|clause| !clause.is_empty())
        };
        let mut clauses: Clauses = self.best_steps(gram).map(cover).collect::<Option<_>>()?;
        clauses.dedup();
        Some(clauses).filter(|clauses| !clauses.is_empty())
    }

    /// Another gram of a word, as it is written or in full pinyin.
    fn either_way(&self, gram: usize, word: &Range<usize>) -> Clauses {
        let is_pinyin =
            self.letters.iter().any(|it| it.gram == gram && it.role == Some(Role::Pinyin));
        let covers =
            self.covers(gram, word).filter(|_| is_pinyin).unwrap_or(smallvec![Clause::new()]);
        covers
            .into_iter()
            .map(|cover| own(self.text.form(gram)).into_iter().chain(cover).collect())
            .collect()
    }

    /// The clauses of a reading with initials or a Latin word.
    fn parsed(&self, gram: usize, parse: &[Edge]) -> Option<(Role, Clauses)> {
        let (form, mut role, mut clauses) = (self.text.form(gram), Role::Pinyin, Clauses::new());
        let place = |first: Edge, last: Edge| {
            Span { end: last.span.end, ..first.span }.shifted(form.gram.span.start)
        };
        let syllables = Vec::from_iter(parse.iter().map(|&edge| self.syllables(gram, edge)));
        for (at, &edge) in parse.iter().enumerate() {
            let (typed, span) = (&form.text[edge.span.range()], place(edge, edge));
            if edge.typed == Typed::Latin {
                clauses.push(smallvec![
                    Term::new(Part::Units, typed, span),
                    Term::new(Part::Words, typed, span),
                ]);
                continue;
            }
            let joints = [at, at + 1].into_iter().filter(|&joint| 0 < joint && joint < parse.len());
            let pairs_with = |latin: bool| {
                Clause::from_iter(joints.clone().flat_map(|joint| {
                    let words =
                        [joint - 1, joint].map(|it| to_string(&form.text[parse[it].span.range()]));
                    let [left, right] = [0, 1].map(|side| match parse[joint - 1 + side].typed {
                        Typed::Latin if latin => vec![(words[side].as_str(), 1.0)],
                        _ => syllables[joint - 1 + side].clone(),
                    });
                    pairs(&left, &right, place(parse[joint - 1], parse[joint]))
                        .into_iter()
                        .map(|it| it.0)
                }))
            };
            let alone = Clause::from_iter(syllables[at].iter().map(|it| sound(it.0.into(), span)));
            let choices = [pairs_with(false), pairs_with(true), alone];
            clauses.extend(choices.into_iter().find(|clause| !clause.is_empty()));
        }
        for run in parse.split(|edge| edge.typed == Typed::Latin) {
            if run.iter().any(|edge| edge.typed == Typed::Initial) {
                let initials = run.iter().map(|edge| form.text[edge.span.start as usize] as u8);
                let text = initials_phrase(&Vec::from_iter(initials))?.into();
                let span = place(run[0], run[run.len() - 1]);
                clauses.push(smallvec![Term { part: Part::Initials, text, span }]);
                role = Role::Loose;
            }
        }
        clauses.dedup();
        Some((role, clauses))
    }

    /// Where any word will do: two syllables in a row, or the Latin word among them. Those of an
    /// English word would find much that is unrelated, and so would the xi'an in xianchengchi.
    fn enough_alone(&self, letters: &Letters) -> Clause {
        let mut clause = Clause::new();
        for (steps, terms) in self.links.iter().filter(|_| letters.idf.is_none()) {
            let span = Span { end: self.steps[steps[1]].span.end, ..self.steps[steps[0]].span };
            if steps.iter().any(|&step| self.steps[step].gram == letters.gram)
                && self.best_steps(letters.gram).all(|step| step.span != span)
            {
                clause.extend(terms.iter().map(|it| it.0.clone()));
            }
        }
        let is_latin = |edge: &&Edge| edge.typed == Typed::Latin && edge.span.len() > 1;
        let word =
            letters.parses.iter().filter(|parse| parse.iter().all(|it| it.typed != Typed::Initial));
        if let Some(edge) =
            word.flatten().rfind(is_latin).filter(|_| !clause.is_empty() && letters.role.is_none())
        {
            let form = self.text.form(letters.gram);
            clause.push(Term::new(
                Part::Units,
                &form.text[edge.span.range()],
                edge.span.shifted(form.gram.span.start),
            ));
        }
        clause
    }

    /// Whether some letters are a word of one syllable, rather than a part of longer pinyin.
    fn stands_alone(&self, gram: usize) -> bool {
        let is_attached = |other: usize| self.text.grams[gram.max(other)].gap != Gap::Blank;
        self.is_one_syllable(gram)
            && self.spaced_neighbours(gram).next().is_none()
            && !self.neighbours(gram).any(is_attached)
    }

    /// The grams beside one that make pinyin with it, if each is one syllable.
    fn spaced_neighbours(&self, gram: usize) -> impl Iterator<Item = usize> {
        self.neighbours(gram)
            .filter(move |&it| self.is_one_syllable(gram) && self.is_one_syllable(it))
    }

    fn neighbours(&self, gram: usize) -> impl Iterator<Item = usize> {
        let grams = self.links.iter().map(|(steps, _)| steps.map(|step| self.steps[step].gram));
        grams.filter(move |it| it.contains(&gram)).flatten().filter(move |&other| other != gram)
    }

    fn is_one_syllable(&self, gram: usize) -> bool {
        let mut steps = self.best_steps(gram);
        !self.is_han(gram) && steps.next().is_some_and(|it| it.span == self.text.grams[gram].span)
    }

    fn best_steps(&self, gram: usize) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(move |step| step.gram == gram && step.is_best)
    }

    fn is_han(&self, gram: usize) -> bool {
        self.text.grams[gram].kind == GramKind::Han
    }
}

/// The stretches of letters that the index has as they are typed, each with how rare it is.
fn known_words(text: &Analyzed, completions: &[String], scores: &mut Scores) -> Vec<(Span, f32)> {
    let mut terms = Vec::new();
    let grams = (0..text.grams.len()).filter(|&at| text.grams[at].kind == GramKind::Letters);
    for at in grams.take(MAX_STEPS) {
        let form = text.form(at);
        terms.extend(own(form));
        if text.is_joined(at) && text.grams[at - 1].kind == GramKind::Letters {
            terms.push(Term::new(
                Part::Words,
                &text.joined(at - 1..at + 1),
                text.span_of(at - 1..at + 1),
            ));
        }
        if at + 1 == text.grams.len() {
            let span = form.gram.span;
            terms.extend(completions.iter().map(|it| Term {
                part: Part::Units,
                text: it.into(),
                span,
            }));
        }
        for part in pinyin::latin_spans(form.text)
            .into_iter()
            .filter(|_| terms.len() < 4 * MAX_STEPS)
            .collect::<Vec<_>>()
        {
            terms.push(Term::new(
                Part::Units,
                &form.text[part.range()],
                part.shifted(form.gram.span.start),
            ));
        }
    }
    let idfs = scores.idfs(&terms);
    terms.iter().zip(idfs).filter_map(|(term, idf)| Some((term.span, idf?))).collect()
}

fn idf_at(known: &[(Span, f32)], span: Span) -> Option<f32> {
    known.iter().filter(|it| it.0 == span).map(|it| it.1).reduce(f32::min)
}

/// The terms by which an index knows two neighbours, each with its weight.
fn pairs(left: &[(&str, f32)], right: &[(&str, f32)], span: Span) -> Vec<(Term, f32)> {
    let mut terms: Vec<(Term, f32)> = Vec::new();
    for ((first, a), (second, b)) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
        let term = sound(format_compact!("{}'{}", loose(first), loose(second)), span);
        if terms.iter().all(|it| it.0 != term) {
            terms.push((term, a.min(*b)));
        }
    }
    terms
}

fn sound(text: CompactString, span: Span) -> Term {
    Term { part: Part::Sounds, text, span }
}
