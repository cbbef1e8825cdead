//! The corpus formats, and the parser of each.

use std::str::FromStr;

use hancut_core::Error;

use super::Sentence;

/// How a corpus writes its words and tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `我 爱 北京`
    Words,
    /// `我/S 爱/S 北/B 京/E`
    Bmes,
    /// `我/r 爱/v 北京/ns`, with or without the line ids and groups of People's Daily.
    Tagged,
    /// A character and its BMES tag on each line, and a blank line after each sentence.
    BmesColumns,
    /// A word and its tag on each line, and a blank line after each sentence.
    TaggedColumns,
    /// CoNLL-U, with the universal tags.
    Conllu,
    /// CoNLL-U, with the treebank's own tags.
    ConlluXpos,
}

const NAMES: [(&str, Format); 7] = [
    ("words", Format::Words),
    ("bmes", Format::Bmes),
    ("tagged", Format::Tagged),
    ("bmes-columns", Format::BmesColumns),
    ("tagged-columns", Format::TaggedColumns),
    ("conllu", Format::Conllu),
    ("conllu-xpos", Format::ConlluXpos),
];

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Error::choose("format", name, &NAMES)
    }
}

/// CoNLL-U's columns of tags, and what stands in an empty column.
pub(super) const UPOS: usize = 3;
const XPOS: usize = 4;
pub(super) const NO_VALUE: &str = "_";

/// What is wrong with a line.
pub(super) type Fault = String;

impl Format {
    pub(super) fn has_line_per_token(self) -> bool {
        !matches!(self, Self::Words | Self::Bmes | Self::Tagged)
    }

    pub(super) fn has_tags(self) -> bool {
        !matches!(self, Self::Words | Self::Bmes | Self::BmesColumns)
    }

    /// Passes each sentence of `text` to `visit`. A fault comes with its line, counted from 0.
    pub(super) fn parse(
        self,
        text: &str,
        guessed: bool,
        needs_tags: bool,
        visit: &mut dyn FnMut(&Sentence),
    ) -> Result<(), (usize, Fault)> {
        let mut parser = Parser {
            sentence: Sentence::default(),
            inside_word: false,
            columns: 0,
            needs_tags,
            visit,
        };
        let mut last = 0;
        for (number, line) in text.lines().enumerate() {
            let line = line.trim_matches(is_blank);
            if !line.is_empty() {
                last = number;
                parser.line(self, line, guessed).map_err(|fault| (last, fault))?;
            }
            if line.is_empty() || !self.has_line_per_token() {
                parser.end_sentence().map_err(|fault| (last, fault))?;
            }
        }
        parser.end_sentence().map_err(|fault| (last, fault))
    }
}

struct Parser<'a> {
    sentence: Sentence,
    /// Whether the last BMES tag was B or M.
    inside_word: bool,
    /// The number of columns on this sentence's lines, or 0 before the first.
    columns: usize,
    needs_tags: bool,
    visit: &'a mut dyn FnMut(&Sentence),
}

impl Parser<'_> {
    fn line(&mut self, format: Format, line: &str, guessed: bool) -> Result<(), Fault> {
        match format {
            Format::Words => self.words(line, guessed),
            Format::Bmes => tokens(line).try_for_each(|token| {
                let (character, tag) = split_tag(token)?;
                self.character(character, tag)
            }),
            Format::Tagged => self.tagged(line),
            _ if is_comment(line) => Ok(()),
            Format::BmesColumns => {
                let (character, _, last) = self.columns(line)?;
                self.character(character, last)
            }
            Format::TaggedColumns => {
                let (word, tag, _) = self.columns(line)?;
                self.sentence.push_tagged(word, tag);
                Ok(())
            }
            Format::Conllu => self.conllu(line, UPOS),
            Format::ConlluXpos => self.conllu(line, XPOS),
        }
    }

    fn end_sentence(&mut self) -> Result<(), Fault> {
        if self.inside_word {
            return Err("the sentence ends inside a word; its last tag must be E or S".into());
        }
        if !self.sentence.is_empty() {
            (self.visit)(&self.sentence);
            self.sentence.clear();
        }
        self.columns = 0;
        Ok(())
    }

    fn words(&mut self, line: &str, guessed: bool) -> Result<(), Fault> {
        let is_tagged = |token| split_tag(token).is_ok_and(|(_, tag)| looks_like_tag(tag));
        if guessed && !line.is_ascii() && tokens(line).all(is_tagged) && tokens(line).count() > 1 {
            return Err("this line has tags, but the corpus began without them; \
                        if the slashes are part of the words, pass format=\"words\""
                .into());
        }
        tokens(line).for_each(|word| self.sentence.push(word));
        Ok(())
    }

    fn character(&mut self, character: &str, tag: &str) -> Result<(), Fault> {
        let Some(place) = bmes_letter(tag) else {
            return Err(format!("{character:.20} has the tag {tag:.20}, not B, M, E or S"));
        };
        match (self.inside_word, place) {
            (false, b'B' | b'S') => self.sentence.push(character),
            (true, b'M' | b'E') => self.sentence.extend_word(character),
            (false, _) => return Err(format!("{character:.20}/{tag} needs a B or M before it")),
            (true, _) => return Err(format!("{character:.20}/{tag} needs an E or S before it")),
        }
        self.inside_word = matches!(place, b'B' | b'M');
        Ok(())
    }

    fn tagged(&mut self, line: &str) -> Result<(), Fault> {
        let mut rest = tokens(line).peekable();
        rest.next_if(|token| is_line_id(token));
        // A bracket opens a group only if a later token closes one.
        let mut closings = match line.contains(']') {
            true => tokens(line).filter_map(without_group_tag).count(),
            false => 0,
        };
        let mut depth = 0;
        for mut token in rest {
            while depth < closings && opens_group(token) {
                token = &token[1..];
                depth += 1;
            }
            if let Some(inner) = (depth > 0).then(|| without_group_tag(token)).flatten() {
                token = inner;
                depth -= 1;
                closings -= 1;
            }
            let (word, tag) = split_tag(token)?;
            if tag.contains(']') {
                return Err(format!("{token:.40} closes a group that was not opened"));
            }
            self.sentence.push_tagged(word, tag);
        }
        Ok(())
    }

    /// The first, second and last column.
    fn columns<'a>(&mut self, line: &'a str) -> Result<(&'a str, &'a str, &'a str), Fault> {
        let found = fields(line);
        if self.columns == 0 {
            self.columns = found.len().max(2);
        }
        match found[..] {
            [first, second, ..] if found.len() == self.columns => {
                Ok((first, second, found[found.len() - 1]))
            }
            _ => Err(format!(
                "expected {} columns, with the text first and then its tag, but found {}",
                self.columns,
                found.len()
            )),
        }
    }

    fn conllu(&mut self, line: &str, tag_column: usize) -> Result<(), Fault> {
        if line.starts_with('#') {
            return Ok(());
        }
        let found = fields(line);
        if !is_conllu(&found) {
            let count = found.len();
            return Err(format!("expected CoNLL-U's 10 columns, a number first; found {count}"));
        }
        if found[0] == "1" {
            self.end_sentence()?;
        }
        // Ranges (1-2) and empty nodes (1.1) repeat or invent words.
        if found[0].contains(['-', '.']) {
            return Ok(());
        }
        match found[tag_column] {
            NO_VALUE if self.needs_tags => {
                let other = if tag_column == UPOS { "conllu-xpos" } else { "conllu" };
                return Err(format!(
                    "{:.20} has no tag, only _; fill it in, or read the other column of tags \
                     with format=\"{other}\"",
                    found[1]
                ));
            }
            NO_VALUE => self.sentence.push(found[1]),
            tag => self.sentence.push_tagged(found[1], tag),
        }
        Ok(())
    }
}

/// White space, and the byte order marks that joining files leaves inside a corpus.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

pub(super) fn tokens(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(is_blank).filter(|token| !token.is_empty())
}

/// The columns of a line. Where tabs separate them, a column may hold a space.
pub(super) fn fields(line: &str) -> Vec<&str> {
    if !line.contains('\t') {
        return tokens(line).collect();
    }
    let trimmed = line.split('\t').map(|field| field.trim_matches(is_blank));
    trimmed.filter(|field| !field.is_empty()).collect()
}

/// Splits at the last slash, because a word may hold others.
pub(super) fn split_tag(token: &str) -> Result<(&str, &str), Fault> {
    match token.bytes().rposition(|byte| byte == b'/') {
        Some(at) if at > 0 && at + 1 < token.len() => Ok((&token[..at], &token[at + 1..])),
        _ => Err(format!("expected text/TAG, but found {token:.40}")),
    }
}

pub(super) fn looks_like_tag(tag: &str) -> bool {
    tag.starts_with(|c: char| c.is_ascii_alphabetic()) && tag.is_ascii()
}

/// The BMES letter of `B`, `b` or `B-noun`. `I` is another name for `M`.
pub(super) fn bmes_letter(tag: &str) -> Option<u8> {
    let ([letter] | [letter, b'-' | b'_', _, ..]) = tag.as_bytes() else {
        return None;
    };
    match letter.to_ascii_uppercase() {
        b'I' => Some(b'M'),
        letter => b"BMES".contains(&letter).then_some(letter),
    }
}

/// `# sent_id = 7`, but not the word `#` with its tag.
pub(super) fn is_comment(line: &str) -> bool {
    line.starts_with('#') && tokens(line).skip(2).any(|token| token == "=")
}

pub(super) fn is_conllu(fields: &[&str]) -> bool {
    fields.len() >= 10 && fields[0].bytes().all(|byte| b"0123456789-.".contains(&byte))
}

/// `19980101-01-001-001/m`
fn is_line_id(token: &str) -> bool {
    let id = token.strip_suffix("/m").unwrap_or(token);
    id.split('-').map(str::len).eq([8, 2, 3, 3])
        && id.bytes().all(|byte| byte == b'-' || byte.is_ascii_digit())
}

/// `[中央/n` does, but `[/w` is the bracket itself and `[1]/m` a word.
fn opens_group(token: &str) -> bool {
    token.strip_prefix('[').is_some_and(|rest| {
        let inner = without_group_tag(rest).unwrap_or(rest);
        split_tag(inner).is_ok_and(|(word, _)| !word.contains(']'))
    })
}

/// `电台/n` from `电台/n]nt` or `电台/n]/nt`.
fn without_group_tag(token: &str) -> Option<&str> {
    let (inner, _) = token.rsplit_once(']')?;
    split_tag(inner).is_ok_and(|(_, tag)| looks_like_tag(tag)).then_some(inner)
}
