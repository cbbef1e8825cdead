//! The `mapping` character filter: rules of the form `from => to`, the longest match first.

use super::offsets::Rewriter;
use crate::Result;
use crate::analysis::settings::{Entries, RuleResult, check_entry_length};
use crate::analysis::trie::Trie;

#[derive(Debug)]
pub(crate) struct Mapping {
    replacements: Trie<Vec<u32>>,
    /// The most that a rule lengthens the text, as a factor.
    pub growth: usize,
}

impl Mapping {
    pub fn new(rules: &Entries, mut fold: impl FnMut(&str) -> Vec<u32>) -> Result<Self> {
        let mut mapping = Self { replacements: Trie::default(), growth: 1 };
        rules.try_for_each(|rule| mapping.add(rule, &mut fold))?;
        Ok(mapping)
    }

    fn add(&mut self, rule: &str, mut fold: impl FnMut(&str) -> Vec<u32>) -> RuleResult<()> {
        let (from, to) = rule.rsplit_once("=>").ok_or("a mapping is written `from => to`")?;
        let from = fold(&unescape(trim(from))?);
        let to = fold(&unescape(trim(to))?);
        if from.is_empty() {
            return Err("nothing is left of `=>`; write a space as \\u0020".into());
        }
        check_entry_length(&from)?;
        check_entry_length(&to)?;
        self.growth = self.growth.max(to.len().div_ceil(from.len()));
        if *self.replacements.entry(&from).get_or_insert(to.clone()) != to {
            return Err("an earlier rule maps the same text to something else".into());
        }
        Ok(())
    }

    pub fn apply(&self, text: &mut Rewriter) {
        let input = text.input();
        let mut at = 0;
        while at < input.len() {
            match self.replacements.longest_prefix(&input[at..]) {
                Some((length, replacement)) => {
                    text.replace(at..at + length, replacement.iter().copied());
                    at += length;
                }
                None => at += 1,
            }
        }
    }
}

/// As in Elasticsearch, a side may be a blank such as U+3000, if that is not ASCII.
fn trim(side: &str) -> &str {
    if side.trim().is_empty() { side.trim_ascii() } else { side.trim() }
}

/// Reads Java's escapes, as Elasticsearch does; two `\u` escapes may form one character.
fn unescape(side: &str) -> RuleResult<String> {
    let mut utf16 = Vec::new();
    let mut chars = side.chars();
    while let Some(c) = chars.next() {
        let literal = match c {
            '\\' => match chars.next().ok_or("a backslash is written \\\\")? {
                'u' => {
                    let digits: String = chars.by_ref().take(4).collect();
                    let unit = u16::from_str_radix(&digits, 16).ok();
                    let unit = unit.filter(|_| digits.len() == 4);
                    utf16.push(unit.ok_or("\\u takes four hexadecimal digits")?);
                    continue;
                }
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                'b' => '\u{8}',
                'f' => '\u{C}',
                other => other,
            },
            other => other,
        };
        utf16.extend_from_slice(literal.encode_utf16(&mut [0; 2]));
    }
    String::from_utf16(&utf16).map_err(|_| "a \\u escape is half of a surrogate pair".into())
}
