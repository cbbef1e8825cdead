//! Finds how a text goes on from what was typed, to the end of a word.

use std::ops::Range;

use foldhash::HashMap;

use smallvec::smallvec;

use super::held::{Held, Ways};
use super::spelling;
use crate::analysis::{Analyzer, Filtered, Scratch, Tokens};
use crate::search::grams::{Gap, GramKind};
use crate::search::{Analyzed, Part, Query, Role, Scope, Term, Way, Workspace};
use crate::text::{to_char, to_string};
use crate::{Result, Span};

/// Later places in one text seldom add anything.
const MAX_PLACES: usize = 100;
/// The most grams that a completion adds.
const MAX_ADDED: usize = 6;
/// A longer word with digits is a code, and not the 13 of Note 13.
const MAX_MODEL_LENGTH: usize = 4;

/// What was typed, finished. Both parts are spelt as in the text, without any markup.
#[derive(Debug, PartialEq, Eq)]
pub struct Completion {
    /// The earlier words, which the text may hold anywhere.
    pub head: Vec<u32>,
    /// What the text has in one stretch.
    pub tail: Vec<u32>,
    /// How sure it is that the tail is whole words.
    pub fit: Fit,
}

/// How a stretch of a text fits its words.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Fit {
    /// It starts inside a word, or ends where the cut is in doubt.
    Doubtful,
    /// It ends between two words.
    Words,
    /// The text itself stops there.
    Closed,
}

/// Completes one typed text from any number of documents.
pub struct Completer<'a> {
    analyzer: &'a Analyzer,
    original: &'a [u32],
    typed: Filtered,
    /// The spans of its grams.
    grams: Vec<Span>,
    ways: Ways,
}

impl<'a> Completer<'a> {
    /// The `query` is that of `typed`, or of a start of it. The rest is looked for as it stands.
    pub fn new(
        analyzer: &'a Analyzer,
        typed: &'a [u32],
        query: &Query,
        is_loose: bool,
    ) -> Result<Self> {
        let mut workspace = Workspace::default();
        let text = workspace.analyze(analyzer, typed)?;
        let grams = Vec::from_iter(text.grams.iter().map(|gram| gram.span));
        let mut ways = Vec::from_iter(query.ways(Scope { is_any: false, is_loose }).cloned());
        let mut end = query.words.last().map_or(0, |word| word.span.end);
        // A character filter may shorten the whole text and not its start, as with `<b>` and `<b`.
        let mut terms = ways.iter().flat_map(|way| &way.clauses).flatten();
        if terms.any(|term| term.span.end as usize > text.filtered.text().len()) {
            (ways, end) = (Vec::new(), 0);
        }
        let rest = grams.iter().filter(|span| span.start >= end).map(|&span| {
            let text = to_string(&text.filtered.text()[span.range()]).into();
            let clauses = smallvec![smallvec![Term { part: Part::Units, text, span }]];
            Way { role: Role::Typed, is_partial: false, clauses }
        });
        ways.extend(rest);
        let ways = Ways::new(analyzer, ways);
        Ok(Self { analyzer, original: typed, typed: workspace.filtered, grams, ways })
    }

    /// The completions in one text. Each ends with the word in which the typing stops, or the next.
    pub fn complete(
        &self,
        original: &[u32],
        has_pinyin: bool,
        workspace: &mut Workspace,
    ) -> Result<Vec<Completion>> {
        let text = workspace.analyze(self.analyzer, original)?;
        let runs = self.runs(&text, self.ways.held_by(&text, has_pinyin));
        let end = self.grams.last().map_or(0, |last| last.end);
        let mut tails = Vec::from_iter(runs.iter().filter(|run| run.typed.end >= end));
        let Some(start) = tails.iter().map(|run| run.typed.start).min() else {
            return Ok(Vec::new());
        };
        tails.retain(|run| run.typed.start == start);
        tails.sort_by_key(|run| (run.grams.start, run.grams.end));
        tails.dedup_by_key(|run| run.grams.start);

        let spell = |grams| spelling(original, text.filtered, text.span_of(grams));
        let (head, words) = (self.head(start, &runs, spell), Words::new(&text));
        let is_finished = self.original.last().is_some_and(|&code| to_char(code).is_whitespace());
        let mut found = Vec::new();
        for Held { grams, .. } in tails.into_iter().take(MAX_PLACES) {
            if words.is_blocked[grams.end - 1] || is_finished && !words.is_edge[grams.end] {
                continue;
            }
            let start = text.grams[grams.start].span.start;
            let starts_word =
                words.is_edge[grams.start] || text.words_at(start).any(|word| word.start == start);
            let ends = words.ends_from(grams.end).into_iter();
            let ends = ends.filter(|&(_, fit)| starts_word || fit > Fit::Doubtful);
            found.extend(ends.map(|(end, fit)| Completion {
                head: head.clone(),
                tail: spell(grams.start..end),
                fit: if starts_word { fit } else { Fit::Doubtful },
            }));
        }
        Ok(found)
    }

    /// Lengthens each place, back over the places that lead up to it in the query and in the text.
    fn runs(&self, text: &Analyzed, places: Vec<Held>) -> Vec<Held> {
        let mut by_end: HashMap<usize, Vec<Held>> = HashMap::default();
        let lengthen = |Held { typed, grams }| {
            let ending = |end| by_end.get(&end).into_iter().flatten();
            let before = self.end_before(typed.start);
            let is_spaced = self.typed.text()[before as usize..typed.start as usize]
                .iter()
                .any(|&code| to_char(code).is_whitespace());
            let may_touch = !is_spaced && text.grams[grams.start].gap != Gap::Other;
            let touching = ending(grams.start).filter(|it| may_touch && it.typed.end == before);
            // Bigrams and pairs of syllables share a character with the next.
            let overlapping = ending(grams.start + 1).filter(|it| {
                grams.len() > 1 && (typed.start + 1..typed.end).contains(&it.typed.end)
            });
            let run = match touching.chain(overlapping).min_by_key(|it| it.typed.start) {
                Some(it) if it.typed.start < typed.start => Held {
                    typed: Span { end: typed.end, ..it.typed },
                    grams: it.grams.start..grams.end,
                },
                _ => Held { typed, grams },
            };
            by_end.entry(run.grams.end).or_default().push(run.clone());
            run
        };
        places.into_iter().map(lengthen).collect()
    }

    /// What was typed before `end`, spelt as in the text wherever that holds it.
    fn head(&self, end: u32, runs: &[Held], spell: impl Fn(Range<usize>) -> Vec<u32>) -> Vec<u32> {
        let as_typed = |start, end| match start < end {
            true => self.original[self.typed.original(Span { start, end }).range()].to_vec(),
            false => Vec::new(),
        };
        let (mut pieces, mut copied, mut at) = (Vec::new(), end, end);
        while at > 0 {
            let longest =
                runs.iter().filter(|it| it.typed.end == at).min_by_key(|it| it.typed.start);
            if let Some(run) = longest {
                pieces.extend([as_typed(at, copied), spell(run.grams.clone())]);
                copied = run.typed.start;
            }
            at = copied.min(at - 1);
        }
        pieces.push(as_typed(0, copied));
        pieces.into_iter().rev().flatten().collect()
    }

    /// An offset of the query, moved back over whitespace and punctuation.
    fn end_before(&self, offset: u32) -> u32 {
        let earlier = &self.grams[..self.grams.partition_point(|gram| gram.start < offset)];
        earlier.last().map_or(0, |gram| gram.end.min(offset))
    }
}

/// The precise cut of a text, by its grams.
struct Words<'a> {
    text: &'a Analyzed<'a>,
    /// Whether a word ends before each gram, and after the last.
    is_edge: Vec<bool>,
    /// Whether each gram is in a stop word.
    is_stop: Vec<bool>,
    /// The same for a stop word of several characters, even inside a longer word.
    is_blocked: Vec<bool>,
}

impl<'a> Words<'a> {
    fn new(text: &'a Analyzed) -> Self {
        let (count, mut scratch) = (text.grams.len(), Scratch::default());
        let (mut is_edge, mut tokens) = (vec![true; count + 1], Tokens::default());
        let [is_stop, is_dropped] = [false, true].map(|by_units| {
            text.analyzer.drop_stop_words(text.filtered, by_units, &mut scratch, &mut tokens);
            let mut is_dropped = vec![true; count];
            for grams in tokens.iter().map(|token| text.grams_in(token.span)) {
                grams.clone().skip(1).for_each(|at| is_edge[at] = false);
                is_dropped[grams].fill(false);
            }
            is_dropped
        });
        let is_pair =
            |at: usize| at > 0 && text.is_joined(at) && is_dropped[at - 1] && is_dropped[at];
        let is_long = |at: usize| is_stop[at] && text.grams[at].kind != GramKind::Han;
        let is_blocked = (0..count).map(|at| is_pair(at) || is_pair(at + 1) || is_long(at));
        Self { text, is_edge, is_blocked: is_blocked.collect(), is_stop }
    }

    /// The ends of words from `start` on, up to the second that is not in doubt.
    fn ends_from(&self, start: usize) -> Vec<(usize, Fit)> {
        let mut ends = Vec::new();
        for at in start..=start + MAX_ADDED {
            if self.is_edge[at] {
                ends.push((at, self.fit(at)));
            }
            if ends.iter().filter(|end| end.1 > Fit::Doubtful).count() == 2 || !self.goes_on(at) {
                break;
            }
        }
        ends
    }

    /// Whether a completion may take in the gram `at`.
    fn goes_on(&self, at: usize) -> bool {
        let Some(gram) = self.text.grams.get(at) else { return false };
        let follows = matches!(gram.gap, Gap::None | Gap::Blank | Gap::Dot);
        let is_wanted = !self.is_edge[at] || follows && !self.is_code(at);
        is_wanted && !self.is_stop[at] && !self.is_blocked[at]
    }

    /// Whether the word that starts `at` is an emoji, one letter or has digits. A short one may
    /// still name the model of a Latin word before it.
    fn is_code(&self, at: usize) -> bool {
        let grams = self.text.grams;
        let goes_on =
            |&next: &usize| next == at || !matches!(grams[next].gap, Gap::Blank | Gap::Other);
        let run = (at..grams.len()).take(MAX_ADDED).take_while(goes_on).map(|at| grams[at]);
        let mut run = run.take_while(|gram| gram.kind.is_alphanumeric());
        let length: usize = run.clone().map(|gram| gram.span.len()).sum();
        let is_model = grams[at - 1].kind == GramKind::Letters && length <= MAX_MODEL_LENGTH;
        let is_letter = length == 1 && self.is_edge[at + 1];
        grams[at].kind == GramKind::Emoji
            || !is_model && (is_letter || run.any(|gram| gram.kind == GramKind::Number))
    }

    /// A lone character mostly belongs to a neighbour: 手机|架, 儿童|防|走失.
    fn fit(&self, at: usize) -> Fit {
        let grams = self.text.grams;
        let is_lone = |at: usize| {
            grams[at].span.len() == 1
                && self.is_edge[at]
                && self.is_edge[at + 1]
                && !self.is_stop[at]
        };
        if grams.get(at).is_none_or(|next| matches!(next.gap, Gap::Blank | Gap::Other))
            || self.is_code(at)
        {
            return Fit::Closed;
        }
        if is_lone(at - 1) || is_lone(at) { Fit::Doubtful } else { Fit::Words }
    }
}
