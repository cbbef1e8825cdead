//! Scores segmenters and taggers against a gold corpus, all in one pass over it.

use std::cmp::Reverse;

use hancut_core::internal::tag::{self, Tagger};
use hancut_core::{Mode, Result, Scratch, Segmenter, Span, text};
use hashbrown::HashMap;

use crate::Progress;
use crate::corpus::{Corpus, Sentence};
use crate::examples::Speller;

/// What is scored.
#[derive(Clone, Copy)]
pub enum System<'a> {
    /// It cuts the gold words, joined.
    Segmenter(&'a Segmenter),
    /// It tags the gold words.
    Tagger(&'a Tagger),
}

/// What one system got right.
#[derive(Clone, Debug, Default)]
pub struct Score {
    /// The gold words that the model does not know, and those that it does.
    pub gold: [u64; 2],
    /// How many of each were cut or tagged right.
    pub right: [u64; 2],
    /// The words that a segmenter gave.
    pub predicted: u64,
    /// Those of them that hold a gold boundary and also start or end inside a gold word.
    pub crossings: u64,
    mistakes: HashMap<[String; 2], u64>,
}

impl Score {
    /// The `n` commonest mistakes: what the gold has, what was given instead, and how often.
    pub fn commonest_mistakes(&self, n: usize) -> Vec<(String, String, u64)> {
        let mut mistakes: Vec<_> = self
            .mistakes
            .iter()
            .map(|([gold, given], &count)| (&**gold, &**given, count))
            .collect();
        mistakes.sort_unstable_by_key(|&(gold, given, count)| (Reverse(count), gold, given));
        mistakes
            .into_iter()
            .take(n)
            .map(|(gold, given, count)| (gold.into(), given.into(), count))
            .collect()
    }

    fn count(&mut self, is_known: bool, is_right: bool) {
        self.gold[usize::from(is_known)] += 1;
        self.right[usize::from(is_known)] += u64::from(is_right);
    }

    fn add(&mut self, other: Self) {
        for known in 0..2 {
            self.gold[known] += other.gold[known];
            self.right[known] += other.right[known];
        }
        self.predicted += other.predicted;
        self.crossings += other.crossings;
        for (mistake, count) in other.mistakes {
            *self.mistakes.entry(mistake).or_default() += count;
        }
    }
}

/// One thread's sentence and memory.
#[derive(Default)]
struct Judge {
    text: Vec<u32>,
    gold: Vec<Span>,
    speller: Speller,
    cutting: Scratch,
    tagging: tag::Scratch,
}

/// The score of each system.
pub fn evaluate(
    systems: &[System],
    mut corpus: Corpus,
    threads: usize,
    progress: Progress,
) -> Result<Vec<Score>> {
    if systems.iter().any(|system| matches!(system, System::Tagger(_))) {
        corpus = corpus.tagged();
    }
    let blank = || vec![Score::default(); systems.len()];
    let states = corpus.fold(
        threads,
        progress,
        || (Judge::default(), blank()),
        |(judge, scores), sentence| {
            judge.read(sentence);
            for (system, score) in systems.iter().zip(scores) {
                match system {
                    System::Segmenter(segmenter) => judge.cut(segmenter, sentence, score),
                    System::Tagger(tagger) => judge.tag(tagger, sentence, score),
                }
            }
        },
    )?;
    let mut totals = blank();
    for (_, scores) in states {
        totals.iter_mut().zip(scores).for_each(|(total, score)| total.add(score));
    }
    Ok(totals)
}

impl Judge {
    fn read(&mut self, sentence: &Sentence) {
        self.text.clear();
        self.gold.clear();
        for word in sentence.words() {
            let start = self.text.len();
            self.text.extend(word.chars().map(u32::from));
            self.gold.push(Span::new(start, self.text.len()));
        }
    }

    fn cut(&mut self, segmenter: &Segmenter, sentence: &Sentence, score: &mut Score) {
        let Self { text, gold, speller, .. } = self;
        let mut given = Vec::new();
        segmenter.segment(text, Mode::Precise, &mut self.cutting, &mut given);
        score.predicted += given.len() as u64;
        for (word, span) in sentence.words().zip(&*gold) {
            let is_known =
                speller.pieces(word).all(|piece| segmenter.model().lexicon().count(piece) > 0)
                    || segmenter.user_words().get(&text[span.range()]).is_some();
            score.count(is_known, given.binary_search(span).is_ok());
        }

        // Between two boundaries that both have, the cuts are either the same word or a mistake.
        let (mut gold, mut given) = (&gold[..], &given[..]);
        while !gold.is_empty() {
            let (mut golds, mut givens) = (1, 1);
            while gold[golds - 1].end != given[givens - 1].end {
                *(if gold[golds - 1].end < given[givens - 1].end {
                    &mut golds
                } else {
                    &mut givens
                }) += 1;
            }
            let stretch = [&gold[..golds], &given[..givens]];
            (gold, given) = (&gold[golds..], &given[givens..]);
            if golds + givens > 2 {
                let holds_boundary = |word: &&Span| {
                    let first = stretch[0].partition_point(|gold| gold.end <= word.start);
                    stretch[0][first].end < word.end
                };
                if givens > 1 {
                    score.crossings += stretch[1].iter().filter(holds_boundary).count() as u64;
                }
                let show = |words: &[Span]| {
                    Vec::from_iter(words.iter().map(|word| text::to_string(&text[word.range()])))
                        .join(" ")
                };
                *score.mistakes.entry(stretch.map(show)).or_default() += 1;
            }
        }
    }

    fn tag(&mut self, tagger: &Tagger, sentence: &Sentence, score: &mut Score) {
        let mut tags = Vec::new();
        tagger.tag(&self.text, &self.gold, &mut self.tagging, &mut tags);
        for ((word, gold), tag) in sentence.words().zip(sentence.tags()).zip(tags) {
            let [gold, given] = [tagger.options().map(gold), tagger.tag_name(tag)];
            score.count(tagger.knows(self.speller.symbols(word)), gold == given);
            if gold != given {
                *score.mistakes.entry([gold, given].map(str::to_owned)).or_default() += 1;
            }
        }
    }
}
