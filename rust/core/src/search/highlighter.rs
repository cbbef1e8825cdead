//! Highlights for Rust programs.

use std::ops::Range;

use super::matcher::{Matcher, Phrase};
use super::query::QueryTerms;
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
    /// Marks each word of `query` and its synonyms, however the text is cut.
    pub fn words(analyzer: &Analyzer, query: &str) -> Result<Self> {
        let (units, terms) = analyze(analyzer, query)?;
        let runs = terms.words.iter().map(|word| units[word.units.clone()].to_vec());
        let runs = runs.chain(terms.synonyms.into_iter().flat_map(|found| found.alternatives));
        let words = terms.words.iter().map(|word| word.term.clone()).collect();
        Ok(Self::new(analyzer, words, runs))
    }

    /// Marks `query` only where it stands whole.
    pub fn phrase(analyzer: &Analyzer, query: &str) -> Result<Self> {
        Ok(Self::new(analyzer, Vec::new(), [analyze(analyzer, query)?.0].into_iter()))
    }

    fn new(
        analyzer: &Analyzer,
        words: Vec<String>,
        runs: impl Iterator<Item = Vec<String>>,
    ) -> Self {
        let phrases = runs.map(|run| Phrase { parts: vec![run], ..Phrase::default() }).collect();
        let matcher = Matcher::new(analyzer, words, Vec::new(), phrases);
        Self { analyzer: analyzer.clone(), matcher, workspace: Workspace::default() }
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

fn analyze(analyzer: &Analyzer, query: &str) -> Result<(Vec<String>, QueryTerms)> {
    let terms =
        QueryTerms::new(analyzer, &text::from_str(query), false, &mut Workspace::default())?;
    Ok((terms.units.iter().map(|unit| unit.term.clone()).collect(), terms))
}

fn in_bytes(text: &[u32], spans: Vec<Span>) -> Vec<Range<usize>> {
    let offsets = OffsetUnit::Utf8.offsets(text);
    let offset = |at: u32| offsets[at as usize] as usize;
    spans.into_iter().map(|span| offset(span.start)..offset(span.end)).collect()
}
