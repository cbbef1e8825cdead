//! Numbers, dates and quantities in Han characters, which are no more keywords than those in digits.

use crate::Tagger;
use crate::text::kind::Kind;
use crate::text::numerals::Numeral;
use crate::text::symbol::{self, Symbol};
use crate::text::to_char;

/// A word is a measure word if this share of its uses are as one. 本 and 只 are mostly other words.
const MIN_MEASURE_SHARE: f32 = 0.02;

/// What a character can be in a number.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Digit,
    /// A power of ten, or a number in Arabic digits.
    Magnitude,
    /// 第, a unit of dates, and the like. They make a number of any numeral that they go with.
    Affix,
}

fn part(symbol: Symbol) -> Option<Part> {
    Some(match (Numeral::of_any_style(symbol.into()), to_char(symbol.into())) {
        (Some(Numeral::Digit(_)), _) | (_, '几') => Part::Digit,
        (Some(Numeral::Magnitude(_)), _) | (_, '廿' | '卅') => Part::Magnitude,
        (_, c) if "第数多余点分之成倍半个年月日号".contains(c) => Part::Affix,
        _ if symbol::kind(symbol) == Kind::Number => Part::Magnitude,
        _ => return None,
    })
}

/// Whether a word is a number. Two or three bare digits are rather a name: 三七, 五一, 九一八.
pub fn is_number(word: &[Symbol]) -> bool {
    let has = |wanted| word.iter().any(|&symbol| part(symbol) == Some(wanted));
    word.iter().all(|&symbol| part(symbol).is_some())
        && (has(Part::Magnitude) || has(Part::Digit) && (has(Part::Affix) || word.len() > 3))
}

/// Whether a term is a numeral with its measure word, as 一本 and 半天 are, and no noun, as 百度 is.
pub fn is_quantity(term: &[Symbol], tagger: &Tagger) -> bool {
    let counts = |&&symbol: &&Symbol| {
        matches!(part(symbol), Some(Part::Digit | Part::Magnitude))
            || matches!(to_char(symbol.into()), '第' | '半' | '数' | '多')
    };
    let measure = &term[term.iter().take_while(counts).count()..];
    measure.len() < term.len()
        && tagger.share(measure, |tag| matches!(tag, "q" | "M")) >= MIN_MEASURE_SHARE
        && tagger.share(term, |tag| tag.starts_with(['n', 'N', 'j'])) < 0.5
}
