//! The terms whose BM25 scores add up to the score of a hit, and their weights.
//!
//! They never decide what matches.

use foldhash::HashMap;

use super::clauses::{joined_terms, own, quantity_terms};
use super::words::QueryWord;
use super::{Frequencies, Part, Term};
use crate::Span;
use crate::analysis::{Analyzer, Filtered, SynonymMatch, UnitKind};
use crate::search::accidents;
use crate::search::grams::GramKind;
use crate::search::spellings::Spelling;
use crate::search::terms::{Analyzed, Workspace};

// Weights beside 1 for a unit.
/// That of a word, and of each of its bigrams besides.
const TERM: f32 = 0.8;
/// That of another spelling, or of a bigram with a stop word in it.
const MINOR: f32 = 0.6;
/// That of the `b+` of B+树, which alone tells it from B树.
const SIGN: f32 = 2.0;
/// The most that a synonym scores, as a share of what the typed word would.
const SYNONYM: f32 = 0.4;
/// The synonyms of later words match, but do not score.
const MAX_SYNONYMS: usize = 50;

pub(super) struct Scores<'a> {
    terms: Vec<(Term, f32)>,
    frequencies: Option<Frequencies<'a>>,
    documents: u64,
}

impl<'a> Scores<'a> {
    pub fn new(frequencies: Option<Frequencies<'a>>) -> Self {
        Self { terms: Vec::new(), frequencies, documents: 1 }
    }

    pub fn add(&mut self, term: Term, weight: f32) {
        self.terms.push((term, weight));
    }

    /// The terms of the text as typed, and of its canonical spellings.
    pub fn add_written(&mut self, text: &Analyzed, words: &[QueryWord], spellings: &[Spelling]) {
        let mut is_in_word = vec![false; text.grams.len()];
        words.iter().for_each(|word| is_in_word[word.grams.clone()].fill(true));
        text.for_each_gram_term(0..text.grams.len(), |span, term| {
            let grams = text.grams_in(span);
            let weight = match text.grams[grams.end - 1].kind {
                GramKind::Sign => SIGN,
                _ if is_in_word[grams].contains(&false) => MINOR,
                _ => TERM,
            };
            let is_word = text.words_at(span.start).any(|word| word == span);
            let bigram = Term::new(Part::Words, term, span);
            if !is_word && accidents::is_known(text.analyzer, term) {
                self.terms.extend(bigram.as_accident().map(|accident| (accident, weight)));
            }
            self.add(bigram, weight);
        });
        text.for_each_word(|span, term| self.add(Term::new(Part::Words, term, span), TERM));
        // A word of two characters that is canonical already has its terms among those.
        for spelling in spellings
            .iter()
            .filter(|it| it.text.len() > 2 || it.text[..] != text.joined(it.grams.clone())[..])
        {
            spelling.for_each_term(text, |span, term| {
                self.add(Term::new(Part::Words, term, span), MINOR)
            });
        }
        quantity_terms(text).into_iter().for_each(|term| self.add(term, TERM));
        joined_terms(text).into_iter().for_each(|term| self.add(term, MINOR));
        let (chars, units) = (text.filtered.text(), text.filtered.units());
        let units = words.iter().flat_map(|word| &units[text.filtered.units_in(word.span)]);
        for unit in units.filter(|unit| unit.kind != UnitKind::Mark) {
            self.add(Term::new(Part::Units, &chars[unit.span.range()], unit.span), 1.0);
        }
    }

    /// A fixed weight would not keep a synonym below the typed word: BM25 favours the rarer.
    pub fn add_synonyms(&mut self, analyzer: &Analyzer, synonyms: &[SynonymMatch]) {
        let (mut workspace, mut groups) = (Workspace::default(), Vec::new());
        for found in synonyms.iter().take(MAX_SYNONYMS) {
            for other in &found.alternatives {
                workspace.filtered = Filtered::verbatim(other);
                let (other, mut terms) = (workspace.analyze_filtered(analyzer), Vec::new());
                other.for_each_term(|_, term| terms.push(Term::new(Part::Words, term, found.span)));
                // Its lone characters would lift documents that hold neither word.
                let is_one = other.grams.len() == 1;
                terms.extend(is_one.then(|| own(other.form(0)).remove(0)));
                let is_inside =
                    |span: Span| found.span.start <= span.start && span.end <= found.span.end;
                let is_new = |term: &Term| self.terms.iter().all(|it| it.0.key() != term.key());
                let is_own = |term: &Term| terms.iter().all(|other| other.key() != term.key());
                let typed = self.terms.iter().filter(|it| is_inside(it.0.span) && is_own(&it.0));
                let typed = Vec::from_iter(typed.cloned());
                groups.push((typed, Vec::from_iter(terms.into_iter().filter(is_new))));
            }
        }
        let asked =
            groups.iter().flat_map(|(typed, terms)| typed.iter().map(|it| &it.0).chain(terms));
        let mut idfs = self.idfs(&Vec::from_iter(asked.cloned())).into_iter();
        let rarest = self.idf(1);
        let mut next = || idfs.next().flatten().unwrap_or(rarest);
        for (typed, terms) in groups {
            let worth: f32 = typed.iter().map(|(_, weight)| weight * next()).sum();
            let weight = SYNONYM * worth / terms.iter().map(|_| next()).sum::<f32>();
            terms.into_iter().for_each(|term| self.add(term, weight.min(1.0)));
        }
    }

    /// Each completion scores as the commonest does, or the most obscure would come first.
    pub fn add_completions(&mut self, unit: &Term, completions: &[String]) {
        let terms = completions.iter().map(|text| Term { text: text.into(), ..unit.clone() });
        let terms = Vec::from_iter(terms);
        let idfs = self.idfs(&terms);
        let least = idfs.iter().flatten().copied().fold(f32::MAX, f32::min);
        for (term, idf) in terms.into_iter().zip(idfs).filter(|(term, _)| term != unit) {
            self.add(term, idf.map_or(1.0, |idf| least / idf));
        }
    }

    /// The inverse document frequency of each term that the index has.
    pub fn idfs(&mut self, terms: &[Term]) -> Vec<Option<f32>> {
        let Some(frequencies) = self.frequencies.as_mut().filter(|_| !terms.is_empty()) else {
            return vec![None; terms.len()];
        };
        let counts;
        (self.documents, counts) = frequencies(terms);
        counts.into_iter().map(|count| (count > 0).then(|| self.idf(count))).collect()
    }

    /// That of a term in so many documents.
    pub fn idf(&self, count: u64) -> f32 {
        ((self.documents.max(count) as f64 + 1.0) / (count as f64 + 0.5)).ln() as f32
    }

    /// Each term once, with the sum of its weights.
    pub fn finish(self) -> Vec<(Term, f32)> {
        let (mut places, mut distinct) = (HashMap::default(), Vec::<(Term, f32)>::new());
        for (term, weight) in self.terms.iter().filter(|(_, weight)| *weight > 0.0) {
            let place = *places.entry(term.key()).or_insert_with(|| {
                distinct.push((term.clone(), 0.0));
                distinct.len() - 1
            });
            distinct[place].1 += weight;
        }
        distinct
    }
}
