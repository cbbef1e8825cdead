//! Quantities: a number with its measure word, or after 第.

use std::ops::Range;
use std::sync::LazyLock;

use super::{Spelling, numerals};
use crate::analysis::trie::{Node, Trie};
use crate::search::grams::{GramKind, TermBuffer, WHOLE};
use crate::search::terms::Analyzed;
use crate::text::numerals::ORDINAL;
use crate::text::{Span, to_char};

/// The words that the bundled model's tagger takes for measures, and the units that take 个.
static MEASURE_WORDS: LazyLock<Trie<()>> = LazyLock::new(|| {
    let tagged = include_str!("../../../data/measure_words.txt");
    Trie::of_words(&format!("{tagged} 个世纪 个季度 个月 个星期 个工作日 个小时 个钟头 个百分点"))
});
/// The words that only look like a quantity, such as 一起 and 十分.
static IDIOMS: LazyLock<Trie<()>> =
    LazyLock::new(|| Trie::of_words(include_str!("../../../data/idioms.txt")));

/// Where a quantity or an ordinal that starts with the gram `at` may end, the shortest first.
/// Any text that holds it has the terms of its number, whatever stands around it.
pub fn quantity_ends(text: &Analyzed, spellings: &[Spelling], at: usize) -> Vec<usize> {
    let start = at + usize::from(is_ordinal(text, at + 1));
    let (end, is_number) = match starting_at(spellings, start) {
        _ if text.grams[start].kind == GramKind::Number => (start + 1, start > at),
        Some(numeral) if numeral.text[0] != WHOLE => (numeral.grams.end, numeral.joins[0]),
        _ => return Vec::new(),
    };
    let measures = |end| measure_ends(text, end).filter(move |_| text.touches(end));
    let plain = measures(end).filter(|&it| is_number || !is_idiom(text, start..it));
    let mut ends = Vec::from_iter(is_number.then_some(end).into_iter().chain(plain));
    if let Some((end, _)) = numerals::magnitudes(text, start).filter(|_| text.touches(start + 1)) {
        let over = end + usize::from(is_over(text, end));
        ends.extend([end, over].into_iter().chain(measures(over)));
        ends.sort_unstable();
    }
    ends
}

/// Visits a term for each quantity that one bigram does not hold, or 72小时 would find a text with
/// 72小项 and 12小时. The 1日 of 7月1日 gets one with its month.
pub fn for_each_term(text: &Analyzed, mut visit: impl FnMut(Span, &[u32])) {
    let (mut at, mut term) = (0, TermBuffer::new());
    // The quantity that ended last: its end, and its number with its measure word.
    let mut larger = (0, TermBuffer::new());
    while at < text.grams.len() {
        let Some((end, digits)) = numerals::number_at(text, at) else {
            at += 1;
            continue;
        };
        let start = at - usize::from(is_ordinal(text, at));
        let whole = (larger.0 == start && text.is_joined(start)).then(|| larger.1.clone());
        for measure_end in measure_ends(text, end) {
            let measure = text.joined(end..measure_end);
            let mut emit = |first: usize, before: &[u32]| {
                term.clear();
                [before, &digits, &measure].iter().for_each(|part| term.extend_from_slice(part));
                visit(text.span_of(first..measure_end), &term);
            };
            if let Some(whole) = whole.as_ref().filter(|whole| is_part(&measure, whole)) {
                emit(start - 1, whole);
            }
            if start < at {
                emit(start, &[ORDINAL]);
            }
            if measure.len() > 1 {
                emit(at, &[]);
            } else {
                larger = (measure_end, digits.iter().chain(&measure).copied().collect());
            }
        }
        at = end;
    }
}

/// Whether a measure word counts the parts of a quantity.
fn is_part(measure: &[u32], whole: &[u32]) -> bool {
    let pair = [whole[whole.len() - 1], measure[0]].map(to_char);
    measure.len() == 1
        && matches!(
            pair,
            ['年', '月'] | ['月', '日' | '号'] | ['时' | '点', '分'] | ['条', '款' | '项']
        )
}

/// Whether the gram `at` is the 多 of 3万多人, or its 余.
pub(super) fn is_over(text: &Analyzed, at: usize) -> bool {
    text.touches(at) && matches!(to_char(text.form(at).text[0]), '多' | '余')
}

/// The number among some spellings that starts with the gram `at`. Numbers come first, in order.
fn starting_at(spellings: &[Spelling], at: usize) -> Option<&Spelling> {
    let earlier = spellings.partition_point(|it| it.kind != GramKind::Han && it.grams.start < at);
    spellings.get(earlier).filter(|it| it.kind == GramKind::Number && it.grams.start == at)
}

pub(super) fn is_idiom(text: &Analyzed, grams: Range<usize>) -> bool {
    IDIOMS.get(&text.joined(grams)).is_some()
}

/// The ends of the measure words that follow a number which ends `at`, the shortest first.
pub(super) fn measure_ends<'a>(text: &'a Analyzed, at: usize) -> impl Iterator<Item = usize> + 'a {
    let mut node = Node::ROOT;
    let nodes = (at..).take_while(|&at| text.is_joined(at)).map_while(move |at| {
        node = MEASURE_WORDS.walk(node, text.form(at).text)?;
        Some((at + 1, node))
    });
    nodes.filter_map(|(end, node)| MEASURE_WORDS.value(node).map(|()| end))
}

/// Whether 第 stands before the gram `at`.
pub(super) fn is_ordinal(text: &Analyzed, at: usize) -> bool {
    text.is_joined(at) && text.form(at - 1).text == [ORDINAL]
}
