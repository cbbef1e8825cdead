//! Divides a long text into pieces that can be cut apart, with the same words as the whole.

use std::ops::Range;

use super::Segmenter;
use crate::Method;
use crate::methods::perceptron::CONTEXT;
use crate::text::fold::fold;
use crate::text::kind::may_cluster;
use crate::text::to_char;

/// A part of a text. Its words are those of `context` that start in `own`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    /// What to cut: `own`, and the text around it that bears on its words.
    pub context: Range<usize>,
    /// The pieces' own ranges follow each other, and cover the text.
    pub own: Range<usize>,
}

/// No word or atom reaches over these marks.
fn is_seam(code: u32) -> bool {
    matches!(to_char(code), '。' | '\r' | '\n')
}

impl Segmenter {
    /// Pieces of at least about `length` code units, which meet at a full stop or a line break.
    ///
    /// There is only one if a user word holds such a mark, or for a method other than the
    /// perceptron, since those let a choice bear on the next sentence.
    pub fn pieces<T: Copy + Into<u32>>(&self, text: &[T], length: usize) -> Vec<Piece> {
        let can_divide = text.len() > 2 * length
            && self.method() == Method::Perceptron
            && !self.user_words().entries().any(|(word, _)| word.iter().any(|&c| is_seam(fold(c))));
        // The LF of a CR LF is no start, and a few prefixed signs take in what follows them.
        let starts_atom =
            |&at: &usize| is_seam(text[at].into()) && !may_cluster(text[at - 1].into());
        let after =
            |at: usize, n| (at..text.len()).filter(starts_atom).nth(n).unwrap_or(text.len());
        let mut pieces = Vec::new();
        let mut start = 0;
        while pieces.is_empty() || start < text.len() {
            let end = if can_divide { after(start + length.max(1), 0) } else { text.len() };
            // Each seam is an atom, so this many of them give the perceptron all that it reads.
            let from = (1..start).rev().filter(starts_atom).nth(CONTEXT).unwrap_or(0);
            pieces.push(Piece { context: from..after(end, CONTEXT + 1), own: start..end });
            start = end;
        }
        pieces
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{Span, from_str};
    use crate::{Mode, Model};

    #[test]
    fn pieces_have_the_words_of_the_whole() {
        let model = Model::from_bytes(hancut_data::MODEL).unwrap();
        let segmenter = Segmenter::new(model.into(), None, Default::default()).unwrap();
        let cut = |text: &[u32], base: usize| {
            let mut words = Vec::new();
            segmenter.segment(text, Mode::Precise, &mut Default::default(), &mut words);
            let moved = |word: Span| base + word.range().start..base + word.range().end;
            Vec::from_iter(words.into_iter().map(moved))
        };
        let alphabet = from_str("。。\n\r 南京市长江大桥的和尚未结婚a1.\u{301}\u{600}");
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..2000 {
            let text = Vec::from_iter((0..80).map(|_| alphabet[random.usize(..alphabet.len())]));
            let words =
                segmenter.pieces(&text, 5).into_iter().flat_map(|Piece { context, own }| {
                    let words = cut(&text[context.clone()], context.start);
                    words.into_iter().filter(move |word| own.contains(&word.start))
                });
            assert_eq!(Vec::from_iter(words), cut(&text, 0));
        }
    }
}
