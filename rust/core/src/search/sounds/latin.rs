//! The Latin words of a text, among which a misspelt or unfinished one is looked for.

use super::filter;
use crate::analysis::{Analyzer, UnitKind};
use crate::search::Workspace;
use crate::search::terms::term;
use crate::{Result, Span};

/// The folded runs of letters or of digits in `text`, each with its place in the original.
pub fn latin_units(
    analyzer: &Analyzer,
    text: &[u32],
    workspace: &mut Workspace,
) -> Result<Vec<(String, Span)>> {
    let filtered = &mut workspace.filtered;
    filter(analyzer, text, filtered)?;
    let units = (filtered.units().iter())
        .filter(|unit| matches!(unit.kind, UnitKind::Letters | UnitKind::Digits))
        .map(|unit| (term(&filtered.text()[unit.span.range()]), filtered.original(unit.span)));
    Ok(units.collect())
}

/// Whether adding, dropping, changing or swapping letters `edits` times makes one word the other.
pub fn is_similar(word: &str, other: &str, edits: usize) -> bool {
    word.chars().count().abs_diff(other.chars().count()) <= edits
        && strsim::osa_distance(word, other) <= edits
}
