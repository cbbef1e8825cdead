//! Chinese numerals: which characters they are, the numbers that they spell, and the way back.

use super::{from_str, to_char, to_string};

const DIGITS: [char; 10] = ['零', '一', '二', '三', '四', '五', '六', '七', '八', '九'];
const MAGNITUDES: [(char, u64); 5] =
    [('亿', 100_000_000), ('万', 10_000), ('千', 1_000), ('百', 100), ('十', 10)];
/// The most characters that are read as one number.
const MAX_LENGTH: usize = 16;
/// Fewer digits in a row are a guess or a name, as 三四 and 五一 are.
const MIN_DIGIT_STRING: usize = 3;

/// What comes before a number to make it an ordinal.
pub const ORDINAL: u32 = '第' as u32;

/// What a folded character is in a number.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Numeral {
    /// From 0 to 9.
    Digit(u64),
    /// A power of ten.
    Magnitude(u64),
}

impl Numeral {
    /// An everyday numeral.
    #[inline]
    pub fn of(code: u32) -> Option<Self> {
        // Few characters are numerals. Comparing with all at once saves a branch for each.
        let c = to_char(code);
        let is_digit = DIGITS.iter().fold(false, |found, &digit| found | (digit == c));
        let is_magnitude = MAGNITUDES.iter().fold(false, |found, it| found | (it.0 == c));
        match c {
            _ if !(is_digit | is_magnitude | (c == '〇') | (c == '两')) => None,
            '〇' => Some(Self::Digit(0)),
            '两' => Some(Self::Digit(2)),
            c => (DIGITS.iter().position(|&digit| digit == c).map(|at| Self::Digit(at as u64)))
                .or(MAGNITUDES.iter().find(|(name, _)| *name == c).map(|it| Self::Magnitude(it.1))),
        }
    }

    /// That, or a numeral of cheques. Those are everyday characters too, as in 大陆 and 收拾.
    pub fn of_any_style(code: u32) -> Option<Self> {
        let mut formal = "壹贰叁肆伍陆柒捌玖拾佰仟".chars().zip("一二三四五六七八九十百千".chars());
        let plain = formal.find(|&(formal, _)| u32::from(formal) == code);
        Self::of(plain.map_or(code, |(_, plain)| plain.into()))
    }
}

/// The longest number that `text` starts with: its length, and its digits.
pub fn read(text: &[u32]) -> Option<(usize, String)> {
    let numerals: Vec<_> = text.iter().take(MAX_LENGTH).map_while(|&c| Numeral::of(c)).collect();
    (1..=numerals.len()).rev().find_map(|length| {
        let (numerals, text) = (&numerals[..length], &text[..length]);
        let digits = match numerals {
            [Numeral::Digit(digit)] => digit.to_string(),
            _ => digit_string(numerals, text).or_else(|| {
                let value = value(numerals)?;
                let (written, full) = (plainly(text), spell(value));
                (written == full || written == shortened(&full)).then(|| value.to_string())
            })?,
        };
        Some((length, digits))
    })
}

/// The usual ways to write some digits in Chinese: as a number, and digit by digit as in a year.
pub fn spellings(digits: &str) -> Vec<Vec<u32>> {
    let Some(value) = digits.parse().ok().filter(|_| digits.len() <= MAX_LENGTH / 2) else {
        return Vec::new();
    };
    let full = spell(value);
    let number = shortened(&full);
    let mut forms = vec![number.to_owned()];
    if let Some(rest) = number.strip_prefix('二').filter(|rest| !rest.starts_with('十')) {
        forms.push(format!("两{rest}"));
    }
    if digits.len() >= MIN_DIGIT_STRING {
        let each = digits.chars().filter_map(|digit| Some(DIGITS[digit.to_digit(10)? as usize]));
        let each = String::from_iter(each);
        forms.extend([each.replace('零', "〇"), each]);
    }
    forms.dedup();
    forms.iter().map(|form| from_str(form)).collect()
}

/// A number in ASCII digits, with its decimal point moved to the right.
pub fn shifted(number: &[u32], places: usize) -> Option<Vec<u32>> {
    let number = Some(to_string(number)).filter(|number| number.is_ascii())?;
    let (whole, fraction) = number.split_once('.').unwrap_or((&number, ""));
    let fraction = format!("{:0<places$}", fraction.trim_end_matches('0'));
    let whole = whole.replace(',', "") + &fraction[..places];
    let whole = &whole[whole.find(|digit| digit != '0').unwrap_or(whole.len() - 1)..];
    Some(from_str(format!("{whole}.{}", &fraction[places..]).trim_end_matches('.')))
}

/// A large round number as digits and 万 or 亿: 15000 is 1.5万.
pub fn mixed_spelling(digits: &str) -> Option<Vec<u32>> {
    let value: u64 = digits.parse().ok().filter(|value| value % 100 == 0)?;
    let &(name, magnitude) = MAGNITUDES[..2].iter().find(|(_, it)| value >= *it)?;
    Some(from_str(&format!("{}{name}", value as f64 / magnitude as f64)))
}

fn digit_string(numerals: &[Numeral], text: &[u32]) -> Option<String> {
    let digits = numerals.iter().map(|numeral| match numeral {
        Numeral::Digit(digit) => char::from_digit(*digit as u32, 10),
        Numeral::Magnitude(_) => None,
    });
    let may_be = numerals.len() >= MIN_DIGIT_STRING && !text.contains(&'两'.into());
    digits.collect::<Option<_>>().filter(|_| may_be)
}

/// The value that `numerals` have if they are well formed.
fn value(numerals: &[Numeral]) -> Option<u64> {
    let magnitudes = numerals.iter().enumerate().filter_map(|(at, numeral)| match *numeral {
        Numeral::Magnitude(magnitude) => Some((magnitude, at)),
        Numeral::Digit(_) => None,
    });
    match (magnitudes.max(), numerals.last()) {
        (Some((magnitude, at)), _) => {
            let count = value(&numerals[..at])?.max(1).checked_mul(magnitude)?;
            count.checked_add(value(&numerals[at + 1..])?)
        }
        (None, Some(&Numeral::Digit(digit))) => Some(digit),
        (None, _) => Some(0),
    }
}

fn spell(number: u64) -> String {
    let Some(&(name, magnitude)) = MAGNITUDES.iter().find(|(_, it)| number >= *it) else {
        return DIGITS[number as usize].into();
    };
    let rest = match number % magnitude {
        0 => String::new(),
        rest if rest < magnitude / 10 => format!("零{}", spell(rest)),
        rest => spell(rest),
    };
    format!("{}{name}{rest}", spell(number / magnitude))
}

/// 十四 for 一十四.
fn shortened(number: &str) -> &str {
    number.strip_prefix('一').filter(|rest| rest.starts_with('十')).unwrap_or(number)
}

/// With 零 for 〇, and 二 for a 两 that counts hundreds or more. Elsewhere 两 is a measure.
fn plainly(text: &[u32]) -> String {
    let counts = |at: usize| {
        let next = text.get(at + 1).and_then(|&code| Numeral::of(code));
        matches!(next, Some(Numeral::Magnitude(100..)))
    };
    let plain = |(at, &code)| match to_char(code) {
        '〇' => '零',
        '两' if counts(at) => '二',
        other => other,
    };
    text.iter().enumerate().map(plain).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_reads_back() {
        let mut rng = fastrand::Rng::with_seed(2);
        for number in (0..1200).chain((0..500).map(|_| rng.u64(..100_000_000))) {
            let digits = number.to_string();
            for form in spellings(&digits) {
                assert_eq!(read(&form), Some((form.len(), digits.clone())));
            }
        }
    }

    #[test]
    fn a_number_ends_where_its_grammar_does() {
        for (text, length, digits) in [
            ("一百零五条", 4, "105"),
            ("一十四", 3, "14"),
            ("十万零一", 4, "100001"),
            ("十一两件", 2, "11"),
            ("三四天", 1, "3"),
            ("二〇二四年", 4, "2024"),
        ] {
            assert_eq!(read(&from_str(text)), Some((length, digits.into())), "{text}");
        }
        assert_eq!(read(&from_str("千万")), None);
    }
}
