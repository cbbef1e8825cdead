//! Viterbi over B, M, E and S on integer log-scores, unrolled for the valid transitions.

use std::hint::select_unpredictable;

/// The tag of a word's first atom.
pub const B: usize = 0;
/// The tag of an atom inside a word.
pub const M: usize = 1;
/// The tag of a word's last atom.
pub const E: usize = 2;
/// The tag of an atom that is a word by itself.
pub const S: usize = 3;

/// One atom's score for each tag.
pub type Scores = [i16; 4];
/// `transitions[a][b]` scores tag `b` after tag `a`. A text lies between two atoms tagged S.
pub type Transitions = [[i16; 4]; 4];

/// Far below any path's score, and far from overflow.
const IMPOSSIBLE: i64 = i64::MIN / 2;

/// Runs the recurrence and returns the last tag of the best path. For each atom, `back` gets two
/// bits for each tag: the best tag before it.
#[inline(always)]
fn forward(scores: &[Scores], transitions: &Transitions, back: &mut [u8]) -> usize {
    let after = transitions.map(|row| row.map(i64::from));
    let mut best = [IMPOSSIBLE, IMPOSSIBLE, IMPOSSIBLE, 0];
    let better = |best: &[i64; 4], [first, second]: [usize; 2], tag: usize| {
        let (one, other) = (best[first] + after[first][tag], best[second] + after[second][tag]);
        (one.max(other), first as u8 + u8::from(other > one))
    };
    for (score, back) in scores.iter().zip(back) {
        let steps = [
            better(&best, [E, S], B),
            better(&best, [B, M], M),
            better(&best, [B, M], E),
            better(&best, [E, S], S),
        ];
        best = std::array::from_fn(|tag| steps[tag].0 + i64::from(score[tag]));
        *back = steps[B].1 | steps[M].1 << 2 | steps[E].1 << 4 | steps[S].1 << 6;
    }
    better(&best, [E, S], S).1.into()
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
