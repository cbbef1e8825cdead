//! The likeliest path through a word graph.
//!
//! Three paths arrive at every place: by a word of one atom, by one of two, and by the best longer
//! unknown word. That fixed shape needs no branches; only longer known words add to it.

use std::hint::select_unpredictable;

use super::bigram_model::{BigramModel, EDGE_RANK, Linked, Rank, UNKNOWN_RANK};
use super::{LONGEST_UNKNOWN, WordGraph, Words};
use crate::methods::lexicon_scan::windows;

/// The best path that ends with a certain word.
#[derive(Clone, Copy)]
struct Path {
    score: f64,
    /// Where the path before this word is in the history.
    before: u32,
    rank: Rank,
}

const NO_PATH: Path = Path { score: f64::NEG_INFINITY, before: 0, rank: UNKNOWN_RANK };

impl Path {
    /// The better of two ways to one word.
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self {
            before: select_unpredictable(other.score > self.score, other.before, self.before),
            score: if other.score > self.score { other.score } else { self.score },
            ..self
        }
    }

    #[inline(always)]
    fn plus(self, score: f32) -> Self {
        Self { score: self.score + f64::from(score), ..self }
    }
}

/// Memory that decoding reuses.
#[derive(Default)]
pub struct Scratch {
    words: Words,
    /// The links from the short words that end at each place to those that start there.
    links: Vec<[f32; 4]>,
    ranks: Vec<[Rank; 2]>,
    /// The links to look up, each with its slot.
    queries: Vec<(usize, usize)>,
    /// The paths by longer known words that are still under way, with their ends.
    travelling: Vec<(usize, Path)>,
    arrived: Vec<Path>,
    /// Each path's end, and the path before it.
    history: Vec<(u32, u32)>,
}

/// The paths that end at one place, and where the first of them is in the history.
struct Arrivals<'a> {
    fixed: [Path; 3],
    longer: &'a [Path],
    first: u32,
}

impl Arrivals<'_> {
    #[inline(always)]
    fn record(&self, end: usize, history: &mut Vec<(u32, u32)>) {
        history.extend(self.fixed.map(|path| (end as u32, path.before)));
        self.longer.iter().for_each(|path| history.push((end as u32, path.before)));
    }

    /// The best way on to `next`, given the links to it from the paths of one and two atoms.
    #[inline(always)]
    fn best_way_to(&self, next: &Linked, short: [f32; 2], links: &BigramModel) -> Path {
        let via = |at: usize, path: Path, link| {
            Path { before: self.first + at as u32, rank: next.rank, ..path }.plus(link)
        };
        let [single, pair, unknown] = self.fixed;
        let short = via(0, single, short[0]).or(via(1, pair, short[1]));
        let best = short.or(via(2, unknown, next.from_unknown));
        (3..).zip(self.longer).fold(best, |best, (at, &path)| {
            best.or(via(at, path, links.score(links.ranked(path.rank), next)))
        })
    }

    #[inline(always)]
    fn look_up_way_to(&self, next: &Linked, links: &BigramModel) -> Path {
        let link = |at: usize| links.score(links.ranked(self.fixed[at].rank), next);
        self.best_way_to(next, [link(0), link(1)], links)
    }
}

/// Appends the index after each word's last atom to `ends`.
pub fn cut(graph: &WordGraph, scratch: &mut Scratch, ends: &mut Vec<u32>) {
    let (links, length) = (graph.links(), graph.symbols.len());
    let any_unknown = links.ranked(UNKNOWN_RANK);
    scratch.history.clear();
    scratch.ranks.clear();
    scratch.ranks.extend([[UNKNOWN_RANK; 2], [EDGE_RANK, UNKNOWN_RANK]]);
    // In `pairs` and `unknown`, item k is the best such path that ends k places ahead.
    let (mut single, mut pairs) = (Path { score: 0.0, before: 0, rank: EDGE_RANK }, [NO_PATH; 2]);
    let mut unknown = [NO_PATH; LONGEST_UNKNOWN];
    let mut next_arrival = usize::MAX;
    scratch.arrived.clear();
    for window in windows(length) {
        graph.find(window.clone(), &mut scratch.words);
        link_short_words(links, scratch);
        let Scratch { words, links: short, travelling, arrived, history, .. } = scratch;
        let mut longer = &words.longer[..];
        for ((start, place), short) in window.zip(&words.places).zip(&*short) {
            let here = Arrivals {
                fixed: [single, pairs[0], unknown[0]],
                longer: arrived,
                first: history.len() as u32,
            };
            here.record(start, history);
            let way = |at: usize| {
                let (next, short) =
                    (links.ranked(place.ranks[at]), [short[2 * at], short[2 * at + 1]]);
                here.best_way_to(next, short, links).plus(place.scores[at])
            };
            let link = |path: Path| links.ranked(path.rank).to_unknown;
            let to_unknown = here.best_way_to(any_unknown, [link(single), link(pairs[0])], links);
            (single, pairs) = (way(0), [pairs[1], way(1)]);
            unknown = std::array::from_fn(|at| match unknown.get(at + 1) {
                Some(&path) if at < 2 => path,
                Some(&path) => path.or(to_unknown.plus(place.scores[at])),
                None => to_unknown.plus(place.scores[at]),
            });
            while let [word, later @ ..] = longer
                && word.start == start
            {
                let path = here.look_up_way_to(links.ranked(word.rank), links);
                travelling.push((start + word.length, path.plus(word.score)));
                (longer, next_arrival) = (later, next_arrival.min(start + word.length));
            }
            arrived.clear();
            if next_arrival == start + 1 {
                let arriving = travelling.extract_if(.., |path| path.0 == start + 1);
                arrived.extend(arriving.map(|path| path.1));
                next_arrival = travelling.iter().map(|path| path.0).min().unwrap_or(usize::MAX);
            }
        }
    }
    let Scratch { arrived, history, .. } = scratch;
    let here = Arrivals {
        fixed: [single, pairs[0], unknown[0]],
        longer: arrived,
        first: history.len() as u32,
    };
    here.record(length, history);
    let (first_end, mut step) =
        (ends.len(), here.look_up_way_to(links.ranked(EDGE_RANK), links).before);
    while let (end @ 1.., before) = history[step as usize] {
        ends.push(end);
        step = before;
    }
    ends[first_end..].reverse();
}

/// Sets `scratch.links`. The pairs that pass the filters are listed first and looked up together.
fn link_short_words(links: &BigramModel, scratch: &mut Scratch) {
    let Scratch { words, links: scores, ranks, queries, .. } = scratch;
    // The last two places of the window before stay.
    ranks.drain(..ranks.len() - 2);
    ranks.extend(words.places.iter().map(|place| place.ranks));
    let pair = |around: &[[Rank; 2]], which: usize| {
        [links.ranked(around[1 - which % 2][which % 2]), links.ranked(around[2][which / 2])]
    };
    scores.resize(words.places.len(), [0.0; 4]);
    queries.resize(4 * scores.len(), (0, 0));
    let mut count = 0;
    for (at, (scores, around)) in scores.iter_mut().zip(ranks.windows(3)).enumerate() {
        for (which, score) in scores.iter_mut().enumerate() {
            let [word, next] = pair(around, which);
            *score = BigramModel::without_look_up(word, next);
            queries[count].0 = 4 * at + which;
            count += usize::from(BigramModel::may_link(word, next));
        }
    }
    for (query, slot) in &mut queries[..count] {
        let [word, next] = pair(&ranks[*query / 4..], *query % 4);
        *slot = links.locate(word, next);
    }
    for &(query, slot) in &queries[..count] {
        let [word, next] = pair(&ranks[query / 4..], query % 4);
        scores[query / 4][query % 4] = links.read(slot, word, next);
    }
}
