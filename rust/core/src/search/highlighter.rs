//! Highlights for Rust programs.

use std::ops::Range;

use super::matcher::Matcher;
use super::phrases::Phrase;
use super::query::{Options, Query, Quoted, Scope};
use super::snippets::snippets;
use super::terms::Workspace;
use crate::analysis::Analyzer;
use crate::text::{self, OffsetUnit};
use crate::{Result, Span};

/// Marks a query in the original text of its hits. Offsets are in bytes.
///
/// Use it in place of tantivy's `SnippetGenerator`, which assumes that tokens do not nest.
///
/// ```
/// # use hancut_core::{Model, Segmenter, analysis::Analyzer, search::Highlighter};
/// # let model = Model::from_bytes(hancut_data::MODEL)?;
/// # let analyzer = Analyzer::new(Segmenter::new(model.into(), None, Default::default())?);
/// let text = "南京市長江大橋通車了";
/// let spans = Highlighter::words(&analyzer, "长江的大桥")?.spans(text)?;
/// assert_eq!(&text[spans[0].clone()], "長江大橋");
/// # Ok::<(), hancut_core::Error>(())
/// ```
pub struct Highlighter {
    analyzer: Analyzer,
    matcher: Matcher,
    workspace: Workspace,
}

impl Highlighter {
    /// Marks each word of `query` and its other spellings, however the text is cut.
    pub fn words(analyzer: &Analyzer, query: &str) -> Result<Self> {
        let mut workspace = Workspace::default();
        let query =
            Query::new(analyzer, &text::from_str(query), Options::default(), &mut workspace)?;
        let ways = query.ways(Scope { is_any: true, is_loose: false });
        let matcher = Matcher::new(analyzer, ways, &[], false);
        Ok(Self { analyzer: analyzer.clone(), matcher, workspace })
    }

    /// Marks `query` only where it stands whole.
    pub fn phrase(analyzer: &Analyzer, query: &str) -> Result<Self> {
        let mut workspace = Workspace::default();
        let units = Quoted::new(analyzer, &text::from_str(query), &mut workspace)?.units;
        let phrase = Phrase { parts: vec![units], ..Phrase::default() };
        let matcher = Matcher::new(analyzer, [], &[phrase], false);
        Ok(Self { analyzer: analyzer.clone(), matcher, workspace })
    }

    /// The matches in `text`, sorted, with those that overlap or touch merged.
    pub fn spans(&mut self, text: &str) -> Result<Vec<Range<usize>>> {
        let codes = text::from_str(text);
        Ok(in_bytes(&codes, self.matcher.spans(&codes, &mut self.workspace)?))
    }

    /// The best `count` passages of `text`, best first, each of at most `length` characters.
    /// Each comes with the matches in it.
    pub fn snippets(
        &mut self,
        text: &str,
        count: usize,
        length: u32,
    ) -> Result<Vec<(String, Vec<Range<usize>>)>> {
        let codes = text::from_str(text);
        let marks = self.matcher.spans(&codes, &mut self.workspace)?;
        let found = snippets(&self.analyzer, &codes, true, &marks, count, length)?.into_iter();
        Ok(found
            .map(|found| (text::to_string(&found.text), in_bytes(&found.text, found.marks)))
            .collect())
    }
}

fn in_bytes(text: &[u32], spans: Vec<Span>) -> Vec<Range<usize>> {
    let offsets = OffsetUnit::Utf8.offsets(text);
    let offset = |at: u32| offsets[at as usize] as usize;
    spans.into_iter().map(|span| offset(span.start)..offset(span.end)).collect()
}
