//! Folding of width, case and script, one character to one character.

use std::sync::LazyLock;

/// Each line: a Simplified character, then the characters that fold to it. Made from OpenCC.
const SIMPLIFIED_GROUPS: &str = include_str!("../../data/simplified.txt");

/// The first code point after the planes that hold Han characters.
const HAN_PLANES_END: usize = 0x4_0000;

/// Zero where a character stays, so that most of the table's pages are never touched.
static SIMPLIFIED: LazyLock<Box<[u32]>> = LazyLock::new(|| {
    let mut table = vec![0; HAN_PLANES_END].into_boxed_slice();
    for group in SIMPLIFIED_GROUPS.lines() {
        let target = group.chars().next().map_or(0, u32::from);
        group.chars().for_each(|variant| table[variant as usize] = target);
    }
    table
});

/// The folds of the Basic Multilingual Plane.
static FOLDED: LazyLock<Box<[u32]>> = LazyLock::new(|| (0..=0xFFFF).map(compute_fold).collect());

/// The Simplified form of a Traditional character; any other character as it is.
///
/// Where one Traditional character has two readings, both meet: 著 and 着 give 着, and 乾 and 干
/// give 干. So a word has one folded form, whichever script it was written in.
#[inline]
pub fn simplify(code: u32) -> u32 {
    match SIMPLIFIED.get(code as usize) {
        None | Some(0) => code,
        Some(&target) => target,
    }
}

/// The ASCII form of a full-width character; any other character as it is.
#[inline]
pub fn narrow(code: u32) -> u32 {
    match code {
        0x3000 => u32::from(b' '),
        0xFF01..=0xFF5E => code - 0xFEE0,
        _ => code,
    }
}

/// The narrow, lower-case, Simplified form of a character.
#[inline]
pub fn fold(code: u32) -> u32 {
    FOLDED.get(code as usize).copied().unwrap_or_else(|| compute_fold(code))
}

/// Appends the [`fold`] of each character of `text`.
pub fn fold_into(text: &[u32], folded: &mut Vec<u32>) {
    let table = &**FOLDED;
    let fold =
        |&code: &u32| table.get(code as usize).copied().unwrap_or_else(|| compute_fold(code));
    folded.extend(text.iter().map(fold));
}

fn compute_fold(code: u32) -> u32 {
    match char::from_u32(narrow(code)) {
        Some('ς') => 'σ'.into(),
        Some(c) if c.is_uppercase() => c.to_lowercase().next().map_or(code, u32::from),
        Some(c) => simplify(c.into()),
        None => code,
    }
}
