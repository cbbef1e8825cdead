//! One sentence of a corpus, whatever format it was read from.

/// The words of a sentence and, if the corpus is tagged, their tags.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sentence {
    words: Strings,
    tags: Strings,
}

impl Sentence {
    /// The words, joined without a separator.
    pub fn text(&self) -> &str {
        &self.words.joined
    }

    /// The words, none of which is empty.
    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.words.iter()
    }

    /// A tag for each word, or nothing if any word lacks one.
    pub fn tags(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        let is_complete = self.tags.ends.len() == self.words.ends.len();
        self.tags.iter().take(if is_complete { usize::MAX } else { 0 })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.words.ends.is_empty()
    }

    pub(super) fn clear(&mut self) {
        for strings in [&mut self.words, &mut self.tags] {
            strings.joined.clear();
            strings.ends.clear();
        }
    }

    pub(super) fn push(&mut self, word: &str) {
        self.words.push(word);
    }

    pub(super) fn push_tagged(&mut self, word: &str, tag: &str) {
        self.words.push(word);
        self.tags.push(tag);
    }

    /// Lengthens the last word.
    pub(super) fn extend_word(&mut self, more: &str) {
        self.words.ends.pop();
        self.words.push(more);
    }
}

/// A list of strings in one buffer, so that reading a corpus allocates nothing per word.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Strings {
    joined: String,
    ends: Vec<usize>,
}

impl Strings {
    fn push(&mut self, string: &str) {
        self.joined.push_str(string);
        self.ends.push(self.joined.len());
    }

    fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.joined[std::mem::replace(&mut start, end)..end])
    }
}
