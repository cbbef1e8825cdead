//! Viterbi over B, M, E and S on integer log-scores, over the valid transitions only.

use std::hint::select_unpredictable;

use wide::i32x4;

use crate::methods::bmes::{B, E, M, S};

/// One atom's score for each tag.
pub type Scores = [i16; 4];
/// `transitions[a][b]` scores tag `b` after tag `a`. A text lies between two atoms tagged S.
pub type Transitions = [[i16; 4]; 4];

/// The two tags that may come before each tag.
const BEFORE: [[usize; 2]; 4] = [[E, S], [B, M], [B, M], [E, S]];
/// Far below any path's score, and far from overflow.
const IMPOSSIBLE: i32 = i32::MIN / 2;
/// After this many atoms the scores are moved back towards zero, long before they could overflow.
const RUN: usize = 4096;

/// From a bit for each tag, set if its second predecessor wins, to two bits for each: the winner.
const WINNERS: [u8; 16] = {
    let (mut table, mut at) = ([0; 16], 0);
    while at < 64 {
        let (bits, tag) = (at / 4, at % 4);
        table[bits] |= (BEFORE[tag][bits >> tag & 1] << (2 * tag)) as u8;
        at += 1;
    }
    table
};

/// Runs the recurrence, a tag in each lane, and returns the last tag of the best path. For each
/// atom, `back` gets two bits for each tag: the best tag before it.
#[inline(always)]
fn forward(scores: &[Scores], transitions: &Transitions, back: &mut [u8]) -> usize {
    let moves = |which: usize| {
        i32x4::new(std::array::from_fn(|tag| transitions[BEFORE[tag][which]][tag].into()))
    };
    let moves = [moves(0), moves(1)];
    let step = |best: i32x4, score: i32x4| {
        let via = |which: usize| {
            let before = std::array::from_fn(|tag| best.to_array()[BEFORE[tag][which]]);
            i32x4::new(before) + (moves[which] + score)
        };
        (via(0).max(via(1)), WINNERS[(via(0) - via(1)).to_bitmask() as usize % 16])
    };
    let mut best = i32x4::new([IMPOSSIBLE, IMPOSSIBLE, IMPOSSIBLE, 0]);
    for (scores, back) in scores.chunks(RUN).zip(back.chunks_mut(RUN)) {
        for (score, back) in scores.iter().zip(back) {
            (best, *back) = step(best, i32x4::new(score.map(i32::from)));
        }
        best -= i32x4::splat(best.to_array()[S]);
    }
    previous(step(best, i32x4::splat(0)).1, S)
}

#[inline(always)]
fn previous(back: u8, tag: usize) -> usize {
    usize::from(back) >> (2 * tag) & 3
}

/// Writes the best valid tag sequence to `tags`, which is as long as `scores`.
pub fn best_tags(scores: &[Scores], transitions: &Transitions, tags: &mut [u8]) {
    let mut tag = forward(scores, transitions, tags);
    for slot in tags.iter_mut().rev() {
        (*slot, tag) = (tag as u8, previous(*slot, tag));
    }
}

/// Appends where the best path's words end, counting from `offset`. `back` is as long as `scores`.
#[inline(always)]
pub fn cut(
    scores: &[Scores],
    transitions: &Transitions,
    back: &mut [u8],
    offset: usize,
    ends: &mut Vec<u32>,
) {
    let mut tag = forward(scores, transitions, back);
    let old_length = ends.len();
    ends.resize(old_length + scores.len() + 1, 0);
    // Filled from the far end. Every atom writes, and only a word's end moves on: no branch.
    let mut first = ends.len() - 1;
    for (at, &back) in back.iter().enumerate().rev() {
        ends[first] = (offset + at + 1) as u32;
        first -= select_unpredictable(tag >= E, 1, 0);
        tag = previous(back, tag);
    }
    ends.drain(old_length..=first);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path_score(tags: &[usize], scores: &[Scores], transitions: &Transitions) -> Option<i64> {
        let path: Vec<_> = [S].iter().chain(tags).chain(&[S]).copied().collect();
        let valid = path.windows(2).all(|pair| (pair[0] >= E) == matches!(pair[1], B | S));
        let moves = path.windows(2).map(|pair| transitions[pair[0]][pair[1]]);
        let emissions = tags.iter().zip(scores).map(|(&tag, score)| score[tag]);
        valid.then(|| moves.chain(emissions).map(i64::from).sum())
    }

    #[test]
    fn extreme_scores_do_not_overflow() {
        for (high, low) in [(i16::MAX, 0), (i16::MIN + 1, i16::MIN)] {
            let scores = [[high, low, low, low], [low, low, high, low]].repeat(50_000);
            let mut tags = vec![0; scores.len()];
            best_tags(&scores, &[[high; 4]; 4], &mut tags);
            assert_eq!(tags, [B as u8, E as u8].repeat(50_000));
        }
    }

    #[test]
    fn finds_a_best_path_as_brute_force_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let length = random.usize(1..=6);
            let mut four = || std::array::from_fn(|_| random.i16(-9..9));
            let transitions = std::array::from_fn(|_| four());
            let scores: Vec<_> = (0..length).map(|_| four()).collect();
            let paths = (0..1 << (2 * length))
                .map(|code: usize| (0..length).map(|at| code >> (2 * at) & 3).collect::<Vec<_>>());
            let best = paths.filter_map(|tags| path_score(&tags, &scores, &transitions)).max();

            let mut tags = vec![0; length];
            best_tags(&scores, &transitions, &mut tags);
            let tags: Vec<_> = tags.into_iter().map(usize::from).collect();
            assert_eq!(path_score(&tags, &scores, &transitions), best);

            let mut ends = vec![7];
            cut(&scores, &transitions, &mut vec![0; length], 7, &mut ends);
            let expected = (7..).zip([E].iter().chain(&tags)).filter(|&(_, &tag)| tag >= E);
            assert_eq!(ends, expected.map(|(end, _)| end).collect::<Vec<u32>>());
        }
    }
}
