//! One line of a dictionary file, and the columns that it seems to have.

use crate::text::encoding::without_comment;
use crate::text::fold::narrow;
use crate::text::to_char;

/// The tags of jieba, ICTCLAS, HanLP and LAC.
const USUAL_TAGS: &str = "a ad ag an b c d e eng f g gb gc gg gi gm gp h i j k l m mq n nf ng nh \
    nhd nhm ni nis nit nl nn nnd nnt nr nrf nrfg nrj nrt ns nsf nt ntc nto ntu nw nx nz o p q r s \
    t tg u v vd vg vi vn w x y z zg PER LOC ORG TIME";

/// A word with its frequency and tag.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Row<'a> {
    pub word: &'a str,
    pub frequency: Option<u32>,
    pub tag: Option<&'a str>,
    /// A column that is neither.
    pub mistyped: Option<&'a str>,
}

#[derive(PartialEq)]
pub enum Line<'a> {
    /// A tab or quotes show where the word ends.
    Delimited(Row<'a>),
    /// Either all of it is the word, or its last fields are columns.
    Spaced { whole: &'a str, row: Option<Row<'a>> },
}

impl<'a> Line<'a> {
    /// Reads a line that starts with a visible character. If the file puts its `tags_first`, they
    /// need not be usual ones.
    pub fn read(line: &'a str, tags_first: bool) -> Result<Self, String> {
        if line.contains('\0') {
            return Err("it holds NUL characters, as UTF-16 does; save the file as UTF-8".into());
        }
        if let Some((word, columns)) = split_quoted(line) {
            let columns = without_comment(columns).trim_end().trim_end_matches(is_separator);
            return match columns.starts_with(is_separator) {
                true => Err(looks_like_csv(line)),
                false => Ok(Self::Delimited(with_columns(word, columns))),
            };
        }
        let line = without_comment(line);
        let whole = without_last_separator(line.trim_end());
        let row = split_spaced(whole, tags_first).or_else(|| split_slashed(whole));
        // A tab at the line's end closes a word such as `Nova Pad 7`, but is a stray after `云计算 5`.
        if let Some((word, columns)) = line.split_once('\t')
            && (!columns.trim().is_empty() || row.is_some_and(|row| row.ends_in_latin()))
        {
            return Ok(Self::Delimited(with_columns(word, columns)));
        }
        let word = row.map_or(whole, |row| row.word);
        if let Some((first, rest)) = word.split_once(|c| is_separator(c) && c != '、')
            && let Some(cell) = rest.split(is_separator).map(str::trim).find(|c| !c.is_empty())
            && !ends_in_latin(first)
            && (frequency(cell).is_some() || is_usual_tag(cell))
        {
            return Err(looks_like_csv(line));
        }
        // In `云计算, 5` and `云计算, 5, nz`, the separators end the fields.
        if row.is_some() && without_last_separator(word) != word {
            return Err(looks_like_csv(line));
        }
        Ok(Self::Spaced { whole, row })
    }
}

impl Row<'_> {
    pub fn ends_in_latin(&self) -> bool {
        ends_in_latin(self.word)
    }

    pub fn has_usual_tag(&self) -> bool {
        self.tag.is_some_and(is_usual_tag)
    }

    /// Whether the columns cannot be the end of a word, as they can in `小米 14` and `维生素 d`.
    pub fn is_certain(&self) -> bool {
        let has_long_tag = self.tag.is_some_and(|tag| tag.len() > 1);
        self.has_usual_tag() && (self.frequency.is_some() || has_long_tag && !self.ends_in_latin())
    }
}

pub fn looks_like_csv(line: &str) -> String {
    format!(
        "{:?} looks like CSV; give one word a line, separate its columns with tabs or spaces, \
         and quote a word that holds a comma",
        line.trim_end().chars().take(60).collect::<String>()
    )
}

pub fn is_separator(c: char) -> bool {
    matches!(c, ',' | ';' | '，' | '；' | '、')
}

/// A spreadsheet ends a row with a comma for each empty cell.
fn without_last_separator(line: &str) -> &str {
    let rest = line.trim_end_matches(is_separator);
    if rest.ends_with(char::is_alphanumeric) { rest } else { line }
}

/// A quoted word and the rest of its line. The first quote that ends a column closes it.
fn split_quoted(line: &str) -> Option<(&str, &str)> {
    let line = line.strip_prefix('"')?;
    let mut splits = line.match_indices('"').map(|(at, _)| (&line[..at], &line[at + 1..]));
    splits
        .find(|(_, rest)| rest.chars().next().is_none_or(|c| c.is_whitespace() || is_separator(c)))
}

/// The columns are a frequency and a tag in either order, or pairs of a tag and its frequency, of
/// which the frequencies add up and the commonest tag counts.
fn with_columns<'a>(word: &'a str, columns: &'a str) -> Row<'a> {
    let mut row = Row { word: word.trim_end(), ..Row::default() };
    let cells = columns.split_whitespace().map(|cell| cell.trim_matches('"'));
    let mut cells = cells.filter(|cell| !cell.is_empty()).peekable();
    let mut highest = 0;
    while let Some(cell) = cells.next() {
        let is_tag = cell.starts_with(char::is_alphabetic) && cell != "NaN";
        let paired = cells.next_if(|next| is_tag && frequency(next).is_some()).and_then(frequency);
        match (paired, frequency(cell)) {
            (Some(count), _) => {
                if row.tag.is_none() || count > highest {
                    (row.tag, highest) = (Some(cell), count);
                }
                row.frequency = Some(row.frequency.unwrap_or(0).saturating_add(count));
            }
            (_, Some(count)) if row.frequency.is_none() => row.frequency = Some(count),
            _ if is_tag && row.tag.is_none() => row.tag = Some(cell),
            _ if is_usual_tag(cell) && !row.has_usual_tag() => row.mistyped = row.tag.replace(cell),
            _ => row.mistyped = row.mistyped.or(Some(cell)),
        }
    }
    row
}

fn split_last(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once(char::is_whitespace).map(|(rest, last)| (rest.trim_end(), last))
}

fn before_count(text: &str) -> Option<(&str, &str)> {
    split_last(text).filter(|(_, last)| frequency(last).is_some())
}

/// For a line that ends in a count, whether a tag comes before it, as in `松涛中学 nts 1`.
pub fn has_tag_first(line: &str) -> Option<bool> {
    let (rest, _) = before_count(without_comment(line).trim_end())?;
    let word = rest.split_whitespace().next()?;
    Some(split_last(rest).is_some_and(|(_, tag)| may_be_tag(word, tag)))
}

/// "open source" and "华为 Mate" are words, and "云计算 tech" may have a tag.
fn may_be_tag(word: &str, field: &str) -> bool {
    is_usual_tag(field)
        || !ends_in_latin(word)
            && is_name(field, char::is_ascii_lowercase)
            && !field.contains(char::is_numeric)
}

fn is_name(field: &str, is_initial: fn(&char) -> bool) -> bool {
    field.starts_with(|c| is_initial(&c))
        && field.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'))
}

/// The word may hold spaces, so the columns are taken from the right.
fn split_spaced(line: &str, tags_first: bool) -> Option<Row<'_>> {
    let (mut word, last) = split_last(line)?;
    if frequency(last).is_some() {
        let before_tag = |text, is_initial| {
            split_last(text)
                .filter(|(_, tag)| is_usual_tag(tag) || tags_first && is_name(tag, is_initial))
        };
        let mut before_pair = before_tag(word, char::is_ascii_alphabetic);
        while let Some((rest, _)) = before_pair {
            word = rest;
            // A capital here is rather part of the word: `华为 Mate 60 nz 3`.
            before_pair =
                before_count(rest).and_then(|(rest, _)| before_tag(rest, char::is_ascii_lowercase));
        }
    } else if let Some((rest, _)) = before_count(word) {
        word = rest;
    } else {
        let is_mistyped_count = last.trim_start_matches('-').starts_with(char::is_numeric);
        if !may_be_tag(word, last) && (ends_in_latin(word) || !is_mistyped_count) {
            return None;
        }
    }
    Some(with_columns(word, &line[word.len()..]))
}

/// `云计算/nz`, as taggers write it.
fn split_slashed(line: &str) -> Option<Row<'_>> {
    let (word, tag) = line.rsplit_once('/')?;
    let is_tagged =
        word.ends_with(char::is_alphabetic) && !ends_in_latin(word) && may_be_tag(word, tag);
    is_tagged.then_some(Row { word, tag: Some(tag), ..Row::default() })
}

fn is_usual_tag(tag: &str) -> bool {
    static TAGS: std::sync::LazyLock<foldhash::HashSet<&str>> =
        std::sync::LazyLock::new(|| USUAL_TAGS.split(' ').collect());
    tag.is_ascii() && TAGS.contains(tag)
}

fn ends_in_latin(word: &str) -> bool {
    word.ends_with(|c: char| to_char(narrow(c.into())).is_ascii_alphanumeric())
}

/// A count as people and spreadsheets write it: `1200`, `１２００`, `1,200` or `1200.0`.
pub fn frequency(field: &str) -> Option<u32> {
    if !field.starts_with(char::is_numeric) {
        return None;
    }
    field.parse().ok().or_else(|| {
        let digits = field.chars().map(|c| to_char(narrow(c.into()))).filter(|&c| c != ',');
        digits.collect::<String>().parse::<f64>().ok().map(|count| count.ceil() as u32)
    })
}
