//! Finds where a text holds a query, by the terms that an index of that text would have.

use foldhash::HashMap;

use super::phrases::{Phrase, Phrases};
use super::query::{Part, Term, Way};
use super::sounds::{self, Sounds};
use super::terms::{Analyzed, Workspace, push_term};
use crate::analysis::Analyzer;
use crate::{Result, Span};

/// Clauses, each as the numbers of its terms.
type Clauses = Vec<Vec<usize>>;

/// The clauses and the quoted phrases of one query, ready to be looked for in its hits.
pub struct Matcher {
    analyzer: Analyzer,
    quoted: Phrases,
    ways: Vec<Clauses>,
    /// Every term, at its number.
    terms: Vec<(Part, String)>,
    words: HashMap<String, usize>,
    sounds: HashMap<String, usize>,
    /// The terms that are units or phrases of them, and their numbers.
    units: (Phrases, Vec<usize>),
    has_pinyin: bool,
}

impl Matcher {
    /// Only a field that `has_pinyin` is matched by its sounds.
    pub fn new<'a>(
        analyzer: &Analyzer,
        ways: impl IntoIterator<Item = &'a Way>,
        quoted: &[Phrase],
        has_pinyin: bool,
    ) -> Self {
        let (mut terms, mut numbers) = (Vec::new(), HashMap::default());
        let mut number = |term: &'a Term| {
            *numbers.entry((term.part, &term.text)).or_insert_with(|| {
                terms.push((term.part, term.text.to_string()));
                terms.len() - 1
            })
        };
        let mut clauses = |way: &'a Way| -> Clauses {
            way.clauses.iter().map(|clause| clause.iter().map(&mut number).collect()).collect()
        };
        let mut ways: Vec<_> = ways.into_iter().map(&mut clauses).collect();
        ways.sort_unstable();
        ways.dedup();

        let of_part = |wanted| {
            let own = (0..).zip(&terms).filter(move |(_, (part, _))| *part == wanted);
            own.map(|(number, (_, text))| (text.clone(), number))
        };
        let phrase = |prefix| {
            move |(text, number): (String, usize)| {
                let parts = vec![text.split(' ').map(String::from).collect()];
                (Phrase { parts, prefix, ..Phrase::default() }, number)
            }
        };
        let units = of_part(Part::Units).map(phrase(false));
        let (phrases, numbers): (Vec<_>, _) =
            units.chain(of_part(Part::Prefix).map(phrase(true))).unzip();
        Self {
            analyzer: analyzer.clone(),
            quoted: Phrases::new(quoted),
            words: of_part(Part::Words).collect(),
            sounds: of_part(Part::Sounds).collect(),
            units: (Phrases::new(&phrases), numbers),
            has_pinyin: has_pinyin && terms.iter().any(|(part, _)| part.is_pinyin()),
            ways,
            terms,
        }
    }

    /// The spans of `text` that match, sorted, with those that overlap or touch merged.
    pub fn spans(&self, text: &[u32], workspace: &mut Workspace) -> Result<Vec<Span>> {
        self.analyzer.check(text)?;
        self.analyzer.filter_chars(text, &mut workspace.filtered);
        // For each offset, the end of the longest match from it: memory does not grow with those.
        let mut ends = vec![0; workspace.filtered.text().len()];
        let mut mark = |span: Span| {
            let end = &mut ends[span.start as usize];
            *end = span.end.max(*end);
        };
        self.quoted.for_each_match(&workspace.filtered, |_, span| mark(span));
        if !self.ways.is_empty() {
            let places = self.places(&workspace.analyze_filtered(&self.analyzer));
            self.ways.iter().for_each(|way| self.mark_way(way, &places, &mut mark));
        }
        let mut spans: Vec<Span> = Vec::new();
        for (start, end) in (0..).zip(ends).filter(|&(_, end)| end > 0) {
            let span = workspace.filtered.original(Span { start, end });
            match spans.last_mut() {
                Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
                _ => spans.extend(Some(span).filter(|span| !span.is_empty())),
            }
        }
        Ok(spans)
    }

    /// The terms that the text has, each with where it has them.
    pub(super) fn places_by_term(&self, text: &Analyzed) -> HashMap<(Part, &str), Vec<Span>> {
        let terms = self.terms.iter().map(|(part, term)| (*part, term.as_str()));
        terms.zip(self.places(text)).filter(|(_, places)| !places.is_empty()).collect()
    }

    /// For each term, where the text has it.
    fn places(&self, text: &Analyzed) -> Vec<Vec<Span>> {
        let mut places = vec![Vec::new(); self.terms.len()];
        let (phrases, numbers) = &self.units;
        phrases.for_each_match(text.filtered, |at, span| places[numbers[at]].push(span));
        let mut written = String::new();
        text.for_each_term(|span, term| {
            written.clear();
            push_term(term, &mut written);
            self.words.get(&written).inspect(|&&number| places[number].push(span));
        });
        if self.has_pinyin {
            let sounds = Sounds::of_grams(text);
            sounds::for_each_term(text, &sounds, |span, term| {
                self.sounds.get(term).inspect(|&&number| places[number].push(span));
            });
            for ((part, phrase), places) in self.terms.iter().zip(&mut places) {
                if *part == Part::Initials {
                    sounds::find_initials(text, &sounds, phrase, places);
                }
            }
        }
        places
    }

    /// Marks a way if the text meets all its clauses: where they stand together, if they do.
    fn mark_way(&self, way: &Clauses, places: &[Vec<Span>], mut mark: impl FnMut(Span)) {
        if way.iter().any(|clause| clause.iter().all(|&term| places[term].is_empty())) {
            return;
        }
        let mut found = Vec::new();
        for (number, clause) in way.iter().enumerate() {
            found.extend(self.narrowest(clause, places).into_iter().map(|span| (span, number)));
        }
        found.sort_by_key(|(span, _)| span.start);
        let mut reach = 0;
        let groups = found.chunk_by(|(one, _), (next, _)| {
            reach = one.end.max(reach);
            next.start <= reach
        });
        let mut last_group = vec![None; way.len()];
        let mut is_whole = |(at, group): &(usize, &[(Span, usize)])| {
            let new = group.iter().filter(|it| last_group[it.1].replace(*at) != Some(*at));
            new.count() == way.len()
        };
        let whole: Vec<_> = groups.enumerate().filter(&mut is_whole).flat_map(|it| it.1).collect();
        match whole[..] {
            [] => found.iter().for_each(|&(span, _)| mark(span)),
            _ => whole.iter().for_each(|&&(span, _)| mark(span)),
        }
    }

    /// The places of a clause, without a bigram that only holds the clause's own gram. One
    /// character is marked only within those bigrams, if there are any.
    fn narrowest(&self, clause: &[usize], places: &[Vec<Span>]) -> Vec<Span> {
        let own = &places[clause[0]];
        let (mut within, mut others) = (Vec::new(), Vec::new());
        for &span in clause[1..].iter().flat_map(|&term| &places[term]) {
            let later = &own[own.partition_point(|own| own.start < span.start)..];
            let count = later.iter().take_while(|own| own.end <= span.end).count();
            within.extend(&later[..count]);
            others.extend((count == 0).then_some(span));
        }
        let is_character = self.terms[clause[0]].1.chars().count() == 1;
        others.extend(if is_character && !within.is_empty() { &within } else { own });
        others
    }
}
