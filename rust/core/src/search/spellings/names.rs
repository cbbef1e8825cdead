//! The `names` filter: a foreign name with or without its dot, as 达·芬奇 and 达芬奇.
//!
//! The dot parts no bigram. It still has a position, so a quoted phrase must have it right.

use crate::Span;
use crate::search::grams::{Gap, GramKind};
use crate::search::terms::Analyzed;

/// Visits each three characters around a dot, since a word of three is otherwise found as a phrase.
pub fn for_each_term(text: &Analyzed, mut visit: impl FnMut(Span, &[u32])) {
    for (at, grams) in text.grams.windows(3).enumerate() {
        if (grams[1].gap == Gap::Dot || grams[2].gap == Gap::Dot)
            && grams[1..].iter().all(|gram| gram.is_joined)
            && grams.iter().all(|gram| gram.kind == GramKind::Han)
        {
            visit(text.span_of(at..at + 3), &text.joined(at..at + 3));
        }
    }
}
