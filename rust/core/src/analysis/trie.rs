//! A map from short texts to values that can be walked one character at a time.

use foldhash::HashMap;

const FILTER_WORDS: usize = 256;

/// A prefix of some key.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(super) struct Node(u32);

impl Node {
    pub const ROOT: Self = Self(0);
}

#[derive(Debug)]
pub(super) struct Trie<V> {
    children: HashMap<(Node, u32), Node>,
    values: Vec<Option<V>>,
    has_children: Vec<bool>,
    /// One bit for each first character, modulo the size: most look-ups end here.
    first_chars: Box<[u64; FILTER_WORDS]>,
}

impl<V> Default for Trie<V> {
    fn default() -> Self {
        Self {
            children: HashMap::default(),
            values: vec![None],
            has_children: vec![false],
            first_chars: Box::new([0; FILTER_WORDS]),
        }
    }
}

impl<V> Trie<V> {
    /// The place of a key's value, which is `None` for a new key.
    pub fn entry(&mut self, key: &[u32]) -> &mut Option<V> {
        if let Some(&first) = key.first() {
            self.first_chars[first as usize / 64 % FILTER_WORDS] |= 1 << (first % 64);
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

    #[inline]
    pub fn walk(&self, from: Node, text: &[u32]) -> Option<Node> {
        if let (Node::ROOT, Some(&first)) = (from, text.first())
            && self.first_chars[first as usize / 64 % FILTER_WORDS] >> (first % 64) & 1 == 0
        {
            return None;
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

    /// The length and value of the longest key that `text` starts with.
    pub fn longest_prefix(&self, text: &[u32]) -> Option<(usize, &V)> {
        let mut node = Node::ROOT;
        let nodes = text.iter().map_while(|&c| {
            node = self.walk(node, &[c])?;
            Some(node)
        });
        (1..).zip(nodes).filter_map(|(length, node)| Some((length, self.value(node)?))).last()
    }
}
