//! Dictionary files: IK's word a line, jieba's `word [frequency] [tag]`, HanLP's
//! `word tag frequency`, or tab-separated columns.
//!
//! A word may hold spaces, so one line cannot tell whether `小米 14` has a frequency. The whole
//! file decides, and a line that stays in doubt is taken both ways. A fault in a few lines is a
//! warning, and only one in most lines refuses the file.

use std::sync::Arc;

use super::line::{Line, Row, frequency, has_tag_first, is_separator, looks_like_csv};
use super::{Changes, Entry, Role};
use crate::text::encoding::tidy_list;
use crate::{Error, Result};

/// How to take a file's entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// All have this role.
    As(Role),
    /// As jieba does: a closing number is a frequency, and 0 bans the word. Others are joined.
    Jieba,
}

/// Reads the dictionary `text`. Errors and [`Changes::warning`] name `source` and the line.
pub fn parse(text: &str, source: &str, reading: Reading) -> Result<Changes> {
    let place = |number: usize| format!("{source}, line {number}");
    let fail = |(number, why)| Error::Dictionary(format!("{}: {why}", place(number)));
    let text = tidy_list(text);
    let lines = (1..).zip(text.lines().map(str::trim_start));
    let lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with("# "));
    let votes = lines.clone().filter_map(|(_, line)| has_tag_first(line));
    let lead: i64 = votes.map(|has| if has { 1 } else { -1 }).sum();
    let tags_first = lead > 0 && reading != Reading::Jieba;
    let (mut read, mut skipped, mut line_count) = (Vec::new(), Vec::new(), 0);
    for (number, text) in lines {
        line_count += 1;
        match Line::read(text, tags_first) {
            Ok(line) => {
                let in_doubt = !tags_first && has_tag_first(text) == Some(true);
                let other = in_doubt.then(|| Line::read(text, true).ok()).flatten();
                read.extend(other.filter(|other| *other != line).map(|other| (number, other)));
                read.push((number, line));
            }
            Err(why) => skipped.push((number, why)),
        }
    }
    let layout = Layout::of(&read).map_err(fail)?;

    let mut changes = Changes::default();
    let (mut word, mut last_tag, mut faults) = (Vec::new(), None::<Arc<str>>, Vec::new());
    for (number, line) in &read {
        for row in layout.rows(line, reading).into_iter().flatten() {
            if let Some(column) = row.mistyped {
                let fault = "is not its frequency or tag, and is ignored";
                faults.push((*number, format!("{column:?} after {:?} {fault}", row.word)));
            }
            let role = match reading {
                Reading::As(role) => role,
                Reading::Jieba if row.frequency == Some(0) => Role::Banned,
                Reading::Jieba => Role::Joined,
            };
            if row.tag != last_tag.as_deref() {
                last_tag = row.tag.map(Arc::from);
            }
            word.clear();
            word.extend(row.word.chars().map(u32::from));
            let frequency = row.frequency.unwrap_or(0);
            let entry = Entry { role, frequency, tag: last_tag.clone() };
            if let Err(error) = changes.push(&word, entry) {
                skipped.push((*number, error.to_string()));
                break;
            }
        }
    }
    if 2 * skipped.len() > line_count {
        return Err(fail(skipped.swap_remove(0)));
    }
    // A lost word matters more than a lost column, so it is the one that is named.
    let skipped = skipped.into_iter().map(|(number, why)| (number, why + "; the line is skipped"));
    let faults: Vec<_> = skipped.chain(faults).collect();
    changes.warning = faults.first().map(|(number, why)| match faults.len() {
        1 => format!("{}: {why}", place(*number)),
        count => format!("{}: {why} ({count} lines have faults)", place(*number)),
    });
    Ok(changes)
}

/// What the lines of a file show together.
struct Layout {
    /// Some line certainly has columns.
    some_have_columns: bool,
    /// Most lines seem to.
    most_have_columns: bool,
}

impl Layout {
    /// Fails, with a line's number, if most lines do not begin with one word.
    fn of(lines: &[(usize, Line)]) -> std::result::Result<Self, (usize, String)> {
        let most = |has: &dyn Fn(&Line) -> bool| {
            let mut found = lines.iter().filter(|(_, line)| has(line));
            found.next().filter(|_| 2 * (found.count() + 1) > lines.len())
        };
        if let Some((number, Line::Spaced { whole, .. })) = most(&is_list_of_words) {
            return Err((*number, looks_like_csv(whole)));
        }
        if let Some((number, _)) = most(&starts_with_number).filter(|_| lines.len() > 1) {
            return Err((*number, "the first column is a number; put the word first".into()));
        }
        let is_certain = |line: &Line| match line {
            Line::Delimited(row) => row.frequency.is_some() || row.tag.is_some(),
            Line::Spaced { row, .. } => row.is_some_and(|row| row.is_certain()),
        };
        let has_columns = |line: &Line| {
            matches!(line, Line::Spaced { row: Some(row), .. } if row.mistyped.is_none())
                || is_certain(line)
        };
        Ok(Self {
            some_have_columns: lines.iter().any(|(_, line)| is_certain(line)),
            most_have_columns: most(&has_columns).is_some(),
        })
    }

    /// The one or two entries that a line stands for.
    fn rows<'a>(&self, line: &Line<'a>, reading: Reading) -> [Option<Row<'a>>; 2] {
        let (whole, row) = match *line {
            Line::Delimited(row) => return [Some(row), None],
            Line::Spaced { whole, row } => (Some(Row { word: whole, ..Row::default() }), row),
        };
        let Some(row) = row else { return [whole, None] };
        if row.mistyped.is_some() {
            return [Some(row).filter(|_| self.most_have_columns), whole];
        }
        let is_jiebas_tag = |tag: &str| tag.bytes().all(|byte| byte.is_ascii_lowercase());
        if row.is_certain()
            || reading == Reading::Jieba && row.tag.is_none_or(is_jiebas_tag)
            || self.most_have_columns && !row.ends_in_latin() && row.tag.is_none_or(str::is_ascii)
        {
            return [Some(row), None];
        }
        let may_have_tag = self.some_have_columns
            || self.most_have_columns
            || row.has_usual_tag()
                && (!row.ends_in_latin() || row.tag.is_some_and(|t| t.len() > 1));
        let row = Row { tag: row.tag.filter(|_| may_have_tag), ..row };
        [Some(row).filter(|row| row.frequency.is_some() || row.tag.is_some()), whole]
    }
}

/// Whether the line is like `山间小筑,海风书屋`. One Chinese comma is not enough: proverbs have it.
fn is_list_of_words(line: &Line) -> bool {
    let Line::Spaced { whole, row: None } = line else { return false };
    let follows_word = |&(at, _): &(usize, &str)| {
        whole[..at].ends_with(|c: char| c.is_alphabetic() && !c.is_ascii())
    };
    let mut marks = whole.match_indices(is_separator).filter(follows_word);
    marks.next().is_some_and(|(_, mark)| mark != "，" || marks.count() > 2)
}

/// Whether the line is like `500 山间小筑`.
fn starts_with_number(line: &Line) -> bool {
    match line {
        Line::Delimited(row) => {
            frequency(row.word).is_some() && row.tag.is_some_and(|tag| !tag.is_ascii())
        }
        Line::Spaced { whole, .. } => (whole.split_once(char::is_whitespace))
            .is_some_and(|(first, rest)| frequency(first).is_some() && !rest.is_ascii()),
    }
}
