//! Tells words from fragments and phrases, by how a model cuts and tags the text around them.
//!
//! On a small corpus, counts alone cannot: 性脑 and 的影响 are as frequent and as free as any word.

use std::ops::Range;

use hancut_core::internal::symbol;
use hancut_core::internal::tag::{self, Tagger};
use hancut_core::keywords::WordTable;
use hancut_core::{Mode, Result, Scratch, Segmenter};

use super::GAP;
use crate::{Progress, Stage};

/// The parts of speech that only join or qualify other words.
const FUNCTION_TAGS: [&str; 9] = ["c", "d", "f", "m", "p", "q", "r", "u", "y"];
/// The text is cut in blocks of about this many characters, between which the work can be stopped.
const BLOCK: usize = 1 << 14;

/// Where a character stands in its word, and what kind of word that is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    InsideKnown,
    /// The model may have joined a new word to its neighbour, so a word may still start here.
    InsideUnknown,
    StartsContent,
    StartsFunction,
}

/// How a text is cut, and where its function words are.
pub struct Grammar(Vec<Place>);

/// How the occurrences of a string are cut.
pub struct Usage {
    /// The share of them that neither start nor end inside a word that the model knows.
    pub whole: f64,
    /// If most of those hold a function word beside other words: the longest part without one.
    pub content: Option<Range<usize>>,
}

impl Grammar {
    pub fn new(
        text: &[u32],
        segmenter: &Segmenter,
        tagger: &Tagger,
        progress: Progress,
    ) -> Result<Self> {
        let mut places = vec![Place::InsideKnown; text.len()];
        let (mut cutting, mut tagging) = (Scratch::default(), tag::Scratch::default());
        let (mut block, mut words, mut tags) = (Vec::new(), Vec::new(), Vec::new());
        let (mut start, mut symbols) = (0, Vec::new());
        while start < text.len() {
            progress(Stage::Working(0.0))?;
            let end = (start + BLOCK..text.len()).find(|&at| text[at] == GAP).unwrap_or(text.len());
            block.clear();
            let as_text = |&code: &u32| if code == GAP { u32::from('，') } else { code };
            block.extend(text[start..end].iter().map(as_text));
            words.clear();
            segmenter.segment(&block, Mode::Precise, &mut cutting, &mut words);
            tagger.tag(&block, &words, &mut tagging, &mut tags);
            for (word, &tag) in words.iter().zip(&tags) {
                let is_function_word = FUNCTION_TAGS.contains(&tagger.tag_name(tag))
                    || WordTable::stop_words().contains(&block[word.range()]);
                let places = &mut places[start..][word.range()];
                symbols.clear();
                symbols.extend(block[word.range()].iter().map(|&code| symbol::of(code)));
                if segmenter.model().lexicon().count(&symbols) == 0 {
                    places.fill(Place::InsideUnknown);
                }
                places[0] = match is_function_word {
                    true => Place::StartsFunction,
                    false => Place::StartsContent,
                };
            }
            start = end;
        }
        Ok(Self(places))
    }

    /// The usage of the string of `length` characters that is at each of `starts`.
    pub fn usage(&self, starts: &[u32], length: usize) -> Usage {
        let (mut whole, mut phrases, mut example) = (0, 0, &self.0[..0]);
        for &start in starts {
            let (places, after) = self.0[start as usize..].split_at(length);
            if places[0] != Place::InsideKnown && after[0] != Place::InsideKnown {
                whole += 1;
                let is_one_word = places[1..]
                    .iter()
                    .all(|place| matches!(place, Place::InsideKnown | Place::InsideUnknown));
                if !is_one_word && places.contains(&Place::StartsFunction) {
                    (phrases, example) = (phrases + 1, places);
                }
            }
        }
        Usage {
            whole: f64::from(whole) / starts.len() as f64,
            content: (2 * phrases > whole).then(|| longest_content(example)),
        }
    }
}

fn longest_content(places: &[Place]) -> Range<usize> {
    let (mut longest, mut start) = (0..0, None);
    for (at, place) in places.iter().enumerate() {
        match place {
            Place::StartsFunction => start = None,
            Place::StartsContent => start = start.or(Some(at)),
            Place::InsideKnown | Place::InsideUnknown => {}
        }
        if let Some(start) = start.filter(|start| at + 1 - start > longest.len()) {
            longest = start..at + 1;
        }
    }
    longest
}
