//! Keywords by TF-IDF and by TextRank.
//!
//! A text's terms are its content words of two or more characters. Adjacent ones count as one
//! term where the dictionary has the compound (神经网络).

mod quantities;
mod textrank;

use std::sync::LazyLock;

use hashbrown::HashMap;

use crate::text::fold::fold_into;
use crate::text::kind::Kind;
use crate::text::symbol;
use crate::text::{self, Span};
use crate::{Mode, Scratch, Segmenter};

const STOP_LISTS: [&str; 3] = [
    include_str!("stop_words.txt"),
    include_str!("../analysis/stop_words_chinese.txt"),
    include_str!("../analysis/stop_words_english.txt"),
];

/// The dictionary does not count words of other alphabets. They are taken to be this rare.
const FOREIGN_IDF: f64 = 11.0;

/// Words with a number each, found in either script, width or case.
#[derive(Debug, Default)]
pub struct WordTable(HashMap<Box<[u32]>, f64>);

impl WordTable {
    /// Adds a word. Of several forms of one word, the first counts.
    pub fn insert(&mut self, word: &[u32], value: f64) {
        let mut folded = Vec::new();
        fold_into(word, &mut folded);
        self.0.entry(folded.into()).or_insert(value);
    }

    /// Whether the table has this word, in any form.
    pub fn contains(&self, word: &[u32]) -> bool {
        let mut folded = Vec::new();
        fold_into(word, &mut folded);
        self.0.contains_key(&folded[..])
    }

    /// The bundled stop words.
    pub fn stop_words() -> &'static Self {
        static TABLE: LazyLock<WordTable> = LazyLock::new(|| {
            let mut table = WordTable::default();
            let lines = STOP_LISTS.iter().flat_map(|list| list.lines());
            let words = lines.filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
            words.for_each(|word| table.insert(&text::from_str(word), 0.0));
            table
        });
        &TABLE
    }
}

/// How to weigh terms.
#[derive(Clone, Copy)]
pub enum Weighing<'a> {
    /// TF-IDF, where a term's rarity comes from the counts in the model's dictionary.
    TfIdf,
    /// TF-IDF with this table, and this value for the terms that it lacks.
    TfIdfWith(&'a WordTable, f64),
    /// PageRank over the terms that occur near each other.
    TextRank,
}

/// What to look for.
pub struct Options<'a> {
    /// How to weigh terms.
    pub weighing: Weighing<'a>,
    /// Words that are no terms.
    pub stop_words: &'a [&'a WordTable],
    /// Runs of words that count as one word, such as names, in text order.
    pub joined: &'a [Span],
    /// For each word of the precise cut, once those are joined, whether a term may end in it.
    pub allowed: Option<&'a [bool]>,
    /// Whether two adjacent terms that recur together count as one.
    pub phrases: bool,
}

/// A term at its first occurrence.
#[derive(Clone, Copy, Debug)]
pub struct Keyword {
    /// Where it is in the text.
    pub span: Span,
    /// The index of its last word, as [`Options::allowed`] counts them.
    pub last_word: usize,
    /// Its weight.
    pub weight: f64,
}

/// One occurrence of a term.
#[derive(Clone, Copy)]
struct Occurrence {
    span: Span,
    atoms: Span,
    last_word: usize,
}

/// The `top` heaviest terms of `text`, heaviest first, and in text order where weights tie.
pub fn keywords(
    segmenter: &Segmenter,
    text: &[u32],
    options: &Options,
    top: usize,
    scratch: &mut Scratch,
) -> Vec<Keyword> {
    let (mut words, mut folded) = (Vec::new(), Vec::new());
    segmenter.segment(text, Mode::Precise, scratch, &mut words);
    join_words(options.joined, &mut words, &mut scratch.ends);
    fold_into(text, &mut folded);
    let mut occurrences = find_terms(segmenter, &folded, &words, options, scratch);
    if options.phrases {
        occurrences = join_phrases(&folded, &occurrences);
    }

    let mut ids = HashMap::with_capacity(occurrences.len().min(1 << 12));
    let mut terms: Vec<(Occurrence, u32)> = Vec::with_capacity(ids.capacity());
    let number = |occurrence: &Occurrence| {
        let id = *ids.entry(&folded[occurrence.span.range()]).or_insert_with(|| {
            terms.push((*occurrence, 0));
            terms.len() - 1
        });
        terms[id].1 += 1;
        (id, occurrence.last_word)
    };
    let sequence: Vec<_> = occurrences.iter().map(number).collect();

    let lexicon = segmenter.model().lexicon();
    let tf_idf = |idf: &dyn Fn(&Occurrence) -> f64| {
        terms
            .iter()
            .map(|(term, count)| f64::from(*count) * idf(term) / sequence.len() as f64)
            .collect()
    };
    let weights: Vec<_> = match options.weighing {
        Weighing::TextRank => textrank::rank(&sequence, terms.len()),
        Weighing::TfIdfWith(table, default) => {
            tf_idf(&|term| table.0.get(&folded[term.span.range()]).copied().unwrap_or(default))
        }
        Weighing::TfIdf => tf_idf(&|term| match &scratch.atoms.symbols[term.atoms.range()] {
            [symbol::LETTERS | symbol::KANA | symbol::HANGUL] => FOREIGN_IDF,
            symbols => {
                ((lexicon.total() as f64 + 2.0) / (f64::from(lexicon.count(symbols)) + 1.0)).ln()
            }
        }),
    };
    let keyword = |(&(term, _), weight): (&(Occurrence, u32), f64)| Keyword {
        span: term.span,
        last_word: term.last_word,
        weight,
    };
    let mut keywords: Vec<_> = terms.iter().zip(weights).map(keyword).collect();
    let order = |one: &Keyword, other: &Keyword| {
        other.weight.total_cmp(&one.weight).then(one.span.cmp(&other.span))
    };
    if top < keywords.len() {
        keywords.select_nth_unstable_by(top, order);
        keywords.truncate(top);
    }
    keywords.sort_unstable_by(order);
    keywords
}

/// Makes one word of those inside each of the `runs`. `ends` has the last atom's end for each word.
fn join_words(mut runs: &[Span], words: &mut Vec<Span>, ends: &mut Vec<u32>) {
    let mut kept = 0;
    for at in 0..words.len() {
        let word = words[at];
        while runs.first().is_some_and(|run| run.end <= word.start) {
            runs = &runs[1..];
        }
        let continues = kept > 0 && runs.first().is_some_and(|run| run.start < word.start);
        let start = if continues { words[kept - 1].start } else { word.start };
        kept += usize::from(!continues);
        (words[kept - 1], ends[kept - 1]) = (Span { start, end: word.end }, ends[at]);
    }
    words.truncate(kept);
    ends.truncate(kept);
}

fn find_terms(
    segmenter: &Segmenter,
    folded: &[u32],
    words: &[Span],
    options: &Options,
    scratch: &Scratch,
) -> Vec<Occurrence> {
    let (symbols, ends) = (&scratch.atoms.symbols, &scratch.ends);
    let first_atom = |word: usize| word.checked_sub(1).map_or(0, |before| ends[before] as usize);
    let is_stop = |span: Span| {
        options.stop_words.iter().any(|table| table.0.contains_key(&folded[span.range()]))
    };
    let is_content = |word: usize| {
        let kind = symbol::kind(symbols[first_atom(word)]);
        matches!(kind, Kind::Han | Kind::Letters | Kind::Kana | Kind::Hangul)
            && !is_stop(words[word])
            && !quantities::is_number(&symbols[first_atom(word)..ends[word] as usize])
    };
    let content: Vec<_> = (0..words.len()).map(is_content).collect();
    let allowed =
        |word: usize| options.allowed.is_none_or(|allowed| allowed.get(word) == Some(&true));

    let (mut occurrences, mut next) = (Vec::with_capacity(words.len() / 2), 0);
    for first in 0..words.len() {
        if first < next || !content[first] {
            continue;
        }
        let (start, mut last) = (first_atom(first), first);
        let span_to = |last: usize| Span { start: words[first].start, end: words[last].end };
        if content.get(first + 1) == Some(&true) {
            segmenter.model().lexicon().for_each_prefix(&symbols[start..], |compound| {
                let mut run = (first + 1..words.len()).take_while(|&word| content[word]);
                let reached = run.find(|&word| ends[word] as usize >= start + compound.length);
                let fits = |&word: &usize| {
                    ends[word] as usize == start + compound.length
                        && allowed(word)
                        && !segmenter.is_banned(&folded[span_to(word).range()])
                };
                last = reached.filter(fits).unwrap_or(last);
            });
        }
        next = last + 1;
        let span = span_to(last);
        let atoms = Span::new(start, ends[last] as usize);
        let is_quantity = || {
            let is_users = || segmenter.user_words().get(&folded[span.range()]).is_some();
            (segmenter.model().tagger())
                .is_some_and(|tagger| quantities::is_quantity(&symbols[atoms.range()], tagger))
                && !is_users()
        };
        if span.len() > 1 && allowed(last) && (last == first || !is_stop(span)) && !is_quantity() {
            occurrences.push(Occurrence { span, atoms, last_word: last });
        }
    }
    occurrences
}

/// Joins two adjacent terms wherever the text has that pair more than once.
fn join_phrases(folded: &[u32], occurrences: &[Occurrence]) -> Vec<Occurrence> {
    let joined = |at: usize| {
        let (one, next) = (occurrences.get(at)?, occurrences.get(at + 1)?);
        (one.span.end == next.span.start).then_some(Occurrence {
            span: Span { start: one.span.start, end: next.span.end },
            atoms: Span { start: one.atoms.start, end: next.atoms.end },
            last_word: next.last_word,
        })
    };
    let mut counts: HashMap<&[u32], u32> = HashMap::new();
    for pair in (0..occurrences.len()).filter_map(joined) {
        *counts.entry(&folded[pair.span.range()]).or_default() += 1;
    }
    let count = |at: usize| joined(at).map_or(0, |pair| counts[&folded[pair.span.range()]]);
    let (mut result, mut at) = (Vec::new(), 0);
    while at < occurrences.len() {
        let phrase = joined(at).filter(|_| count(at) > 1 && count(at) >= count(at + 1));
        result.push(phrase.unwrap_or(occurrences[at]));
        at += 1 + usize::from(phrase.is_some());
    }
    result
}
