//! Unicode normalization, with a table for the characters that need no context.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use caseless::Caseless;
use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};
use unicode_properties::UnicodeEmoji;

use super::offsets::Rewriter;
use crate::analysis::settings::Form;
use crate::text::kind::{Kind, stand_in};

/// The most that any form lengthens a character (U+FDFA).
pub(crate) const MAX_GROWTH: usize = 18;

const UNSEEN: u16 = 0;
const NEEDS_CONTEXT: u16 = u16::MAX;

/// For each form, what a BMP character becomes. Filled on first sight, so start-up costs nothing.
static TABLES: [[AtomicU16; 1 << 16]; 3] =
    [const { [const { AtomicU16::new(UNSEEN) }; 1 << 16] }; 3];

impl Form {
    pub fn apply(self, text: &mut Rewriter) {
        let input = text.input();
        let table = &TABLES[self as usize];
        // Characters beyond the table share the entry of U+FFFF, which needs context.
        let index = |c: u32| stand_in(c).min(0xFFFF);
        let look_up = |c: u32| table[index(c) as usize].load(Relaxed);
        let is_plain = |c: u32| match look_up(c) {
            UNSEEN => self.learn(index(c)) != NEEDS_CONTEXT,
            entry => entry != NEEDS_CONTEXT,
        };
        // A common Han character stays as it is, like its stand-in.
        let convert = |c: u32| u32::from(look_up(c)) + (c - stand_in(c));
        let mut done = 0;
        while let Some(distance) = input[done..].iter().position(|&c| !is_plain(c)) {
            let at = done + distance;
            let joins = |&c: &u32| !is_plain(c) && joins_previous(c);
            let start = at - usize::from(distance > 0 && joins(&input[at]));
            done = at + 1 + input[at + 1..].iter().take_while(|c| joins(c)).count();
            text.convert_until(start, convert);
            let mut normal = self.normalize(&input[start..done]);
            if self == Self::NfkcCf && is_sign(input[start]) {
                keep_apart(input[..start].last(), &mut normal, input.get(done));
            }
            text.replace(start..done, normal);
        }
        text.convert_until(input.len(), convert);
    }

    #[cold]
    fn learn(self, c: u32) -> u16 {
        let entry = match self.normalize(&[c])[..] {
            [normal] if is_sign(c) && Kind::of(normal).is_alphanumeric() => NEEDS_CONTEXT,
            [normal @ 1..0xFFFF] if !joins_previous(c) => normal as u16,
            _ => NEEDS_CONTEXT,
        };
        TABLES[self as usize][c as usize].store(entry, Relaxed);
        entry
    }

    /// Normalizes one character and those that join it. Only the first can be a lone surrogate.
    fn normalize(self, cluster: &[u32]) -> Vec<u32> {
        let base = char::from_u32(cluster[0]);
        let mut normal = Vec::from_iter(base.is_none().then_some(cluster[0]));
        let chars = cluster.iter().filter_map(|&c| char::from_u32(c));
        match self {
            Self::Nfc => normal.extend(chars.nfc().map(u32::from)),
            Self::Nfkc => normal.extend(chars.nfkc().map(u32::from)),
            Self::NfkcCf => {
                let is_emoji = base.is_some_and(|c| !c.is_ascii() && c.is_emoji_char());
                let visible = chars.filter(|&c| !is_ignorable(c) || is_emoji && binds_emoji(c));
                normal.extend(visible.nfkd().default_case_fold().nfkc().map(u32::from));
            }
        }
        normal
    }
}

fn is_sign(c: u32) -> bool {
    !Kind::of(c).is_word()
}

/// Puts a space where a sign that has become letters or digits would run into its neighbour.
/// Otherwise Core™ would not be found by core, and ①2024 would be 12024.
fn keep_apart(before: Option<&u32>, sign: &mut Vec<u32>, after: Option<&u32>) {
    let merge = |edge: Option<&u32>, neighbour: Option<&u32>| {
        let [edge, neighbour] = [edge, neighbour].map(|c| c.map(|&c| Kind::of(c)));
        edge.is_some_and(Kind::is_alphanumeric) && edge == neighbour
    };
    if merge(sign.last(), after) {
        sign.push(' '.into());
    }
    if merge(sign.first(), before) {
        sign.insert(0, ' '.into());
    }
}

/// Whether a character may combine with the one before it, or only modifies that one.
fn joins_previous(c: u32) -> bool {
    let Some(c) = char::from_u32(c) else {
        return false;
    };
    let combines = |first: char| {
        canonical_combining_class(first) != 0
            || is_nfc_quick(std::iter::once(first)) == IsNormalized::Maybe
    };
    binds_emoji(c) || is_variation_selector(c) || c.nfkd().next().is_some_and(combines)
}

/// The joiner and the tag characters: without them, a family or a flag would fall apart.
fn binds_emoji(c: char) -> bool {
    matches!(c, '\u{200D}' | '\u{E0020}'..='\u{E007F}')
}

fn is_variation_selector(c: char) -> bool {
    matches!(c, '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}')
}

/// Unicode's `Default_Ignorable_Code_Point`.
fn is_ignorable(c: char) -> bool {
    matches!(
        u32::from(c),
        0xAD | 0x34F | 0x61C | 0x115F..=0x1160 | 0x17B4..=0x17B5 | 0x180B..=0x180F
            | 0x200B..=0x200F | 0x202A..=0x202E | 0x2060..=0x206F | 0x3164 | 0xFE00..=0xFE0F
            | 0xFEFF | 0xFFA0 | 0xFFF0..=0xFFF8 | 0x1BCA0..=0x1BCA3 | 0x1D173..=0x1D17A
            | 0xE0000..=0xE0FFF
    )
}
