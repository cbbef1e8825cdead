//! A map from short texts to values that can be walked one character at a time.

use foldhash::HashMap;

const FILTER_WORDS: usize = 2048;

/// A prefix of some key.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(crate) struct Node(u32);

impl Node {
    pub const ROOT: Self = Self(0);
}

#[derive(Debug)]
pub(crate) struct Trie<V> {
    children: HashMap<(Node, u32), Node>,
    values: Vec<Option<V>>,
    has_children: Vec<bool>,
    /// One bit for the [`opening`] of each prefix: most look-ups end here.
    openings: Box<[u64; FILTER_WORDS]>,
}

impl<V> Default for Trie<V> {
    fn default() -> Self {
        Self {
            children: HashMap::default(),
            values: vec![None],
            has_children: vec![false],
            openings: Box::new([0; FILTER_WORDS]),
        }
    }
}

impl<V> Trie<V> {
    /// The place of a key's value, which is `None` for a new key.
    pub fn entry(&mut self, key: &[u32]) -> &mut Option<V> {
        for (word, bit) in (1..=key.len().min(2)).map(|length| opening(&key[..length])) {
            self.openings[word] |= bit;
        }
        let node = key.iter().fold(Node::ROOT, |node, &c| {
            *self.children.entry((node, c)).or_insert_with(|| {
                self.has_children[node.0 as usize] = true;
                self.has_children.push(false);
                self.values.push(None);
                Node(self.values.len() as u32 - 1)
            })
        });
        &mut self.values[node.0 as usize]
    }

    #[inline(always)]
    pub fn walk(&self, from: Node, text: &[u32]) -> Option<Node> {
        if from == Node::ROOT && !text.is_empty() {
            let (word, bit) = opening(text);
            (self.openings[word] & bit != 0).then_some(())?;
        }
        text.iter().try_fold(from, |node, &c| self.children.get(&(node, c)).copied())
    }

    pub fn value(&self, node: Node) -> Option<&V> {
        self.values[node.0 as usize].as_ref()
    }

    /// Whether some key is longer than this prefix.
    pub fn goes_on(&self, node: Node) -> bool {
        self.has_children[node.0 as usize]
    }

    pub fn get(&self, key: &[u32]) -> Option<&V> {
        self.value(self.walk(Node::ROOT, key)?)
    }

    /// The length and value of each key that `text` starts with, the shortest first.
    pub fn prefixes(&self, text: &[u32]) -> impl Iterator<Item = (usize, &V)> {
        let mut node = Node::ROOT;
        let nodes = text.iter().map_while(move |&c| {
            node = self.walk(node, &[c])?;
            Some(node)
        });
        (1..).zip(nodes).filter_map(|(length, node)| Some((length, self.value(node)?)))
    }

    pub fn longest_prefix(&self, text: &[u32]) -> Option<(usize, &V)> {
        self.prefixes(text).last()
    }
}

impl Trie<()> {
    /// The set of some words, which whitespace separates.
    pub fn of_words(words: &str) -> Self {
        let mut set = Self::default();
        words
            .split_whitespace()
            .for_each(|word| *set.entry(&crate::text::from_str(word)) = Some(()));
        set
    }
}

/// The place in the filter of the first two characters of a text, or of its only one.
#[inline(always)]
fn opening(text: &[u32]) -> (usize, u64) {
    let hash = text[0].wrapping_add(text[1.min(text.len() - 1)].wrapping_mul(0x9E36));
    (hash as usize / 64 % FILTER_WORDS, 1 << (hash % 64))
}
