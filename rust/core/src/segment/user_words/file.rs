//! Dictionary files: jieba's `word [frequency] [tag]`, IK's word a line, or tab-separated columns.

use std::sync::Arc;

use super::{Changes, Entry, Role};
use crate::text::fold::narrow;
use crate::text::to_char;
use crate::{Error, Result};

const CSV_MARKS: [char; 2] = [',', ';'];

/// How to take a file's entries. A frequency of 0 always bans its word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// All have this role, and a line that could mean two things is an error.
    As(Role),
    /// As jieba does: an entry with a frequency is a hint, and one without is forced.
    Jieba,
}

#[derive(Default)]
struct Row<'a> {
    word: &'a str,
    frequency: Option<u32>,
    tag: Option<&'a str>,
    /// What was taken for the frequency may be part of the word, as in `iPhone 15`.
    doubtful: bool,
}

/// Reads the dictionary `text`. Errors name `source` and the line.
pub fn parse(text: &str, source: &str, reading: Reading) -> Result<Changes> {
    let mut changes = Changes::default();
    let (mut word, mut last_tag) = (Vec::new(), None::<Arc<str>>);
    let (mut first_doubt, mut with_frequency, mut without_frequency) = (None, false, false);
    let fail = |number, why: String| Error::Dictionary(format!("{source}, line {number}: {why}"));
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.trim_start_matches(is_blank);
        if line.is_empty() || line.starts_with("# ") {
            continue;
        }
        let row = parse_row(line, reading).map_err(|why| fail(number, why))?;
        if !row.doubtful {
            *(if row.frequency.is_some() { &mut with_frequency } else { &mut without_frequency }) =
                true;
        } else if row.word.contains(is_blank) {
            return Err(fail(number, doubt(line, row.word)));
        } else {
            first_doubt = first_doubt.or(Some((number, line, row.word)));
        }
        let role = match (row.frequency, reading) {
            (Some(0), _) => Role::Banned,
            (_, Reading::As(role)) => role,
            (Some(_), Reading::Jieba) => Role::Hint,
            (None, Reading::Jieba) => Role::Forced,
        };
        if row.tag != last_tag.as_deref() {
            last_tag = row.tag.map(Arc::from);
        }
        word.clear();
        word.extend(row.word.chars().map(u32::from));
        let entry = Entry { role, frequency: row.frequency.unwrap_or(0), tag: last_tag.clone() };
        changes.push(&word, entry).map_err(|error| fail(number, error.to_string()))?;
    }
    // Where every other line has a frequency, so has the doubtful one.
    match first_doubt {
        Some((number, line, word)) if without_frequency || !with_frequency => {
            Err(fail(number, doubt(line, word)))
        }
        _ => Ok(changes),
    }
}

fn doubt(line: &str, word: &str) -> String {
    format!(
        "{:?} could be one word, or the word {word:?} and its frequency; \
         put the word in double quotes",
        line.trim_end()
    )
}

/// Files that were joined have a byte-order mark in the middle.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{FEFF}'
}

fn parse_row(line: &str, reading: Reading) -> std::result::Result<Row<'_>, String> {
    if line.contains('\0') {
        return Err(
            "it holds NUL characters; if the file is UTF-16, give that as its encoding".to_owned()
        );
    }
    let quoted = split_quoted(line);
    if quoted.is_some_and(|(_, columns)| columns.starts_with(CSV_MARKS)) {
        return Err(looks_like_csv(line));
    }
    // A tab at the line's end closes a word such as `Nova Pad 7`, but is a stray after `云计算 5`.
    let tabbed = || {
        let is_column = |(word, rest): &(&str, &str)| {
            !rest.trim_matches(is_blank).is_empty() || parse_spaced(word, reading).doubtful
        };
        line.split_once('\t').filter(is_column)
    };
    if let Some((word, columns)) = quoted.or_else(tabbed) {
        return parse_columns(word, columns);
    }
    let row = parse_spaced(line.trim_end_matches(is_blank), reading);
    let is_csv = |(word, rest): (&str, &str)| {
        let cell = rest.split(CSV_MARKS).find(|cell| !cell.is_empty());
        !ends_in_latin(word)
            && cell.is_some_and(|cell| frequency(cell).is_some() || is_usual_tag(cell))
    };
    if row.word.split_once(CSV_MARKS).is_some_and(is_csv) {
        return Err(looks_like_csv(line));
    }
    Ok(row)
}

fn looks_like_csv(line: &str) -> String {
    format!(
        "{:?} looks like CSV; separate the columns with tabs or spaces, or quote the word",
        line.trim_end()
    )
}

/// A quoted word and the rest of its line. The first quote that ends a column closes it.
fn split_quoted(line: &str) -> Option<(&str, &str)> {
    let line = line.strip_prefix('"')?;
    let mut splits = line.match_indices('"').map(|(at, _)| (&line[..at], &line[at + 1..]));
    splits
        .find(|(_, rest)| rest.chars().next().is_none_or(|c| is_blank(c) || CSV_MARKS.contains(&c)))
}

/// The word is known, and the columns after it are a frequency and a tag, in either order.
fn parse_columns<'a>(word: &'a str, columns: &'a str) -> std::result::Result<Row<'a>, String> {
    let mut row = Row { word, ..Row::default() };
    let unquoted = columns.split(is_blank).map(|column| column.trim_matches('"'));
    for column in unquoted.filter(|column| !column.is_empty()) {
        match frequency(column) {
            Some(number) if row.frequency.is_none() => row.frequency = Some(number),
            None if row.tag.is_none() && column.starts_with(char::is_alphabetic) => {
                row.tag = Some(column)
            }
            _ => {
                return Err(format!(
                    "after {word:?} come a frequency and a tag, but not {:?}",
                    columns.trim()
                ));
            }
        }
    }
    Ok(row)
}

/// The word may hold spaces, so the tag and the frequency are taken from the right.
fn parse_spaced(line: &str, reading: Reading) -> Row<'_> {
    fn split_last(text: &str) -> Option<(&str, &str)> {
        text.rsplit_once(is_blank).map(|(rest, last)| (rest.trim_end_matches(is_blank), last))
    }
    let is_tag = |tag: &str| {
        tag.starts_with(|c: char| c.is_ascii_alphabetic())
            && tag.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_-".contains(&byte))
    };
    let tagged = split_last(line).filter(|(_, last)| is_tag(last));
    let (rest, tag) = tagged.map_or((line, None), |(rest, tag)| (rest, Some(tag)));
    let counted = split_last(rest).and_then(|(word, last)| Some((word, frequency(last)?)));
    let unsure =
        |word| reading != Reading::Jieba && ends_in_latin(word) && !tag.is_some_and(is_usual_tag);
    match counted {
        Some((word, count)) => Row { word, frequency: Some(count), tag, doubtful: unsure(word) },
        // "open source" and "华为 Mate" are words, and "云计算 tech" has a tag.
        None if unsure(rest) || tag.is_some_and(|tag| !is_one_case(tag, reading)) => {
            Row { word: line, ..Row::default() }
        }
        None => Row { word: rest, tag, ..Row::default() },
    }
}

fn is_one_case(tag: &str, reading: Reading) -> bool {
    let entity = reading != Reading::Jieba && matches!(tag, "PER" | "LOC" | "ORG" | "TIME");
    entity || !tag.contains(|c: char| c.is_ascii_uppercase())
}

fn is_usual_tag(tag: &str) -> bool {
    let usual = "n nr nrt nrfg ns nt nz nx nw v vn a ad an d t m q x j l i eng";
    usual.split(' ').any(|usual| usual == tag)
}

fn ends_in_latin(word: &str) -> bool {
    word.ends_with(|c: char| to_char(narrow(c.into())).is_ascii_alphanumeric())
}

/// A count as people and spreadsheets write it: `1200`, `１２００`, `1,200` or `1200.0`.
fn frequency(field: &str) -> Option<u32> {
    if !field.starts_with(char::is_numeric) {
        return None;
    }
    let digits = field.chars().map(|c| to_char(narrow(c.into()))).filter(|&c| c != ',');
    digits.collect::<String>().parse::<f64>().ok().map(|count| count.ceil() as u32)
}
