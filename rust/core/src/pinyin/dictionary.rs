//! Characters and words with their readings, in a trie.

use std::hint::select_unpredictable;

use super::Syllable;
use crate::Result;
use crate::storage::{Array, Sections, damaged};

/// The most characters in a word.
const MAX_WORD_LENGTH: usize = 8;
/// The first code point after the planes that hold Han characters.
const HAN_PLANES_END: usize = 0x4_0000;
/// Nodes are in breadth-first order, so the root is first and the characters follow it.
pub const ROOT: Node = 0;

/// A character, or a path of several.
pub type Node = u32;

/// One way to read a character.
#[derive(Clone, Copy)]
pub struct Reading {
    pub syllable: Syllable,
    /// The character is read so as a surname, and otherwise not as a rule.
    pub is_surname: bool,
    /// Common enough that people use it where another reading is right.
    pub is_common: bool,
}

impl Reading {
    fn decode(stored: u16) -> Option<Self> {
        let syllable = Syllable::from_number(stored & 0xFFF)?;
        Some(Self { syllable, is_surname: stored >> 15 != 0, is_common: stored >> 14 & 1 != 0 })
    }
}

/// The word that a text has at some place.
#[derive(Clone, Copy, Default)]
pub struct Word {
    /// [`ROOT`] for a character that is not in the dictionary.
    pub node: Node,
    pub start: u32,
    pub length: u8,
}

/// What the dictionary has at one character of a text.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// The word that it is in.
    pub word: Word,
    /// The node of it and the next character, whether or not they are a word, or else [`ROOT`].
    pub pair: Node,
}

/// A node's facts, side by side so that one cache line serves.
#[derive(Clone, Copy, Default)]
struct Entry {
    first_child: u32,
    first_reading: u32,
    children: u16,
    readings: u16,
    /// Twice the negative logarithm of a word's frequency; 0 if the node is no word.
    cost: u8,
    /// A word's part of speech.
    tag: u8,
    /// For a character, how usual it is in given names. For a word, whether it has two readings.
    traits: u8,
}

pub struct Dictionary {
    /// Each node's last character. A node's children are consecutive, and sorted by it.
    labels: Array<u32>,
    entries: Vec<Entry>,
    /// All of a character's, the commonest first. For a word, one for each character; 0 if unknown.
    readings: Array<u16>,
    /// The children of the root, by code point.
    characters: Vec<u16>,
}

impl Dictionary {
    pub fn load(sections: &Sections) -> Result<Self> {
        let labels: Array<u32> = sections.array("labels")?;
        let readings: Array<u16> = sections.array("readings")?;
        let bytes = |name| sections.array_of::<u8>(name, labels.len());
        let counts = |name| sections.array_of::<u16>(name, labels.len());
        let (costs, tags, traits) = (bytes("costs")?, bytes("tags")?, bytes("traits")?);
        let (child_counts, reading_counts) = (counts("child_counts")?, counts("reading_counts")?);
        let (mut next_child, mut next_reading) = (1, 0);
        let entry = |node: usize| {
            let entry = Entry {
                first_child: next_child as u32,
                first_reading: next_reading as u32,
                children: child_counts[node],
                readings: reading_counts[node],
                cost: costs[node],
                tag: tags[node],
                traits: traits[node],
            };
            next_child += usize::from(entry.children);
            next_reading += usize::from(entry.readings);
            entry
        };
        let entries: Vec<_> = (0..labels.len()).map(entry).collect();
        if (next_child, next_reading) != (labels.len(), readings.len()) {
            return Err(damaged("its counts do not add up"));
        }
        let mut characters = vec![0; HAN_PLANES_END];
        for node in 1..=entries[0].children {
            let slot = characters.get_mut(labels[usize::from(node)] as usize);
            *slot.ok_or_else(|| damaged("a character is out of range"))? = node;
        }
        Ok(Self { labels, entries, readings, characters })
    }

    /// The node of a character, or [`ROOT`].
    #[inline]
    pub fn character(&self, code: u32) -> Node {
        self.characters.get(code as usize).map_or(ROOT, |&node| node.into())
    }

    /// The child for a character, or [`ROOT`].
    #[inline]
    fn child(&self, node: Node, code: u32) -> Node {
        let Entry { first_child, children, .. } = self.entries[node as usize];
        let labels = &self.labels[first_child as usize..][..children.into()];
        let place = labels.partition_point(|&label| label < code);
        select_unpredictable(labels.get(place) == Some(&code), first_child + place as Node, ROOT)
    }

    pub fn cost(&self, node: Node) -> f32 {
        f32::from(self.entries[node as usize].cost) / 2.0
    }

    pub fn tag(&self, node: Node) -> u8 {
        self.entries[node as usize].tag
    }

    pub fn traits(&self, node: Node) -> u8 {
        self.entries[node as usize].traits
    }

    /// The readings of a character, the commonest first.
    #[inline]
    pub fn readings(&self, character: Node) -> impl Iterator<Item = Reading> {
        self.stored_readings(character).iter().filter_map(|&stored| Reading::decode(stored))
    }

    /// How a word of several characters reads the one at `place`.
    #[inline]
    pub fn reading_in(&self, word: Node, place: usize) -> Option<Syllable> {
        Syllable::from_number(*self.stored_readings(word).get(place)?)
    }

    /// The reading of a character that has just one.
    #[inline]
    pub fn sole_reading(&self, character: Node) -> Option<Syllable> {
        let &[stored] = self.stored_readings(character) else { return None };
        Some(Reading::decode(stored)?.syllable)
    }

    #[inline]
    fn stored_readings(&self, node: Node) -> &[u16] {
        let Entry { first_reading, readings, .. } = self.entries[node as usize];
        &self.readings[first_reading as usize..][..readings.into()]
    }

    /// Cuts folded text into its likeliest words.
    pub fn places(&self, text: &[u32]) -> Vec<Place> {
        let mut places = vec![Place::default(); text.len()];
        // In a loop of their own, the searches for pairs overlap in the processor.
        for (place, pair) in places.iter_mut().zip(text.windows(2)) {
            place.pair = match self.character(pair[0]) {
                ROOT => ROOT,
                first => self.child(first, pair[1]),
            };
        }
        // The cost of the text from each of the next few offsets on.
        let mut rest = [0_u64; 2 * MAX_WORD_LENGTH];
        for start in (0..text.len()).rev() {
            let cost = |node: Node, length| {
                u64::from(self.entries[node as usize].cost) + rest[(start + length) % rest.len()]
            };
            let first = self.character(text[start]);
            let mut best = (cost(first, 1), first, 1);
            let (mut node, mut length) = (places[start].pair, 2);
            while node != ROOT && length <= MAX_WORD_LENGTH {
                if self.entries[node as usize].cost > 0 && cost(node, length) <= best.0 {
                    best = (cost(node, length), node, length as u8);
                }
                node = text.get(start + length).map_or(ROOT, |&code| self.child(node, code));
                length += 1;
            }
            rest[start % rest.len()] = best.0;
            places[start].word = Word { node: best.1, start: start as u32, length: best.2 };
        }
        let mut at = 0;
        while let Some(&Place { word, .. }) = places.get(at) {
            places[at..at + usize::from(word.length)]
                .iter_mut()
                .for_each(|place| place.word = word);
            at += usize::from(word.length);
        }
        places
    }
}
