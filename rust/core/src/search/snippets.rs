//! Chooses the passages of a text that best show its highlights.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use crate::Result;
use crate::analysis::{Analyzer, Filtered};
use crate::segment::{Mode, Scratch, Segmenter};
use crate::text::{Span, to_char};

/// How far the segmenter looks to each side when asked for a word boundary.
const CONTEXT: u32 = 24;

/// A passage to show.
#[derive(Debug, PartialEq, Eq)]
pub struct Snippet {
    /// Its text.
    pub text: Vec<u32>,
    /// Where it was taken from.
    pub source: Span,
    /// The marks, as spans of its own text.
    pub marks: Vec<Span>,
}

/// Up to `count` passages of `text`, best first, none overlapping or longer than `length`.
///
/// `marks` are sorted, disjoint spans of `text`. The best passage has the most marked text, a
/// repeated string counting once. Passages start and end between sentences where that fits, and
/// otherwise between words. A text without marks gives its opening.
///
/// If the text `is_markup` and the analyzer strips HTML, they show what a reader would see.
pub fn snippets(
    analyzer: &Analyzer,
    text: &[u32],
    is_markup: bool,
    marks: &[Span],
    count: usize,
    length: u32,
) -> Result<Vec<Snippet>> {
    analyzer.check(text)?;
    let stripped = if is_markup { analyzer.strip_html(text) } else { None };
    let visible = stripped.as_ref().map(|stripped| visible(stripped, marks));
    let (text, marks) = visible.as_ref().map_or((text, marks), |(text, _, marks)| (text, marks));
    let source = |passage: Span| match &visible {
        Some((_, sources, _)) => {
            let sources = &sources[passage.range()];
            Span { end: sources[sources.len() - 1].end, ..sources[0] }
        }
        None => passage,
    };
    let passages = best_passages(analyzer.segmenter(), text, marks, count, length);
    let snippets = passages.into_iter().map(|passage @ Span { start, end }| {
        let later = &marks[marks.partition_point(|mark| mark.end <= start)..];
        let inside = later.iter().take_while(|mark| mark.start < end).map(|mark| Span {
            start: mark.start.max(start) - start,
            end: mark.end.min(end) - start,
        });
        Snippet {
            text: text[passage.range()].to_vec(),
            source: source(passage),
            marks: inside.collect(),
        }
    });
    Ok(snippets.collect())
}

/// The stripped text with one character for each run of whitespace, the source of each of its
/// characters, and the marks moved onto it.
fn visible(stripped: &Filtered, mut marks: &[Span]) -> (Vec<u32>, Vec<Span>, Vec<Span>) {
    let (mut text, mut sources, mut moved) = (Vec::new(), Vec::new(), Vec::<Span>::new());
    let is_space = |code: u32| to_char(code).is_ascii_whitespace();
    for (at, &code) in stripped.text().iter().enumerate() {
        if let Some(last) = text.last_mut().filter(|last| is_space(**last) && is_space(code)) {
            *last = if code == u32::from('\n') { code } else { *last };
            continue;
        }
        let (source, own) =
            (stripped.original(Span::new(at, at + 1)), Span::new(text.len(), text.len() + 1));
        marks = &marks[marks.iter().take_while(|mark| mark.end <= source.start).count()..];
        if marks.first().is_some_and(|mark| mark.start < source.end) {
            match moved.last_mut() {
                Some(last) if last.end == own.start => last.end = own.end,
                _ => moved.push(own),
            }
        }
        text.push(code);
        sources.push(source);
    }
    (text, sources, moved)
}

fn best_passages(
    segmenter: &Segmenter,
    text: &[u32],
    marks: &[Span],
    count: usize,
    length: u32,
) -> Vec<Span> {
    let mut cutter = Cutter { segmenter, text, marks, length, scratch: Scratch::default() };
    let mut cores = clusters(text, marks, length);
    if cores.is_empty() {
        cores.push(Span { start: 0, end: 0 });
    }
    let mut snippets = Vec::new();
    let mut taken = BTreeMap::new();
    for core in cores {
        if snippets.len() == count {
            break;
        }
        let free = Span {
            start: taken.range(..=core.start).next_back().map_or(0, |(_, &end)| end),
            end: taken.range(core.start..).next().map_or(text.len() as u32, |(&start, _)| start),
        };
        if free.start <= core.start && core.end <= free.end {
            let snippet = cutter.widen(core, free);
            if snippet.start < snippet.end {
                taken.insert(snippet.start, snippet.end);
                snippets.push(snippet);
            }
        }
    }
    snippets
}

/// From each mark, the longest run of marks that fits in `length`, and the mark alone; best first.
fn clusters(text: &[u32], marks: &[Span], length: u32) -> Vec<Span> {
    let mut counts = HashMap::<&[u32], usize>::new();
    let (mut distinct, mut next) = (0, 0);
    let mut scored = Vec::with_capacity(2 * marks.len());
    for (index, first) in marks.iter().enumerate() {
        while next == index || marks.get(next).is_some_and(|mark| mark.end - first.start <= length)
        {
            let marked = &text[marks[next].range()];
            let seen = counts.entry(marked).or_default();
            distinct += if *seen == 0 { weight(marked) } else { 0 };
            *seen += 1;
            next += 1;
        }
        let marked = &text[first.range()];
        let limit = first.start.saturating_add(length);
        let until = |end: u32| Span { start: first.start, end: end.min(limit) };
        scored.push(((distinct, next - index), until(marks[next - 1].end)));
        scored.push(((weight(marked), 1), until(first.end)));
        let seen = counts.entry(marked).or_default();
        *seen -= 1;
        distinct -= if *seen == 0 { weight(marked) } else { 0 };
    }
    scored.sort_by_key(|&(score, _)| Reverse(score));
    scored.into_iter().map(|(_, core)| core).collect()
}

/// A long match is worth more than the same characters scattered.
fn weight(marked: &[u32]) -> usize {
    (2 * marked.len()).saturating_sub(1)
}

struct Cutter<'a> {
    segmenter: &'a Segmenter,
    text: &'a [u32],
    marks: &'a [Span],
    length: u32,
    scratch: Scratch,
}

impl Cutter<'_> {
    /// Adds context to `core`, within `free`, and trims blanks.
    fn widen(&mut self, core: Span, free: Span) -> Span {
        let spare = self.length - (core.end - core.start);
        let earliest = core.start.saturating_sub(spare).max(free.start);
        let mut start = if free.end - free.start <= self.length {
            free.start
        } else if let Some(at) = (earliest..=core.start).rfind(|&at| self.ends_sentence(at)) {
            at
        } else {
            let ideal = core.start.saturating_sub(spare / 3).max(earliest);
            let boundaries = self.word_boundaries(ideal);
            boundaries.into_iter().find(|at| (ideal..core.start).contains(at)).unwrap_or(core.start)
        };
        while start < core.start && self.is_blank(start) {
            start += 1;
        }
        let latest = start.saturating_add(self.length).min(free.end);
        let allowed = core.end.max(start + 1)..=latest;
        let mut end = allowed.clone().rfind(|&at| self.ends_sentence(at)).unwrap_or_else(|| {
            let boundaries = self.word_boundaries(latest);
            boundaries.into_iter().rfind(|at| allowed.contains(at)).unwrap_or(latest)
        });
        while end > core.end.max(start) && self.is_blank(end - 1) {
            end -= 1;
        }
        Span { start, end }
    }

    /// Whether a sentence, with its closing quotes and brackets, ends just before `at`.
    fn ends_sentence(&self, at: u32) -> bool {
        if at == 0 || at as usize == self.text.len() {
            return true;
        }
        let next = self.character(at);
        let before = (at.saturating_sub(3)..at).rev().map(|at| self.character(at));
        let ends = |c| is_stop(c) || (c == '.' && next.is_whitespace());
        before.into_iter().find(|&c| !is_closer(c)).is_some_and(ends)
            && (next == '\n' || !is_stop(next) && !is_closer(next))
            && !self.splits_mark(at)
    }

    /// The word boundaries near `at` that split no mark, in order.
    fn word_boundaries(&mut self, at: u32) -> Vec<u32> {
        let start = at.saturating_sub(CONTEXT);
        let end = at.saturating_add(CONTEXT).min(self.text.len() as u32);
        let mut words = Vec::new();
        let context = &self.text[start as usize..end as usize];
        self.segmenter.segment(context, Mode::Precise, &mut self.scratch, &mut words);
        let inner = words.iter().skip(1).map(|word| start + word.start);
        inner.filter(|&at| !self.splits_mark(at)).collect()
    }

    fn splits_mark(&self, at: u32) -> bool {
        let next = self.marks.partition_point(|mark| mark.end <= at);
        self.marks.get(next).is_some_and(|mark| mark.start < at)
    }

    fn is_blank(&self, at: u32) -> bool {
        self.character(at).is_whitespace()
    }

    fn character(&self, at: u32) -> char {
        to_char(self.text[at as usize])
    }
}

fn is_stop(character: char) -> bool {
    matches!(character, '。' | '！' | '？' | '；' | '…' | '!' | '?' | ';' | '\n')
}

fn is_closer(character: char) -> bool {
    matches!(character, '”' | '’' | '」' | '』' | '）' | '》' | ')')
}
