//! Other spellings. Each filter finds stretches of a text that have a canonical spelling.
//!
//! Documents and queries both get that spelling's terms beside the written ones. The spelling as
//! typed thus shares more terms with the query, and ranks first.

pub(super) mod commas;
pub(super) mod identifiers;
pub(super) mod names;
pub(super) mod numerals;
pub(super) mod quantities;
pub(super) mod regional;

use std::ops::Range;

use super::grams::{Form, Gram, GramKind, TermBuffer};
use super::terms::Analyzed;
use crate::Span;

/// The canonical spelling of some grams. It takes their place as one gram would.
pub(super) struct Spelling {
    pub grams: Range<usize>,
    pub text: Vec<u32>,
    pub kind: GramKind,
    /// Whether it is a term by itself. A lone 一 is too common for that.
    pub stands_alone: bool,
    /// Whether it makes a bigram with the gram before it, and with the one after.
    pub joins: [bool; 2],
}

impl Spelling {
    /// Those of a text, by each filter of its analyzer. `with_canonical` also gives those that are
    /// written so already, as a query needs them.
    pub fn find_all(text: &Analyzed, with_canonical: bool) -> Vec<Self> {
        let (filters, mut found) = (text.analyzer.spellings(), Vec::new());
        if filters.numerals {
            numerals::find(text, &mut found);
        }
        if filters.regional {
            regional::find(text, with_canonical, &mut found);
        }
        found
    }

    pub fn form(&self, text: &Analyzed) -> Form<'_> {
        let (first, last) = (text.grams[self.grams.start], text.grams[self.grams.end - 1]);
        let gram = Gram {
            span: Span { end: last.span.end, ..first.span },
            kind: self.kind,
            is_joined: first.is_joined && self.joins[0],
            ..first
        };
        Form { text: &self.text, gram, is_word: self.kind == GramKind::Han }
    }

    /// Visits its own term, and all of it with each neighbour. A bigram of one of its characters
    /// could be a word that the text does not have: 在義大利 would hold 在意.
    pub fn for_each_term(&self, text: &Analyzed, mut visit: impl FnMut(Span, &[u32])) {
        let (form, mut term) = (self.form(text).whole(), TermBuffer::new());
        if form.gram.is_joined {
            visit(text.form(self.grams.start - 1).write_bigram(form, &mut term), &term);
        }
        if self.stands_alone {
            form.write(&mut term);
            visit(form.gram.span, &term);
        }
        if self.joins[1] && text.is_joined(self.grams.end) {
            visit(form.write_bigram(text.form(self.grams.end), &mut term), &term);
        }
    }
}
