//! The `stop` filter. A stop word is dropped into however many words it was cut.

use super::term_filter::TermFilter;
use crate::analysis::char_filters::Filtered;
use crate::analysis::tokens::{Token, Tokens};
use crate::analysis::trie::{Node, Trie};

pub(crate) struct StopWords {
    pub(super) words: Trie<()>,
    pub(super) ignore_case: bool,
    /// False keeps a stop word that ends the text: someone may still be typing a longer word.
    pub(super) remove_trailing: bool,
}

impl StopWords {
    pub(super) fn apply(&self, text: &Filtered, tokens: &mut Tokens) {
        let spared_end = (!self.remove_trailing).then_some(text.text().len() as u32);
        let ends_word = |node, last: &Token| {
            self.words.value(node).is_some() && Some(last.span.end) != spared_end
        };
        let (mut kept, mut dropped_until) = (0, 0);
        for at in 0..tokens.len() {
            let token = tokens.tokens[at];
            let node = self.walk(Node::ROOT, tokens.term(&token));
            if let Some(node) = node.filter(|&node| self.words.goes_on(node)) {
                let longer =
                    self.go_on(node, at, tokens).filter(|(node, last)| ends_word(*node, last));
                dropped_until = longer.fold(dropped_until, |end, (_, last)| end.max(last.span.end));
            }
            let is_stop = node.is_some_and(|node| ends_word(node, &token));
            tokens.tokens[kept] = token;
            kept += usize::from(!is_stop & (token.span.end > dropped_until));
        }
        tokens.tokens.truncate(kept);
    }

    /// Follows the words after the token `at`, for as long as they may spell a stop word with it.
    fn go_on<'a>(
        &'a self,
        mut node: Node,
        at: usize,
        tokens: &'a Tokens,
    ) -> impl Iterator<Item = (Node, &'a Token)> {
        let (mut last, mut later) = (&tokens.tokens[at], tokens.tokens[at + 1..].iter());
        std::iter::from_fn(move || {
            let position = last.position + last.position_length;
            let next = later
                .find(|next| next.position >= position)
                .filter(|next| next.position == position)?;
            if next.span.start > last.span.end {
                node = self.words.walk(node, &[' '.into()])?;
            }
            (node, last) = (self.walk(node, tokens.term(next))?, next);
            Some((node, last))
        })
    }

    #[inline(always)]
    fn walk(&self, from: Node, term: &[u32]) -> Option<Node> {
        if self.ignore_case {
            return self.walk_lower_case(from, term);
        }
        self.words.walk(from, term)
    }

    #[inline(never)]
    fn walk_lower_case(&self, from: Node, term: &[u32]) -> Option<Node> {
        self.words.walk(from, TermFilter::Lowercase.apply(term).as_deref().unwrap_or(term))
    }
}
