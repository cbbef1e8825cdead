//! Grapheme clusters: what a reader takes for one character.

use unicode_segmentation::UnicodeSegmentation;

use crate::text::kind::may_cluster;
use crate::text::{MAX_TOKEN_LENGTH, to_string};

/// The end of the grapheme cluster that starts at `at`, at most [`MAX_TOKEN_LENGTH`] further on.
#[inline(always)]
pub fn grapheme_end(text: &[u32], at: usize) -> usize {
    match text[at..] {
        [first, second, ..] if may_cluster(first) || may_cluster(second) => {
            at + cluster_length(&text[at..])
        }
        _ => at + 1,
    }
}

/// Looks through a growing window, so that a long run of short clusters stays linear.
#[cold]
fn cluster_length(text: &[u32]) -> usize {
    let limit = text.len().min(MAX_TOKEN_LENGTH);
    let mut window = 2;
    loop {
        let visible = to_string(&text[..window]);
        let length = visible.graphemes(true).next().map_or(1, |cluster| cluster.chars().count());
        if length < window || window == limit {
            return length;
        }
        window = limit.min(window * 4);
    }
}
