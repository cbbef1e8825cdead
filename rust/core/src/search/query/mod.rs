//! What a query's text asks of a document, in terms that any engine can look up.
//!
//! A query has words. A document holds a word in one of several *ways*: as typed, in another
//! spelling, or by its pinyin. A way is a few *clauses*, which must all be met, and a clause is a
//! few terms, of which any one will do. The terms that rank the hits are a separate list.

mod clauses;
mod pinyin;
mod quoted;
mod scores;
mod words;

use compact_str::{CompactString, format_compact};
use foldhash::HashSet;
use smallvec::{SmallVec, smallvec};

pub use self::quoted::Quoted;
use self::scores::Scores;
use super::accidents;
use super::grams::GramKind;
use super::spellings::Spelling;
use super::terms::{Analyzed, Workspace, compact_term};
use crate::analysis::{Analyzer, SynonymMatch};
use crate::text::numerals::Numeral;
use crate::{Result, Span};

/// Where a term is looked up.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Part {
    /// Among [`Analyzed::for_each_term`].
    Words,
    /// A unit, or with spaces a phrase of them.
    Units,
    /// The same, but the last unit only has to start one of the document's.
    Prefix,
    /// A syllable, or a pair of them.
    Sounds,
    /// A pair of initials, or with spaces a phrase of them.
    Initials,
}

impl Part {
    /// Whether only a field with pinyin has it.
    pub fn is_pinyin(self) -> bool {
        matches!(self, Self::Sounds | Self::Initials)
    }
}

/// A term of an index, or a phrase of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// Where it is looked up.
    pub part: Part,
    /// What is looked up.
    pub text: CompactString,
    /// What it stands for, in the query's filtered text.
    pub span: Span,
}

impl Term {
    fn new(part: Part, text: &[u32], span: Span) -> Self {
        Self { part, text: compact_term(text), span }
    }

    /// The term that an index has where this one is an accident, if it can be one.
    fn as_accident(&self) -> Option<Self> {
        let codes = SmallVec::<[u32; 3]>::from_iter(self.text.chars().take(3).map(u32::from));
        let may_be = self.part == Part::Words && accidents::may_be(&codes);
        may_be.then(|| Self { text: format_compact!("{}{}", accidents::MARK, self.text), ..*self })
    }

    /// Whether it is several terms in a row.
    pub fn is_phrase(&self) -> bool {
        self.part != Part::Words && self.text.as_bytes().contains(&b' ')
    }

    pub(crate) fn key(&self) -> (Part, &str) {
        (self.part, &self.text)
    }
}

/// Terms of which a document must hold one.
pub type Clause = SmallVec<[Term; 2]>;
/// Clauses that a document must all meet. Most words have one way of one clause, kept in place.
pub type Clauses = SmallVec<[Clause; 1]>;
/// Ways of which a document needs one.
pub type Ways = SmallVec<[Way; 1]>;

/// Why a way counts.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Role {
    /// Any text that holds the word as it was typed meets it.
    Typed,
    /// Another spelling, a stem, or the start of a longer word.
    Spelling,
    /// One of the analyzer's synonyms.
    Synonym,
    /// Letters read as pinyin.
    Pinyin,
    /// Initials, characters that sound alike, or a word in pieces or without its stop word. It is a fallback,
    /// for when no document holds every word as it is written.
    Loose,
}

/// One way to hold a word.
#[derive(Clone, Debug, PartialEq)]
pub struct Way {
    /// Why it counts.
    pub role: Role,
    /// Whether it holds only a word inside the word, which is enough where any word will do.
    pub is_partial: bool,
    /// A document must meet them all. There is at least one.
    pub clauses: Clauses,
}

impl Way {
    fn new(role: Role, mut clauses: Clauses) -> Self {
        if role == Role::Pinyin || role == Role::Loose {
            clauses
                .dedup_by(|next, kept| next.iter().map(Term::key).eq(kept.iter().map(Term::key)));
        }
        Self { role, is_partial: false, clauses }
    }
}

/// A word of a query.
#[derive(Clone, Debug)]
pub struct Word {
    /// Where it is in the filtered text.
    pub span: Span,
    /// The first is [`Role::Typed`].
    pub ways: Ways,
}

/// Which ways count in a search.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    /// Whether any one word makes a hit.
    pub is_any: bool,
    /// Whether the search has fallen back on [`Role::Loose`].
    pub is_loose: bool,
}

/// What the index that is searched holds.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum Layout {
    /// [`IndexTerms`](super::IndexTerms).
    #[default]
    Terms,
    /// Units, and the words of an earlier release. A phrase stands beside each term.
    Earlier,
    /// Units alone, so that terms are replaced by phrases.
    Units,
}

/// Gives the number of documents in an index, and how many of them hold each of some terms.
pub type Frequencies<'a> = &'a mut dyn FnMut(&[Term]) -> (u64, Vec<u64>);

/// How to read a query.
#[derive(Default)]
pub struct Options<'a> {
    /// What the index holds.
    pub layout: Layout,
    /// Whether some field has pinyin.
    pub pinyin: bool,
    /// If the last unit may be unfinished: the commonest units of the index that start with it.
    pub completions: Option<&'a [String]>,
    /// Asked only for synonyms, pinyin and completions, so that they rank below what was typed.
    /// Whoever can count documents is also taken to fall back on [`Role::Loose`] where it is due.
    pub frequencies: Option<Frequencies<'a>>,
}

/// The clauses and the scoring terms of a text without operators.
#[derive(Clone, Debug)]
pub struct Query {
    /// Its words, in order. Stop words are left out, unless it has no others.
    pub words: Vec<Word>,
    /// The terms whose BM25 scores add up to a hit's, each with its weight.
    pub scores: Vec<(Term, f32)>,
    /// Its last unit, if it stops in letters or digits.
    pub last_unit: Option<String>,
}

impl Query {
    /// Analyzes `text`, unless it is past the analyzer's length limit. The workspace then holds
    /// the filtered text that spans refer to.
    pub fn new(
        analyzer: &Analyzer,
        text: &[u32],
        options: Options,
        workspace: &mut Workspace,
    ) -> Result<Self> {
        let synonyms = workspace.filter_and_find_synonyms(analyzer, text)?;
        let text = &workspace.analyze_filtered(analyzer);
        let last_unit = last_unit(text);
        let open = last_unit.as_ref().zip(options.completions);
        let spellings = Spelling::find_all(text, true);
        let mut cut = words::cut(text, &spellings, open.is_some());
        // Without an index to ask, a highlight must also mark what a fallback on the pieces found.
        let is_strict = options.frequencies.is_some() || options.layout == Layout::Units;
        let pieces = is_strict.then(|| words::rejoin(text, &mut cut));

        let planner = clauses::Planner::new(text, &spellings, &synonyms, options.layout);
        let mut words = planner.words(&cut, &pieces.unwrap_or_default(), open.is_some());
        let has_completions = text.grams.last().is_some_and(|gram| gram.kind.is_alphanumeric());
        let last = last_unit.as_ref().filter(|_| has_completions).map(|it| it.text.to_string());
        if options.layout == Layout::Units {
            return Ok(Self { words, scores: planner.neighbours(&cut), last_unit: last });
        }
        if options.layout == Layout::Terms {
            for clause in
                words.iter_mut().flat_map(|it| &mut it.ways).flat_map(|it| &mut it.clauses)
            {
                clause.extend(Clause::from_iter(clause.iter().filter_map(Term::as_accident)));
            }
        }
        let mut scores = Scores::new(options.frequencies);
        scores.add_written(text, &cut, &spellings);
        scores.add_synonyms(analyzer, &synonyms);
        if let Some((unit, completions)) = open {
            scores.add_completions(unit, completions);
        }
        if options.pinyin {
            let spoken = pinyin::Spoken::new(text, open.map(|open| open.1), &mut scores);
            for (word, typed) in words.iter_mut().zip(&cut) {
                word.ways.extend(spoken.ways(typed));
            }
            spoken.add_scores(&mut scores);
        }
        Ok(Self { words, scores: scores.finish(), last_unit: last })
    }

    /// The words alone, for an engine that ranks by itself, with the text and its synonyms.
    pub(crate) fn words<'a>(
        analyzer: &'a Analyzer,
        text: &[u32],
        workspace: &'a mut Workspace,
    ) -> Result<(Analyzed<'a>, Vec<SynonymMatch>, Vec<Word>)> {
        let synonyms = workspace.filter_and_find_synonyms(analyzer, text)?;
        let text = workspace.analyze_filtered(analyzer);
        let spellings = Spelling::find_all(&text, true);
        let planner = clauses::Planner::new(&text, &spellings, &synonyms, Layout::Terms);
        let words = planner.words(&words::cut(&text, &spellings, false), &[], false);
        Ok((text, synonyms, words))
    }

    /// Whether it has any way that is [`Role::Loose`].
    pub fn has_fallback(&self) -> bool {
        self.words.iter().flat_map(|word| &word.ways).any(|way| way.role == Role::Loose)
    }

    /// Every way that counts.
    pub fn ways(&self, scope: Scope) -> impl Iterator<Item = &Way> {
        self.words.iter().flat_map(|word| &word.ways).filter(move |way| scope.admits(way))
    }

    /// For each distinct word, the clauses of each way that counts. Where any word will do, they
    /// are all given as one word.
    pub fn required(&self, scope: Scope) -> Vec<Vec<Clauses>> {
        match scope.is_any {
            true => vec![either(self.ways(scope))],
            false => self.each_word(|way| scope.admits(way)),
        }
    }

    /// The same for a document that holds every word as it is written, and so needs no fallback.
    pub fn written(&self) -> Vec<Vec<Clauses>> {
        self.each_word(|way| !way.is_partial && !matches!(way.role, Role::Pinyin | Role::Loose))
    }

    fn each_word(&self, counts: impl Fn(&&Way) -> bool) -> Vec<Vec<Clauses>> {
        let mut seen = HashSet::default();
        let distinct = self.words.iter().filter(|word| seen.insert(keys(&word.ways[0].clauses)));
        distinct.map(|word| either(word.ways.iter().filter(&counts))).collect()
    }
}

impl Scope {
    fn admits(self, way: &Way) -> bool {
        (self.is_any || !way.is_partial) && (self.is_loose || way.role != Role::Loose)
    }
}

/// The clauses of some ways. Those of one clause are merged, and those that they imply are dropped.
fn either<'a>(ways: impl Iterator<Item = &'a Way>) -> Vec<Clauses> {
    let (short, long): (Vec<_>, Vec<_>) = ways.partition(|way| way.clauses.len() == 1);
    let (mut terms, mut seen) = (HashSet::default(), HashSet::default());
    let merged = short.iter().flat_map(|way| &way.clauses[0]).filter(|it| terms.insert(it.key()));
    let merged: Clause = merged.cloned().collect();
    let is_merged = |clause: &Clause| clause.iter().all(|term| terms.contains(&term.key()));
    let long = long.iter().filter(|way| !way.clauses.iter().any(is_merged));
    let long = long.filter(|way| seen.insert(keys(&way.clauses))).map(|way| way.clauses.clone());
    (!merged.is_empty()).then(|| smallvec![merged]).into_iter().chain(long).collect()
}

fn keys(clauses: &[Clause]) -> Vec<Vec<(Part, &str)>> {
    clauses.iter().map(|clause| clause.iter().map(Term::key).collect()).collect()
}

/// A Han character is found in any word as it is, so only letters and numbers can be unfinished.
/// A number may stop at its decimal point.
fn last_unit(text: &Analyzed) -> Option<Term> {
    let (chars, gram) = (text.filtered.text(), text.grams.last()?);
    let span = text.filtered.units()[text.filtered.units_in(gram.span)].last()?.span;
    let may_go_on = match (gram.kind, &chars[span.end as usize..]) {
        (GramKind::Letters | GramKind::Number, []) => true,
        (GramKind::Number, &[mark]) => mark == u32::from('.'),
        (GramKind::Han, []) => Numeral::of(chars[span.start as usize]).is_some(),
        _ => false,
    };
    may_go_on.then(|| Term::new(Part::Units, &chars[span.range()], span))
}
