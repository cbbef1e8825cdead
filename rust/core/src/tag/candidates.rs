//! The tags that each word may take, with their scores: the columns of the trellis.

use super::known_words::{self, CommonWords};
use super::perceptron::{Features, REACH, Traits, WEIGHT_UNIT};
use super::words::{Words, is_blank};
use super::{Tagger, unknown_words};
use crate::hmm::{self, Candidate, Row, Trellis};
use crate::text::symbol::Symbol;

#[derive(Default)]
pub(super) struct ColumnMemory {
    look_up: LookUpMemory,
    traits: Vec<Traits>,
    weighed: Trellis,
}

#[derive(Default)]
struct LookUpMemory {
    keys: Vec<u64>,
    /// The words that are not common.
    missing: Vec<usize>,
    /// Those of them that are not blank, with their places in the tables, and their columns.
    others: Vec<(usize, usize, unknown_words::Clues)>,
    trellis: Trellis,
    guessing: unknown_words::Scratch,
}

impl Tagger {
    /// The candidates of each word that is not blank, with the HMM's scores.
    #[inline]
    pub(super) fn hmm_columns<'a>(
        &'a self,
        words: &Words,
        memory: &'a mut ColumnMemory,
    ) -> Vec<&'a [Candidate]> {
        self.look_up(words, &mut memory.look_up)
    }

    /// The same with the perceptron's weights added, if there is one.
    pub(super) fn columns<'a>(
        &'a self,
        words: &Words,
        memory: &'a mut ColumnMemory,
    ) -> Vec<&'a [Candidate]> {
        let ColumnMemory { look_up, traits, weighed } = memory;
        let mut columns = self.look_up(words, look_up);
        let Some(perceptron) = &self.perceptron else { return columns };
        let weights = &*perceptron.feature_weights;

        traits.clear();
        traits.extend([Traits::EDGE; REACH]);
        let visible = words.iter().filter(|word| !is_blank(word));
        traits.extend(visible.zip(&columns).map(|(word, column)| Traits::new(word, column)));
        traits.extend([Traits::EDGE; REACH]);

        // A word with one candidate needs no score.
        let has_choice = |column: &[Candidate]| column.len() > 1;
        weighed.clear();
        for (at, column) in columns.iter().enumerate().filter(|(_, column)| has_choice(column)) {
            let window = traits[at..].first_chunk().expect("edges follow the last word");
            let features = Features::new(window, weights.len());
            weighed.push(column.iter().map(|&Candidate { state, score }| Candidate {
                state,
                score: score + WEIGHT_UNIT * features.sum(weights, self.tag_of_state(state)),
            }));
        }
        let choices = columns.iter_mut().filter(|column| has_choice(column));
        choices.zip(weighed.columns()).for_each(|(column, weighed)| *column = weighed);
        columns
    }

    /// The candidates of one word that is not blank, with the HMM's scores, likeliest first.
    pub fn candidates(&self, word: &[Symbol]) -> Vec<Candidate> {
        let (row, clues) = (self.hmm.emissions().get(word), self.guesser.locate(word));
        let mut trellis = Trellis::default();
        self.push_column(row, &clues, &mut Default::default(), &mut trellis);
        trellis.columns().flatten().copied().collect()
    }

    /// Whether the word of this row takes only the tags that it was seen with.
    #[inline]
    fn is_closed(&self, row: Row) -> bool {
        self.is_known(row) && !self.options.any_tag
    }

    #[inline]
    fn push_column(
        &self,
        row: Row,
        clues: &unknown_words::Clues,
        guessing: &mut unknown_words::Scratch,
        trellis: &mut Trellis,
    ) {
        if self.is_closed(row) {
            return trellis.push(known_words::candidates(&self.hmm, row));
        }
        self.guesser.guess(clues, row, guessing);
        // The word counts as seen once, shared out among its likely tags.
        trellis.push(guessing.likeliest(self.options.any_tag).iter().map(|&(state, share)| {
            Candidate { state, score: hmm::quick_log(share) - self.hmm.log_total(state) }
        }));
    }

    /// Each pass fetches what the next one reads.
    fn look_up<'a>(&'a self, words: &Words, memory: &'a mut LookUpMemory) -> Vec<&'a [Candidate]> {
        let common =
            self.common.get_or_init(|| CommonWords::new(&self.hmm, |row| self.is_closed(row)));
        let LookUpMemory { keys, missing, others, trellis, guessing } = memory;
        let (table, word) =
            (self.hmm.emissions(), |at: usize| &words.symbols[words.spans[at].range()]);
        keys.clear();
        keys.extend(
            (0..words.spans.len())
                .map(|at| known_words::key(word(at)))
                .inspect(|&key| common.fetch(key)),
        );

        missing.resize(keys.len(), 0);
        let mut count = 0;
        let look_up = |(at, &key)| {
            let column = common.get(key);
            missing[count] = at;
            count += usize::from(column.is_empty());
            column
        };
        let mut columns: Vec<_> = keys.iter().enumerate().map(look_up).collect();

        others.clear();
        let unsettled = missing[..count].iter().filter(|&&at| !is_blank(word(at)));
        others.extend(
            unsettled.map(|&at| (at, table.locate(word(at)), self.guesser.locate(word(at)))),
        );
        for (_, place, clues) in &*others {
            table.fetch(*place);
            self.guesser.fetch(clues);
        }
        trellis.clear();
        for (at, place, clues) in &*others {
            self.push_column(table.find(*place, word(*at)), clues, guessing, trellis);
        }
        others.iter().zip(trellis.columns()).for_each(|(other, column)| columns[other.0] = column);
        if others.len() < count {
            columns.retain(|column| !column.is_empty());
        }
        columns
    }
}
