//! The Latin words of a text, among which a misspelt or unfinished one is looked for.

use crate::Result;
use crate::analysis::{Analyzer, UnitKind};
use crate::search::Workspace;
use crate::search::grams::{Gap, GramKind};
use crate::search::terms::term;

/// A shorter word is never corrected. In one of this length, letters are only swapped or missing.
const SHORT_WORD: usize = 3;
/// From this length on, a word may have two slips, if its first letter is right.
const LONG_WORD: usize = 6;

/// The folded runs of letters or of digits in `text`.
pub fn latin_units(
    analyzer: &Analyzer,
    text: &[u32],
    workspace: &mut Workspace,
) -> Result<Vec<String>> {
    let filtered = &mut workspace.filtered;
    analyzer.check(text)?;
    analyzer.filter_chars(text, filtered);
    let units = (filtered.units().iter())
        .filter(|unit| matches!(unit.kind, UnitKind::Letters | UnitKind::Digits));
    Ok(units.map(|unit| term(&filtered.text()[unit.span.range()])).collect())
}

/// The folded words of a query that could be misspelt, each with the most slips that it may have.
/// Stop words are left out, and so are letters beside a digit, which are a model number.
pub fn correctable(
    analyzer: &Analyzer,
    text: &[u32],
    workspace: &mut Workspace,
) -> Result<Vec<(String, usize)>> {
    let text = workspace.analyze(analyzer, text)?;
    let touch = |at: usize| {
        let pair = text.grams.get(at.wrapping_sub(1)).zip(text.grams.get(at));
        pair.is_some_and(|(a, b)| {
            b.gap == Gap::None && [a.kind, b.kind].contains(&GramKind::Number)
        })
    };
    let words = text.grams.iter().enumerate().filter(|&(at, gram)| {
        let is_kept = text.words.iter().any(|word| text.grams_in(word.span).contains(&at));
        let is_word = gram.kind == GramKind::Letters && gram.span.len() >= SHORT_WORD;
        is_word && is_kept && !touch(at) && !touch(at + 1)
    });
    Ok(words.map(|(at, gram)| (term(text.form(at).text), most_slips(gram.span.len()))).collect())
}

fn most_slips(length: usize) -> usize {
    if length < LONG_WORD { 1 } else { 2 }
}

/// Two for each letter that was added, dropped, changed or swapped, if few enough were. Typing fast
/// swaps letters more often than it changes one, so that counts one less.
pub(super) fn distance(typed: &str, meant: &str) -> Option<u32> {
    let [mut ours, mut theirs] = [typed, meant].map(|word| Vec::from_iter(word.chars()));
    let most = most_slips(ours.len());
    let is_close = ours.len().abs_diff(theirs.len()) <= most;
    let slips = is_close.then(|| strsim::osa_distance(typed, meant))?;
    let is_likely = match ours.len() {
        SHORT_WORD => {
            theirs.len() >= SHORT_WORD && ours.iter().all(|letter| theirs.contains(letter))
        }
        _ => slips == 1 || ours.first() == theirs.first(),
    };
    ours.sort_unstable();
    theirs.sort_unstable();
    (is_likely && (1..=most).contains(&slips)).then(|| 2 * slips as u32 - u32::from(ours == theirs))
}
