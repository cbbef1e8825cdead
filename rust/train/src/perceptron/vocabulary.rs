//! The words that training knows, and the features that a match of each brings.

use hancut_core::internal::lexicon::{Lexicon, LexiconBuilder};
use hancut_core::internal::methods::perceptron::MAX_FEATURE_WORD;
use hancut_core::internal::symbol::Symbol;
use hashbrown::HashMap;

use crate::examples::Examples;
use crate::word_list::WordList;

/// One fact about a matched word. It has a weight for each tag at each place in the word.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum WordFeature {
    /// How frequent it is in the corpus (source 0) or in a list.
    Frequency { length: u8, source: u8, level: u8 },
    /// Which sources have it, a bit for each.
    Sources { length: u8, sources: u32 },
    /// Its tag in a list.
    Tag { length: u8, tag: u32 },
    /// Its class in the model that training goes on from.
    BaseClass(u16),
}

#[derive(Default)]
pub struct Word {
    pub symbols: Box<[Symbol]>,
    /// Its count in the finished lexicon, or 0 if only the perceptron knows it.
    pub count: u32,
    corpus_count: u32,
    /// Its frequency in each list that has it.
    listings: Vec<(u8, u32)>,
    tag: Option<u32>,
    base_class: u16,
}

#[derive(Default)]
pub struct Vocabulary {
    /// Sorted, so that the model does not depend on the order of a hash table.
    pub words: Vec<Word>,
    pub features: HashMap<WordFeature, u32>,
    /// The features of each class of words. Class 0 has none.
    pub classes: Vec<Vec<u32>>,
    class_ids: HashMap<Vec<u32>, u32>,
    min_count: u32,
}

/// Frequencies in steps of about three.
fn level(frequency: u32) -> u8 {
    frequency.ilog(3) as u8
}

impl Vocabulary {
    pub fn new(
        examples: &Examples,
        lists: &[WordList],
        own_lists: &[WordList],
        base: Option<&Lexicon>,
        min_count: u32,
    ) -> Self {
        let old_words: Vec<_> = base.iter().flat_map(|base| base.words()).collect();
        let old_classes: Vec<_> = base.iter().flat_map(|base| base.classed_words()).collect();
        let mut words: HashMap<&[Symbol], Word> = HashMap::new();
        let mut corpus_total = 0;
        let counted = &examples.sentences[..examples.counted];
        for symbols in counted.iter().flat_map(|sentence| examples.words(sentence)) {
            words.entry(symbols).or_default().corpus_count += 1;
            corpus_total += 1;
        }
        let mut tags = HashMap::new();
        for (source, list) in (1..=u8::MAX).zip(lists.iter().chain(own_lists)) {
            for (listed, count) in list.scaled_to(corpus_total) {
                let word = words.entry(&listed.symbols).or_default();
                if usize::from(source) <= lists.len() {
                    word.count = word.count.saturating_add(count).max(1);
                }
                match word.listings.last_mut() {
                    Some((last, frequency)) if *last == source => {
                        *frequency = listed.frequency.max(*frequency)
                    }
                    _ => word.listings.push((source, listed.frequency)),
                }
                if let (None, Some(tag)) = (word.tag, &listed.tag) {
                    let next = tags.len() as u32;
                    word.tag = Some(*tags.entry(tag).or_insert(next));
                }
            }
        }
        for (symbols, old) in &old_words {
            let word = words.entry(symbols).or_default();
            word.count = word.count.saturating_add(old.count);
        }
        for (symbols, class) in &old_classes {
            words.entry(symbols).or_default().base_class = *class;
        }

        let min_count = min_count.max(1);
        let finish = |(symbols, mut word): (&[Symbol], Word)| {
            if word.count > 0 || word.corpus_count >= min_count {
                word.count = word.count.saturating_add(word.corpus_count);
            }
            let is_known = word.count > 0 || word.base_class != 0 || !word.listings.is_empty();
            (is_known && LexiconBuilder::accepts(symbols))
                .then(|| Word { symbols: symbols.into(), ..word })
        };
        let mut words: Vec<_> = words.into_iter().filter_map(finish).collect();
        words.sort_unstable_by(|one, other| one.symbols.cmp(&other.symbols));
        let (classes, class_ids) = (vec![Vec::new()], HashMap::from([(Vec::new(), 0)]));
        Self { words, classes, class_ids, min_count, ..Self::default() }
    }

    /// The class of a word, with `held_out` of its sightings in the corpus not counted.
    pub fn class(&mut self, word: usize, held_out: u32) -> u32 {
        let word = &self.words[word];
        if !(2..=MAX_FEATURE_WORD).contains(&word.symbols.len()) {
            return 0;
        }
        let length = word.symbols.len() as u8;
        let in_corpus =
            Some((0, word.corpus_count - held_out)).filter(|&(_, count)| count >= self.min_count);
        let sightings = in_corpus.iter().chain(&word.listings);
        let sources =
            sightings.clone().fold(0, |sources, &(source, _)| sources | 1 << (source % 32));
        let features = sightings
            .map(|&(source, frequency)| WordFeature::Frequency {
                length,
                source,
                level: level(frequency),
            })
            .chain((sources != 0).then_some(WordFeature::Sources { length, sources }))
            .chain(word.tag.map(|tag| WordFeature::Tag { length, tag }))
            .chain((word.base_class != 0).then_some(WordFeature::BaseClass(word.base_class)));
        let ids = features.map(|feature| {
            let next = self.features.len() as u32;
            *self.features.entry(feature).or_insert(next)
        });
        *self.class_ids.entry(ids.collect()).or_insert_with_key(|ids| {
            self.classes.push(ids.clone());
            self.classes.len() as u32 - 1
        })
    }
}
