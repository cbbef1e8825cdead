//! Every way to read a text, as one lattice: its N best paths, and each node's best rival.
//!
//! The decoders find only the best path, quickly. This slower form serves `nbest` and `explain`
//! for trellises and word graphs alike.

use std::ops::Range;

/// The label of the two nodes that stand before and after the text.
pub const EDGE: u32 = u32::MAX;

/// A tag at one position, or a word over several.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    /// The first position that it covers.
    pub start: u32,
    /// The position after its last.
    pub end: u32,
    /// What it is, for the links to look at.
    pub label: u32,
    /// What a path gains by passing through it.
    pub score: f32,
}

/// A path is a row of nodes that covers the text; it scores its nodes and the links between them.
pub struct Lattice<'a> {
    /// Sorted by end, between the two edge nodes.
    nodes: Vec<Node>,
    /// For each position, the first node that ends there or later.
    first_ending: Vec<usize>,
    link: Box<dyn Fn(u32, u32) -> f32 + 'a>,
    /// The score of the best path up to and including each node, and the node before on it.
    best: Vec<(f64, usize)>,
}

/// A path that follows a better one from the text's end back to `at`, and leaves it there.
struct Detour {
    score: f64,
    parent: usize,
    /// How many nodes, from the end, it shares with its parent.
    shared: usize,
    via: usize,
}

impl<'a> Lattice<'a> {
    /// `link` scores two labels in a row, and is minus infinity where they cannot meet.
    pub fn new(length: u32, mut nodes: Vec<Node>, link: impl Fn(u32, u32) -> f32 + 'a) -> Self {
        let edge = |start, end| Node { start, end, label: EDGE, score: 0.0 };
        nodes.extend([edge(0, 0), edge(length, length + 1)]);
        nodes.sort_by_key(|node| node.end);
        let first_ending = (0..=length + 1).map(|at| nodes.partition_point(|node| node.end < at));
        let first_ending = first_ending.collect();
        let mut graph = Self { nodes, first_ending, link: Box::new(link), best: vec![(0.0, 0)] };
        for to in 1..graph.nodes.len() {
            let ways = graph.before(to).map(|from| (graph.best_via(from, to), from));
            let better = |best: (f64, _), way: (f64, _)| if way.0 > best.0 { way } else { best };
            graph.best.push(ways.fold((f64::NEG_INFINITY, 0), better));
        }
        graph
    }

    /// Up to `n` paths with their scores, best first.
    pub fn best_paths(&self, n: usize) -> Vec<(Vec<Node>, f64)> {
        let last = self.nodes.len() - 1;
        let mut paths: Vec<(Vec<usize>, f64)> = Vec::new();
        let mut detours =
            vec![Detour { score: self.best[last].0, parent: 0, shared: 0, via: last }];
        while paths.len() < n && !detours.is_empty() {
            let Detour { score, parent, shared, mut via } = detours.remove(0);
            let mut path =
                paths.get(parent).map_or(Vec::new(), |parent| parent.0[..shared].to_vec());
            while via != 0 {
                path.push(via);
                // Leaving only from the part that is new gives every path exactly one parent.
                let (best, best_from) = self.best[via];
                for from in self.before(via).filter(|&from| from != best_from) {
                    let score = score - (best - self.best_via(from, via));
                    let rank = detours.partition_point(|detour| detour.score >= score);
                    if score.is_finite() && rank < n {
                        let (parent, shared) = (paths.len(), path.len());
                        detours.insert(rank, Detour { score, parent, shared, via: from });
                        detours.truncate(n);
                    }
                }
                via = best_from;
            }
            paths.push((path, score));
        }
        let nodes = |path: &[usize]| path[1..].iter().rev().map(|&node| self.nodes[node]).collect();
        paths.into_iter().map(|(path, score)| (nodes(&path), score)).collect()
    }

    /// Each node, with how far the best path through it falls behind the best path of all.
    pub fn losses(&self) -> Vec<(Node, f64)> {
        let last = self.nodes.len() - 1;
        let mut losses = vec![f64::INFINITY; last + 1];
        losses[last] = 0.0;
        for to in (1..=last).rev().filter(|&to| self.best[to].0.is_finite()) {
            for from in self.before(to) {
                let loss = losses[to] + (self.best[to].0 - self.best_via(from, to));
                losses[from] = losses[from].min(loss);
            }
        }
        (1..last).map(|node| (self.nodes[node], losses[node])).collect()
    }

    /// The nodes that end where `node` starts.
    fn before(&self, node: usize) -> Range<usize> {
        let start = self.nodes[node].start as usize;
        self.first_ending[start]..self.first_ending[start + 1]
    }

    fn best_via(&self, from: usize, to: usize) -> f64 {
        let link = (self.link)(self.nodes[from].label, self.nodes[to].label);
        self.best[from].0 + f64::from(link) + f64::from(self.nodes[to].score)
    }
}
