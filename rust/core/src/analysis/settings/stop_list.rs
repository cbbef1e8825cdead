//! Stop lists: the bundled ones, and those of users as they really write them.

use super::fault;
use crate::Result;
use crate::text::encoding::without_comment;

const CHINESE: &str = include_str!("../stop_words_chinese.txt");
const ENGLISH: &str = include_str!("../stop_words_english.txt");

/// The words on one line of a stop list.
///
/// The line may be quoted, hold several words, or go on with a count or a comment. Signs stand for
/// themselves, and a space between English words is part of the entry.
pub fn stop_words_of(line: &str) -> Vec<&str> {
    let line = without_comment(line.trim()).trim_end();
    let has_word = line.contains(char::is_alphabetic);
    let is_chinese = line.contains(|c: char| c.is_alphabetic() && c > '\u{2E7F}');
    let separates = |c: char| {
        c == '\t' || has_word && ",，、;；".contains(c) || is_chinese && c.is_whitespace()
    };
    let cells = unquoted(line).split(separates).map(str::trim).filter(|cell| !cell.is_empty());
    let mut words: Vec<_> = cells.map(unquoted).collect();
    if words.iter().skip(1).any(|cell| cell.replace('.', "").parse::<u64>().is_ok()) {
        words.truncate(1);
    }
    words
}

fn unquoted(cell: &str) -> &str {
    let inside = |quote: char| {
        let word = cell.strip_prefix(quote)?.strip_suffix(quote)?.trim();
        Some(word).filter(|word| !word.is_empty() && !word.contains(quote))
    };
    inside('"').or_else(|| inside('\'')).map_or(cell, unquoted)
}

/// The words that a word of a stop list stands for: itself, or a bundled list.
pub(super) fn expand(word: &str) -> Result<Vec<&str>> {
    let list = match word.strip_prefix('_').and_then(|rest| rest.strip_suffix('_')) {
        Some("chinese") => CHINESE,
        Some("english") => ENGLISH,
        Some("none") => "",
        Some(name) if name.len() > 2 && name.bytes().all(|c| c.is_ascii_lowercase()) => {
            let known = "`_chinese_`, `_english_`, `_none_`";
            return Err(fault(&format!("unknown stop list `{word}`, expected one of"), known));
        }
        _ => return Ok(vec![word]),
    };
    let lines = list.lines().filter(|line| !line.starts_with('#'));
    Ok(lines.flat_map(str::split_whitespace).collect())
}
