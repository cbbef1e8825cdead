//! The analyzer as a tokenizer for tantivy.

use tantivy_tokenizer_api as api;

use super::{Analyzer, Scratch, Tokens};
use crate::text::{self, OffsetUnit};

/// An [`Analyzer`] to register with a tantivy index. Offsets are in bytes.
///
/// Rank on a field of [`new`](Self::new), and match quoted phrases on a field of
/// [`units`](Self::units): a phrase of words is found only where the text is cut as the query is.
/// Show hits with [`Highlighter`](crate::search::Highlighter): tantivy's own `SnippetGenerator`
/// assumes that tokens do not nest, so it suits only the field of units.
pub struct TantivyTokenizer {
    analyzer: Analyzer,
    scratch: Scratch,
    tokens: Tokens,
}

impl TantivyTokenizer {
    /// Gives the analyzer's tokens.
    pub fn new(analyzer: Analyzer) -> Self {
        Self { analyzer, scratch: Scratch::default(), tokens: Tokens::default() }
    }

    /// Gives the units that the analyzer's character filters leave, with no token filter.
    pub fn units(analyzer: &Analyzer) -> Self {
        Self::new(analyzer.units_only())
    }
}

impl Clone for TantivyTokenizer {
    fn clone(&self) -> Self {
        Self::new(self.analyzer.clone())
    }
}

impl api::Tokenizer for TantivyTokenizer {
    type TokenStream<'a> = TantivyTokenStream;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> TantivyTokenStream {
        let chars = text::from_str(text);
        self.analyzer.analyze(&chars, &mut self.scratch, &mut self.tokens);
        self.tokens.count_offsets_in(OffsetUnit::Utf8, &chars);
        let convert = |token| api::Token {
            text: text::to_string(self.tokens.term(token)),
            offset_from: token.offsets.start as usize,
            offset_to: token.offsets.end as usize,
            position: token.position as usize,
            position_length: token.position_length as usize,
        };
        let tokens: Vec<api::Token> = self.tokens.iter().map(convert).collect();
        TantivyTokenStream { rest: tokens.into_iter(), token: api::Token::default() }
    }
}

/// The tokens of one text.
pub struct TantivyTokenStream {
    rest: std::vec::IntoIter<api::Token>,
    token: api::Token,
}

impl api::TokenStream for TantivyTokenStream {
    fn advance(&mut self) -> bool {
        self.rest.next().map(|next| self.token = next).is_some()
    }

    fn token(&self) -> &api::Token {
        &self.token
    }

    fn token_mut(&mut self) -> &mut api::Token {
        &mut self.token
    }
}
