//! Numbers and dates in Han characters, which are no more keywords than those in digits.

use crate::text::kind::Kind;
use crate::text::symbol::{self, Symbol};
use crate::text::to_char;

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
    Some(match to_char(symbol.into()) {
        '〇' | '零' | '一' | '二' | '两' | '三' | '四' | '五' | '六' | '七' | '八' | '九' => {
            Part::Digit
        }
        '壹' | '贰' | '叁' | '肆' | '伍' | '陆' | '柒' | '捌' | '玖' | '几' => {
            Part::Digit
        }
        '十' | '廿' | '卅' | '百' | '千' | '万' | '亿' | '拾' | '佰' | '仟' => {
            Part::Magnitude
        }
        '第' | '数' | '多' | '余' | '点' | '分' | '之' | '成' | '倍' | '半' | '个' => {
            Part::Affix
        }
        '年' | '月' | '日' | '号' => Part::Affix,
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
