//! Lucene's Porter stemmer, which Elasticsearch calls `english`. It follows Porter's own program,
//! which departs in four ways from Snowball's version.

use frostem::{Algorithm, Stemmer};

pub(super) fn stem(word: &str) -> String {
    let snowball = |word: &str| Stemmer::new(Algorithm::Porter).stem(word).into_owned();
    if word.len() <= 2 {
        return word.to_owned();
    }
    // Any consonant may be doubled before an ending: trekking, revved.
    let singular = word.strip_suffix('s').unwrap_or(word);
    if let Some(root) = singular.strip_suffix("ing").or_else(|| singular.strip_suffix("ed"))
        && let [.., one, other] = *root.as_bytes()
        && one == other
        && b"chjkqvwx".contains(&one)
        && has_syllable(root)
    {
        return snowball(&root[..root.len() - 1]);
    }
    let stem = snowball(word);
    match (stem.strip_suffix("logi"), stem.strip_suffix("bli")) {
        (Some(root), _) if has_syllable(root) => format!("{root}log"),
        (_, Some(root)) if has_syllable(root) => snowball(&format!("{root}ble")),
        _ => stem,
    }
}

/// Whether a consonant follows a vowel. Y is a vowel only after a consonant.
fn has_syllable(root: &str) -> bool {
    let mut last_is_vowel = None;
    root.chars().any(|c| {
        let is_vowel = if c == 'y' { last_is_vowel == Some(false) } else { "aeiou".contains(c) };
        last_is_vowel.replace(is_vowel) == Some(true) && !is_vowel
    })
}
