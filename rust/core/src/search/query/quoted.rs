//! Quoted text, which a document must hold unit for unit.

use std::ops::Range;

use crate::Result;
use crate::analysis::{Analyzer, Filtered, UnitKind};
use crate::search::terms::{Workspace, term, unit_texts};

/// The units of a phrase.
#[derive(Debug, PartialEq, Eq)]
pub struct Quoted {
    /// Each one's folded text.
    pub units: Vec<String>,
    /// Whether they are all punctuation, which finds nothing by itself.
    pub is_punctuation: bool,
    /// Whether a longer unit can end with the first, and start with the last.
    pub may_be_open: [bool; 2],
    /// The runs of units that have synonyms, in order, with the units of each synonym.
    pub synonyms: Vec<(Range<usize>, Vec<Vec<String>>)>,
}

impl Quoted {
    /// Analyzes `text`, unless it is past the analyzer's length limit.
    pub fn new(analyzer: &Analyzer, text: &[u32], workspace: &mut Workspace) -> Result<Self> {
        let synonyms = workspace.filter_and_find_synonyms(analyzer, text)?;
        let (filtered, units) = (&workspace.filtered, workspace.filtered.units());
        let synonyms = synonyms.iter().map(|found| {
            let others = found.alternatives.iter().map(|it| unit_terms(&Filtered::verbatim(it)));
            (filtered.units_in(found.span), others.collect())
        });
        Ok(Self {
            units: unit_terms(filtered),
            is_punctuation: units.iter().all(|unit| unit.kind == UnitKind::Mark),
            may_be_open: [units.first(), units.last()]
                .map(|unit| unit.is_some_and(|unit| unit.kind != UnitKind::Han)),
            synonyms: synonyms.collect(),
        })
    }
}

fn unit_terms(text: &Filtered) -> Vec<String> {
    unit_texts(text).map(term).collect()
}
