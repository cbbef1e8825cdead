//! Reads names of persons, places and the like off the tags of words.
//!
//! A tag such as `B-person` says that its word begins a name of that type. `I-` or `M-` goes on
//! with it, `E-` or `L-` ends it, and `S-` or `U-` is a name of one word. So are the parts of
//! speech `nr`, `ns` and `nt`. Other tags are no names.

use crate::text::Span;

/// A name in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entity<'a> {
    /// Where it is in the text.
    pub span: Span,
    /// Its type, as the tags call it.
    pub label: &'a str,
}

/// What a tag says about the name that its word is in.
struct Role<'a> {
    label: &'a str,
    begins: bool,
    ends: bool,
}

fn role(tag: &str) -> Option<Role<'_>> {
    let (place, label) = match tag {
        "nr" => ("S", "person"),
        "ns" => ("S", "place"),
        "nt" => ("S", "organization"),
        _ => tag.split_once('-')?,
    };
    let (begins, ends) = match place {
        "B" => (true, false),
        "I" | "M" => (false, false),
        "E" | "L" => (false, true),
        "S" | "U" => (true, true),
        _ => return None,
    };
    Some(Role { label, begins, ends })
}

/// The names among the words of `text`, each given with its tag, or with none if it is whitespace.
/// A name may hold single spaces, and no other whitespace.
pub fn entities<'a>(
    text: &[u32],
    words: impl Iterator<Item = (Span, Option<&'a str>)>,
) -> Vec<Entity<'a>> {
    let mut found: Vec<Entity> = Vec::new();
    let mut is_open = false;
    for (span, tag) in words {
        let Some(Role { label, begins, ends }) = tag.and_then(role) else {
            is_open &= text[span.range()] == [u32::from(' ')];
            continue;
        };
        match found.last_mut() {
            Some(last) if is_open && !begins && last.label == label => last.span.end = span.end,
            _ => found.push(Entity { span, label }),
        }
        is_open = !ends;
    }
    found
}
