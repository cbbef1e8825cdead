//! Synonyms in Solr's format.
//!
//! An entry is matched by its units, so it does not matter into how many words it is cut. Like a
//! dictionary entry, it breaks no word that the model is sure of: 和服 is not found in 产品和服务.

use std::ops::Range;

use foldhash::HashMap;

use super::term_filter::TermFilter;
use crate::analysis::Scratch;
use crate::analysis::char_filters::{Filtered, Folding};
use crate::analysis::settings::{Entries, RuleResult, check_entry_length};
use crate::analysis::tokens::{TokenKind, Tokens};
use crate::analysis::trie::{Node, Trie};
use crate::text::Span;
use crate::{Result, Segmenter};

/// Follows each unit of a key, so that `data base` is not `database`.
const UNIT_END: u32 = u32::MAX;
const LONE: &str = "this is a single entry; separate synonyms with commas";

/// A stretch of text that has synonyms.
#[derive(Clone, Debug, PartialEq)]
pub struct SynonymMatch {
    /// Where it is in [`Filtered::text`].
    pub span: Span,
    /// Whether the text itself still counts. It does not after a rule such as `a => b`.
    pub keeps_original: bool,
    /// The other forms, after the character filters.
    pub alternatives: Vec<Vec<u32>>,
}

/// An index into [`Synonyms::entries`].
type EntryId = usize;

#[derive(Debug)]
struct Entry {
    text: Vec<u32>,
    /// The rules that this entry sets off, as indexes into [`Synonyms::outputs`].
    rules: Vec<usize>,
}

pub(crate) struct Synonyms {
    segmenter: Segmenter,
    ids: Trie<EntryId>,
    entries: Vec<Entry>,
    /// What each rule gives. Stored once a rule, since a line of n entries has n² pairs.
    outputs: Vec<Vec<EntryId>>,
    /// The filters earlier in the chain, which entries and texts both pass.
    term_filters: Vec<TermFilter>,
}

impl Synonyms {
    /// With `expand`, each entry of `a, b, c` gives all three; without, the first.
    /// With `lenient`, faulty rules are skipped.
    pub fn new(
        rules: &Entries,
        (expand, lenient): (bool, bool),
        folding: &mut Folding,
        term_filters: &[TermFilter],
        segmenter: &Segmenter,
    ) -> Result<Self> {
        let mut synonyms = Self {
            segmenter: segmenter.clone(),
            ids: Trie::default(),
            entries: Vec::new(),
            outputs: Vec::new(),
            term_filters: term_filters.to_vec(),
        };
        rules.try_for_each(|rule| match synonyms.add_rule(rule, expand, folding) {
            Err(_) if lenient => Ok(()),
            result => result,
        })?;
        if rules.is_from_file() && !lenient {
            rules.try_for_each(check_separators)?;
        }
        // A lone entry may be a title, but a list of nothing else is a mistake.
        if synonyms.outputs.is_empty() && !lenient {
            let is_idle = |rule: &str| rule.trim().is_empty() || is_comment(rule);
            rules.try_for_each(|rule| if is_idle(rule) { Ok(()) } else { Err(LONE.into()) })?;
        }
        Ok(synonyms)
    }

    fn add_rule(&mut self, rule: &str, expand: bool, folding: &mut Folding) -> RuleResult<()> {
        let mut sides = Vec::new();
        for side in parse_rule(rule)? {
            let ids = side.iter().map(|entry| self.intern(folding.fold(entry)));
            sides.push(ids.collect::<RuleResult<Vec<_>>>()?);
        }
        let (Some(inputs), Some(outputs)) = (sides.first(), sides.last()) else {
            return Ok(());
        };
        for &input in inputs {
            let rules = &mut self.entries[input].rules;
            if rules.last() != Some(&self.outputs.len()) {
                rules.push(self.outputs.len());
            }
        }
        let gives_all = expand || sides.len() == 2;
        let count = if gives_all { outputs.len() } else { 1 };
        self.outputs.push(outputs[..count].to_vec());
        Ok(())
    }

    fn intern(&mut self, entry: &Filtered) -> RuleResult<EntryId> {
        check_entry_length(entry.text())?;
        let (mut key, mut text) = (Vec::new(), Vec::new());
        let mut previous_end = None;
        for unit in entry.units() {
            let chars = &entry.text()[unit.span.range()];
            key.extend_from_slice(&TermFilter::apply_all(&self.term_filters, chars));
            key.push(UNIT_END);
            if previous_end.replace(unit.span.end).is_some_and(|end| end < unit.span.start) {
                text.push(' '.into());
            }
            text.extend_from_slice(chars);
        }
        if key.is_empty() {
            return Err("the character filters leave nothing of an entry".into());
        }
        Ok(*self.ids.entry(&key).get_or_insert_with(|| {
            let rules = Vec::new();
            self.entries.push(Entry { text, rules });
            self.entries.len() - 1
        }))
    }

    /// The leftmost-longest matches, each as its positions and its entry.
    fn find(&self, text: &[u32], scratch: &Scratch) -> Vec<(Range<usize>, EntryId)> {
        let mut matches = Vec::new();
        let mut start = 0;
        while start < scratch.grid.units.len() {
            let longest = self.longest_at(start, text, scratch);
            start = longest.as_ref().map_or(start + 1, |(found, _)| found.end);
            matches.extend(longest);
        }
        matches
    }

    fn longest_at(
        &self,
        start: usize,
        text: &[u32],
        scratch: &Scratch,
    ) -> Option<(Range<usize>, EntryId)> {
        let (grid, cut) = (&scratch.grid, self.segmenter.last_cut(&scratch.segmenter));
        let is_word = |found: &Range<usize>| {
            grid.word_starts_at(found.start) && grid.word_ends_at(found.end)
                || cut.yields_to(grid.span_of(found.clone()))
        };
        let mut node = Node::ROOT;
        let nodes = grid.units[start..].iter().map_while(|unit| {
            let term = TermFilter::apply_all(&self.term_filters, &text[unit.span.range()]);
            node = self.ids.walk(self.ids.walk(node, &term)?, &[UNIT_END])?;
            Some(node)
        });
        (start + 1..)
            .zip(nodes)
            .filter_map(|(end, node)| Some((start..end, *self.ids.value(node)?)))
            .filter(|(found, id)| !self.entries[*id].rules.is_empty() && is_word(found))
            .last()
    }

    fn outputs_of(&self, id: EntryId) -> Vec<EntryId> {
        let rules = self.entries[id].rules.iter();
        let mut outputs: Vec<_> = rules.flat_map(|&rule| &self.outputs[rule]).copied().collect();
        outputs.sort_unstable();
        outputs.dedup();
        outputs
    }

    pub fn matches(&self, text: &[u32], scratch: &Scratch) -> impl Iterator<Item = SynonymMatch> {
        self.find(text, scratch).into_iter().map(|(positions, id)| {
            let outputs = self.outputs_of(id);
            let others = outputs.iter().filter(|&&output| output != id);
            SynonymMatch {
                span: scratch.grid.span_of(positions),
                keeps_original: outputs.contains(&id),
                alternatives: others.map(|&id| self.entries[id].text.clone()).collect(),
            }
        })
    }

    /// Adds one token for each form, the matched one included: a text and a query then share a
    /// term even if they hold different forms, each cut into several words.
    pub fn apply(&self, text: &Filtered, scratch: &Scratch, tokens: &mut Tokens) {
        let matches = self.find(text.text(), scratch);
        if matches.is_empty() {
            return;
        }
        let mut outputs = HashMap::default();
        let mut replaced = Vec::new();
        for (positions, id) in &matches {
            if !outputs.entry(*id).or_insert_with(|| self.outputs_of(*id)).contains(id) {
                replaced.push(positions);
            }
        }
        tokens.retain(|token, _| {
            let own = token.positions();
            let earlier = &replaced[..replaced.partition_point(|found| found.start <= own.start)];
            earlier.last().is_none_or(|found| found.end < own.end)
        });
        for (positions, id) in matches {
            for &output in &outputs[&id] {
                let term = TermFilter::apply_all(&self.term_filters, &self.entries[output].text);
                let token = scratch.grid.token(positions.clone(), TokenKind::Synonym);
                tokens.push_with_term(token, &term);
            }
        }
        tokens.sort_and_dedup();
    }
}

/// The one or two sides of a rule, each a list of entries; none for a comment. Full-width commas
/// and arrows count, and a backslash makes the next character plain.
fn parse_rule(rule: &str) -> RuleResult<Vec<Vec<String>>> {
    if is_comment(rule) {
        return Ok(Vec::new());
    }
    // A spreadsheet quotes a cell that holds commas.
    if rule.starts_with('"') && rule.ends_with('"') {
        return Err("rules are not quoted; remove the quotes, or write them as \\\"".into());
    }
    let mut sides = Vec::new();
    let (mut side, mut entry) = (Vec::new(), String::new());
    let mut chars = rule.chars().peekable();
    loop {
        let c = chars.next();
        let is_arrow =
            matches!(c, Some('=' | '＝')) && chars.next_if(|c| ">＞》".contains(*c)).is_some();
        match c {
            Some('\\') => entry.extend(chars.next()),
            Some(c) if !is_arrow && c != ',' && c != '，' => entry.push(c),
            _ => {
                side.extend(Some(entry.trim().to_owned()).filter(|entry| !entry.is_empty()));
                entry.clear();
                if is_arrow || c.is_none() {
                    sides.push(std::mem::take(&mut side));
                }
            }
        }
        if c.is_none() {
            break;
        }
    }
    let separates = |c: char| c.is_whitespace() || "、;；|".contains(c);
    match &sides[..] {
        [_, _, _, ..] => Err("a rule has at most one `=>`".into()),
        [from, to] if from.is_empty() || to.is_empty() => {
            Err("`=>` needs an entry on each side".into())
        }
        [only] if only.len() == 1 && only[0].contains(separates) => Err(LONE.into()),
        [only] if only.len() < 2 => Ok(Vec::new()),
        _ => Ok(sides),
    }
}

/// Refuses what a spreadsheet or a slip leaves inside an entry, which would then never match.
fn check_separators(rule: &str) -> RuleResult<()> {
    let is_quoted = |entry: &str| entry.len() > 2 && entry.starts_with('"') && entry.ends_with('"');
    let is_faulty = |entry: &&String| {
        entry.contains(['\t', '、', '；']) || entry.contains(" # ") || is_quoted(entry)
    };
    match parse_rule(rule)?.iter().flatten().find(is_faulty) {
        Some(entry) if !rule.contains('\\') => Err(format!(
            "{entry:?} would be one entry; separate synonyms with commas, without quotes or \
             comments, or put a backslash before the sign"
        )),
        _ => Ok(()),
    }
}

fn is_comment(rule: &str) -> bool {
    rule.trim_start().starts_with('#')
}
