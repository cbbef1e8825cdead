//! The `variants` character filter: radicals, old forms of characters, and the dots of names.

use std::sync::LazyLock;

use super::offsets::Rewriter;

/// Each line: a standard character, then the characters that fold to it.
const GROUPS: &str = include_str!("../../../data/variants.txt");

struct Table {
    /// Each variant with its standard form, sorted.
    pairs: Vec<(u32, u32)>,
    /// One bit for each variant, by the low 16 bits of its code point. Most look-ups end here.
    marks: [u64; 1 << 10],
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table { pairs: Vec::new(), marks: [0; _] };
    for mut group in GROUPS.lines().map(|line| line.chars().map(u32::from)) {
        let standard = group.next().unwrap_or_default();
        for variant in group {
            table.pairs.push((variant, standard));
            table.marks[usize::from(variant as u16 / 64)] |= 1 << (variant % 64);
        }
    }
    table.pairs.sort_unstable();
    table
});

pub(super) fn apply(text: &mut Rewriter) {
    let Table { pairs, marks } = &*TABLE;
    for (at, &code) in text.input().iter().enumerate() {
        if marks[usize::from(code as u16 / 64)] >> (code % 64) & 1 == 1
            && let Ok(found) = pairs.binary_search_by_key(&code, |pair| pair.0)
        {
            text.replace(at..at + 1, [pairs[found].1]);
        }
    }
}
