//! The `regional` filter: the words and spellings of Taiwan and Hong Kong, as the mainland has them.
//!
//! 滑鼠 is 鼠标, and 計畫 is 计划. Many such words are other, ordinary words on the mainland, so they
//! count only in Traditional text: 資料 is 数据, but 资料 is not. A short text that has no character
//! to tell its script by is taken as Simplified.

use std::sync::LazyLock;

use super::Spelling;
use crate::Span;
use crate::analysis::trie::{Node, Trie};
use crate::search::grams::GramKind;
use crate::search::terms::Analyzed;
use crate::text::from_str;

/// Each line: a word of the mainland, and then its other spellings by [`Usage`], with bars between.
const TABLE: &str = include_str!("../../../data/regional.txt");
/// How far to look on each side of a word, to tell the script.
const CONTEXT: u32 = 24;
/// In Traditional text about a third of the characters fold. In Simplified, only a few such as 著.
const FOLDED_ONE_IN: usize = 8;

/// How a spelling is used on the mainland, in a sense of its own.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Usage {
    Never,
    Seldom,
    Ordinary,
}

#[derive(Default)]
struct Entry {
    /// The mainland words that it stands for.
    canonical: Vec<(&'static str, Usage)>,
    /// If it is a mainland word, the rest of its line.
    others: &'static str,
}

static WORDS: LazyLock<Trie<Entry>> = LazyLock::new(|| {
    let mut words = Trie::<Entry>::default();
    for (canonical, others) in TABLE.lines().filter_map(|line| line.split_once(' ')) {
        words.entry(&from_str(canonical)).get_or_insert_default().others = others;
        for (other, usage) in spellings_in(others) {
            let entry = words.entry(&from_str(other)).get_or_insert_default();
            entry.canonical.push((canonical, usage));
        }
    }
    words
});

/// Each match is the longest from the start of a word to the end of one.
pub fn find(text: &Analyzed, with_canonical: bool, found: &mut Vec<Spelling>) {
    let (chars, mut reach) = (text.filtered.text(), 0);
    for start in text.grams.iter().map(|gram| gram.span.start) {
        let opening = chars.get(start as usize..start as usize + 2);
        if start < reach || opening.and_then(|two| WORDS.walk(Node::ROOT, two)).is_none() {
            continue;
        }
        let matches = WORDS.prefixes(&chars[start as usize..]);
        let spans = matches.map(|(length, it)| (Span { start, end: start + length as u32 }, it));
        let Some((span, entry)) =
            spans.filter(|(span, _)| text.is_aligned(*span) == [true; 2]).last()
        else {
            continue;
        };
        let grams = text.grams_in(span);
        if text.span_of(grams.clone()) != span {
            continue;
        }
        reach = span.end;
        let meant =
            entry.canonical.iter().filter(|it| it.1 == Usage::Never || is_traditional(text, span));
        let own = (with_canonical && !entry.others.is_empty()).then(|| chars[span.range()].into());
        found.extend(meant.map(|it| from_str(it.0)).chain(own).map(|text| Spelling {
            grams: grams.clone(),
            text,
            kind: GramKind::Han,
            stands_alone: true,
            joins: [true; 2],
        }));
    }
}

/// The other spellings of a mainland word.
pub fn other_spellings(canonical: &[u32]) -> impl Iterator<Item = (Vec<u32>, Usage)> + use<> {
    let others = WORDS.get(canonical).map_or("", |entry| entry.others);
    spellings_in(others).map(|(other, usage)| (from_str(other), usage))
}

fn spellings_in(line: &str) -> impl Iterator<Item = (&str, Usage)> {
    let lists = line.split('|').zip([Usage::Never, Usage::Seldom, Usage::Ordinary]);
    lists.flat_map(|(list, usage)| list.split_whitespace().map(move |it| (it, usage)))
}

fn is_traditional(text: &Analyzed, word: Span) -> bool {
    let (filtered, chars) = (text.filtered, text.filtered.text());
    let folded = |span: Span| span.range().filter(|&at| filtered.unfolded(at) != chars[at]).count();
    let end = (word.end + CONTEXT).min(chars.len() as u32);
    let context = Span { start: word.start.saturating_sub(CONTEXT), end };
    let han = text.grams[text.grams_in(context)].iter().filter(|gram| gram.kind == GramKind::Han);
    folded(word) > 0 || folded(context) >= han.count().div_ceil(FOLDED_ONE_IN).max(2)
}
