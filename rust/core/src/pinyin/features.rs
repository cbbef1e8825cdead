//! What speaks for or against each reading of a character, for a linear model to weigh.

use super::Syllable;
use super::dictionary::{Dictionary, Node, Place, ROOT, Reading, Word};
use crate::storage::perfect_hash::mix;
use crate::text::fold::fold_into;
use crate::text::kind::Kind;

/// A text with its words.
pub struct Context<'a> {
    dictionary: &'a Dictionary,
    text: &'a [u32],
    folded: Vec<u32>,
    places: Vec<Place>,
}

/// A reading that a character may have where it stands.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub reading: Reading,
    /// Its place among the character's readings, or [`ONLY_IN_WORD`].
    rank: u8,
}

/// The rank of a reading that a word has and its character lacks, as the neutral tone in 妈妈.
const ONLY_IN_WORD: u8 = u8::MAX;

impl<'a> Context<'a> {
    pub fn new(dictionary: &'a Dictionary, text: &'a [u32]) -> Self {
        let mut folded = Vec::new();
        fold_into(text, &mut folded);
        Self { dictionary, text, places: dictionary.places(&folded), folded }
    }

    /// How a character that has one reading is read. Its word may still change the tone.
    #[inline]
    pub fn sole_reading(&self, at: usize) -> Option<Syllable> {
        let sole = self.dictionary.sole_reading(self.node(at))?;
        Some(self.reading_in_word(at).unwrap_or(sole))
    }

    /// Unfolded if possible: 髮 has fewer readings than 发.
    #[inline]
    fn node(&self, at: usize) -> Node {
        match self.dictionary.character(self.text[at]) {
            ROOT => self.dictionary.character(self.folded[at]),
            node => node,
        }
    }

    /// Replaces `candidates` with those of the character at `at`.
    #[inline]
    pub fn candidates(&self, at: usize, candidates: &mut Vec<Candidate>) {
        candidates.clear();
        let ranked = self.dictionary.readings(self.node(at)).zip(0..ONLY_IN_WORD);
        candidates.extend(ranked.map(|(reading, rank)| Candidate { reading, rank }));
        if let Some(syllable) = self.reading_in_word(at)
            && candidates.iter().all(|candidate| candidate.reading.syllable != syllable)
        {
            let reading = Reading { syllable, is_surname: false, is_common: false };
            candidates.push(Candidate { reading, rank: ONLY_IN_WORD });
        }
    }

    /// Visits the features of each candidate, with the candidate's place in the list.
    #[inline]
    pub fn features(&self, at: usize, candidates: &[Candidate], mut visit: impl FnMut(usize, u32)) {
        let word = self.places[at].word;
        let (start, length) = (word.start as usize, usize::from(word.length));
        let (before, after) = (self.word(start.wrapping_sub(1)), self.word(start + length));
        let near = |by: isize| self.character(at.wrapping_add_signed(by));
        let size = length.min(4) as u32;
        let place = u32::from(at == start) + 2 * u32::from(at + 1 == start + length);
        let [tag_before, tag, tag_after] =
            [start.wrapping_sub(1), at, start + length].map(|at| self.tag(at));
        // Inside a word, the words around it say little about the character.
        let contexts = [
            [0, 0],
            [place, 0],
            [near(-1), 0],
            [near(1), 0],
            [word.node, (at - start) as u32],
            [tag_before, 0],
            [tag_after, 0],
            [tag_before, tag_after],
            [before.node, 0],
            [after.node, 0],
            [near(-2), 0],
            [near(2), 0],
            [before.length.into(), after.length.into()],
        ];
        let contexts = &contexts[..if length == 1 { contexts.len() } else { 5 }];
        let in_word = self.reading_in_word(at);
        let in_pairs = [self.reading_in_pair(at.wrapping_sub(1), 1), self.reading_in_pair(at, 0)];

        for (index, &Candidate { reading, rank }) in candidates.iter().enumerate() {
            let mut emit = |kind: u32, owner: u32, [first, second]: [u32; 2]| {
                let key = mix(u64::from(kind) << 32 | u64::from(owner));
                visit(index, (mix(key ^ u64::from(first) << 32 ^ u64::from(second)) >> 32) as u32);
            };
            let own = self.folded[at] << 12 | u32::from(reading.syllable.number());
            (16..).zip(contexts).for_each(|(kind, &context)| emit(kind, own, context));

            // These are shared by all characters, so they serve those that had no example too.
            let agrees = |other| u32::from(other == Some(reading.syllable));
            let has_two = if length > 1 { self.dictionary.traits(word.node).into() } else { 0 };
            emit(0, agrees(in_word), [size, has_two]);
            emit(1, rank.min(2).into(), [in_word.is_some().into(), reading.is_common.into()]);
            emit(2, in_word.is_some().into(), in_pairs.map(agrees));
            if reading.is_surname && at == start {
                let given = [1, 2].map(|by| self.use_in_given_names(at + by));
                emit(3, size, [tag, 0]);
                if in_word.is_none() {
                    emit(4, after.length.min(3).into(), given);
                    emit(5, 0, [given[0], 0]);
                    emit(6, 0, [near(-1), 0]);
                    emit(7, 0, [after.node, 0]);
                    emit(8, 0, [tag_before, 0]);
                    emit(9, after.length.min(3).into(), [tag_after, 0]);
                    emit(10, 0, [given[0], self.tag(at + 2)]);
                    emit(11, 0, [given[1], self.tag(at + 3)]);
                }
            }
        }
    }

    #[inline]
    fn reading_in_word(&self, at: usize) -> Option<Syllable> {
        let word = Some(self.places[at].word).filter(|word| word.length > 1)?;
        self.dictionary.reading_in(word.node, at - word.start as usize)
    }

    /// The reading at `place` in the two characters from `start`, if they could be a word.
    fn reading_in_pair(&self, start: usize, place: usize) -> Option<Syllable> {
        self.dictionary.reading_in(self.places.get(start)?.pair, place)
    }

    fn word(&self, at: usize) -> Word {
        self.places.get(at).map(|place| place.word).unwrap_or_default()
    }

    /// A Han character as it is. Any other by its kind, the ends of the text being punctuation.
    fn character(&self, at: usize) -> u32 {
        match self.folded.get(at).map(|&code| (code, Kind::of(code))) {
            Some((code, Kind::Han)) => code,
            Some((_, Kind::Number)) => 1,
            Some((_, Kind::Letters)) => 2,
            _ => 0,
        }
    }

    fn tag(&self, at: usize) -> u32 {
        match self.word(at).node {
            ROOT => 256 + self.character(at),
            node => self.dictionary.tag(node).into(),
        }
    }

    fn use_in_given_names(&self, at: usize) -> u32 {
        match self.dictionary.character(self.character(at)) {
            ROOT => 256,
            node => self.dictionary.traits(node).into(),
        }
    }
}
