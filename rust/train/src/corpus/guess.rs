//! Tells a corpus's format from its opening, and asks rather than risk a misreading.

use std::collections::HashSet;

use super::format::{
    Fault, Format, NO_VALUE, UPOS, bmes_letter, fields, is_blank, is_comment, is_conllu,
    looks_like_tag, split_tag, tokens,
};

/// Segmented Chinese averages under two characters a word, and a list of idioms four.
const LONGEST_MEAN_WORD: usize = 8;
/// Fewer tokens or lines than this can share a shape by chance.
const ENOUGH_EVIDENCE: usize = 12;

pub(super) fn guess(opening: &str) -> Result<Format, Fault> {
    let lines = opening.lines().map(|line| line.trim_matches(is_blank));
    let lines = lines.filter(|line| !line.is_empty() && !is_comment(line));
    let rows: Vec<_> = lines.take(500).map(fields).collect();
    let has_conllu_shape =
        |row: &&Vec<&str>| is_conllu(row) && row[3].is_ascii() && row[6].is_ascii();
    if most(rows.iter().filter(has_conllu_shape).count(), rows.len()) && opening.contains('_') {
        let lacks_upos = rows.iter().filter(has_conllu_shape).all(|row| row[UPOS] == NO_VALUE);
        return Ok(if lacks_upos { Format::ConlluXpos } else { Format::Conllu });
    }
    // Latin tokens such as TCP/IP say nothing about the format, unless there are no others.
    let only_latin = opening.is_ascii();
    let sample = tokens(opening).filter(|token| only_latin || !token.is_ascii());
    let sample: Vec<_> = sample.take(2000).collect();
    let slashed: Vec<_> = sample.iter().filter_map(|token| split_tag(token).ok()).collect();
    let tagged: Vec<_> = slashed.iter().copied().filter(|pair| looks_like_tag(pair.1)).collect();
    if most(tagged.len(), sample.len()) {
        let runs_on =
            |word| split_tag(word).is_ok() && word.contains(|c: char| c.is_ascii_alphabetic());
        if most(tagged.iter().filter(|pair| runs_on(pair.0)).count(), tagged.len()) {
            return Err(ask("the tagged words seem to have no spaces between them", "tagged"));
        }
        return characters_or_words(&tagged, Format::Bmes, Format::Tagged);
    }
    if let Some(format) = columns(&rows)? {
        return Ok(format);
    }
    if slashed.len() * 3 > sample.len() {
        return Err(ask(
            "many words hold a slash, which may or may not start a tag",
            "tagged words",
        ));
    }
    plain_words(&sample)
}

/// Whether each line is one token and its tag.
fn columns(rows: &[Vec<&str>]) -> Result<Option<Format>, Fault> {
    let distinct: HashSet<_> = rows.iter().collect();
    let count = |shape: fn(&[&str]) -> bool| distinct.iter().filter(|row| shape(row)).count();
    let mostly = |shape| most(count(shape), distinct.len());
    let seconds: HashSet<_> = rows.iter().filter_map(|row| row.get(1)).collect();
    let seconds_repeat = seconds.len() * 2 <= distinct.len();
    let doubt =
        || ask("the second word of each line may or may not be a tag", "tagged-columns words");

    if mostly(|row| row.len() > 1 && looks_like_tag(row[1]) && is_latin(&row[2..])) {
        if starts_with_heading(rows) {
            return Err(ask("this line looks like a title or column names", "tagged-columns"));
        }
        let pairs = rows.iter().filter(|row| row.len() > 1);
        let pairs: Vec<_> = pairs.map(|row| (row[0], row[row.len() - 1])).collect();
        let format = characters_or_words(&pairs, Format::BmesColumns, Format::TaggedColumns)?;
        let terse = |tag: &&&str| tag.len() <= 3 || !tag.contains(char::is_lowercase);
        let has_tag_set = distinct.len() > 1 && (seconds_repeat || seconds.iter().all(terse));
        let is_sure =
            count(is_latin) < distinct.len() && (has_tag_set || format == Format::BmesColumns);
        return if is_sure { Ok(Some(format)) } else { Err(doubt()) };
    }
    if distinct.len() > 2
        && mostly(|row| {
            matches!(row.len(), 2 | 3) && row[1].parse::<u64>().is_ok() && is_latin(&row[2..])
        })
    {
        return Err(ask("this looks like a word list with counts, which goes in words=", "words"));
    }
    if distinct.len() > 2
        && mostly(|row| {
            row[0].is_ascii() && row.iter().filter(|field| !field.is_ascii()).count() == 1
        })
    {
        return Err(ask("these look like columns, but the text must be in the first", "words"));
    }
    let all_pairs = count(|row| row.len() == 2) == distinct.len();
    if all_pairs && seconds_repeat && distinct.len() >= ENOUGH_EVIDENCE {
        Err(doubt())
    } else {
        Ok(None)
    }
}

fn is_latin(fields: &[&str]) -> bool {
    fields.iter().all(|field| field.is_ascii())
}

/// `word tag` or `词 词性` above the real rows, none of which has such a tag.
fn starts_with_heading(rows: &[Vec<&str>]) -> bool {
    let [first, rest @ ..] = rows else { return false };
    let [word, tag, ..] = first[..] else { return false };
    let is_odd = !tag.is_ascii() || word.is_ascii() && tag.len() > 2;
    is_odd && rest.iter().all(|row| row.get(1) != Some(&tag))
}

/// The letters b, m, e and s are also parts of speech, so the tags alone do not decide.
fn characters_or_words(
    pairs: &[(&str, &str)],
    characters: Format,
    words: Format,
) -> Result<Format, Fault> {
    let single = pairs.iter().filter(|pair| pair.0.chars().count() == 1);
    let placed = single.clone().filter(|pair| bmes_letter(pair.1).is_some()).count();
    let all_single = single.count() == pairs.len();
    if placed * 5 >= pairs.len() * 4 || all_single && placed * 2 >= pairs.len() {
        return Ok(characters);
    }
    let marks_entities = pairs.iter().any(|pair| pair.1 == "O");
    let distinct: HashSet<_> = pairs.iter().collect();
    if all_single && (marks_entities || distinct.len() >= 2 * ENOUGH_EVIDENCE) {
        let choices = match words {
            Format::Tagged => "bmes tagged",
            _ => "bmes-columns tagged-columns",
        };
        return Err(ask("every token is one character, but the tags are not B, M, E, S", choices));
    }
    Ok(words)
}

fn plain_words(sample: &[&str]) -> Result<Format, Fault> {
    let marked = sample.iter().filter_map(|token| token.rsplit_once(['_', ',', ';', '|', '\\']));
    if most(marked.filter(|pair| looks_like_tag(pair.1)).count(), sample.len()) {
        return Err(ask(
            "the words seem to have tags, but a tag must follow a slash or a tab",
            "words",
        ));
    }
    let chinese = sample.iter().flat_map(|token| token.chars()).filter(|c| !c.is_ascii());
    if chinese.count() > sample.len() * LONGEST_MEAN_WORD {
        return Err(ask("this looks like raw text, without spaces between its words", "words"));
    }
    Ok(Format::Words)
}

fn most(count: usize, of: usize) -> bool {
    count * 2 > of
}

fn ask(doubt: &str, formats: &str) -> Fault {
    let choices: Vec<_> = formats.split(' ').map(|name| format!("format={name:?}")).collect();
    format!("{doubt}; to read it as it is, pass {}", choices.join(" or "))
}
