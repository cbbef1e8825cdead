//! The words of a query: those of the analyzer, but with compounds in their parts, quantities and
//! identifiers whole, and a stop word kept where it makes a word.

use std::ops::Range;

use smallvec::SmallVec;

use crate::Span;
use crate::analysis::Token;
use crate::search::grams::{Gap, GramKind};
use crate::search::spellings::{Spelling, quantities};
use crate::search::terms::Analyzed;
use crate::text::symbol;

/// Stop words that are typed without any other word are searched in runs of at most so many.
const MAX_RUN: usize = 8;
/// Fewer letters than this mean nothing outside their identifier, like the xm of xm5.
const MIN_PART: usize = 3;
/// The stop words that are prepositions before an object, and otherwise nouns: 羊毛被, 刹车把.
const ALSO_NOUNS: [u32; 2] = ['被' as u32, '把' as u32];

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Kind {
    Plain,
    /// A number with its measure word, or an ordinal.
    Quantity,
    /// A character at this gram and a stop word, as in 美的.
    WithStopWord(usize),
    /// Typed alone as one word, but cut into pieces, as 最/大 is.
    Rejoined,
}

#[derive(Clone)]
pub(super) struct QueryWord<'a> {
    /// It holds the grams, and any marks that the token has around them.
    pub span: Span,
    pub grams: Range<usize>,
    pub kind: Kind,
    /// The tokens that cover all of it, and those inside it.
    pub tokens: SmallVec<[&'a Token; 4]>,
}

impl<'a> QueryWord<'a> {
    fn new(text: &Analyzed, grams: Range<usize>) -> Self {
        Self {
            span: text.span_of(grams.clone()),
            grams,
            kind: Kind::Plain,
            tokens: SmallVec::new(),
        }
    }

    fn of_token(text: &Analyzed, token: &'a Token) -> Option<Self> {
        let grams = text.grams_in(token.span);
        let is_word = text.grams[grams.clone()].iter().any(|gram| gram.kind != GramKind::Sign);
        let mut word = is_word.then(|| Self::new(text, grams))?;
        word.span = Span {
            start: word.span.start.min(token.span.start),
            end: word.span.end.max(token.span.end),
        };
        word.tokens.push(token);
        Some(word)
    }

    fn absorb(&mut self, next: Self) {
        self.span.end = self.span.end.max(next.span.end);
        self.grams.end = self.grams.end.max(next.grams.end);
        self.tokens.extend(next.tokens);
    }

    pub fn is_han(&self, text: &Analyzed) -> bool {
        text.grams[self.grams.clone()].iter().all(|gram| gram.kind == GramKind::Han)
    }

    /// Whether the model's dictionary or the user's has it, so that its cut is no guess.
    pub fn is_known(&self, text: &Analyzed) -> bool {
        let (segmenter, word) = (text.analyzer.segmenter(), text.joined(self.grams.clone()));
        let symbols = SmallVec::<[_; 8]>::from_iter(word.iter().map(|&code| symbol::of(code)));
        segmenter.model().lexicon().find(&symbols).is_some()
            || segmenter.user_words().get(&word).is_some()
    }

    /// The words inside it that mean something alone, unlike the g of 256g or the 十三 of 二十三.
    pub fn inner(&self, text: &Analyzed, spellings: &[Spelling]) -> Vec<Self> {
        if self.grams.len() == 1 || self.tokens.len() == 1 && self.tokens[0].span == self.span {
            return Vec::new();
        }
        let starts_with_number = text.grams[self.grams.start].kind == GramKind::Number;
        let inside = self.tokens.iter().filter_map(|token| Self::of_token(text, token));
        let stands_alone = |word: &Self| {
            let is_long = match word.is_han(text) {
                true => word.grams.len() > 1,
                false => word.span.len() >= MIN_PART && !starts_with_number,
            };
            let cuts = |it: &Spelling| {
                let is_inside = |at: usize| it.grams.start < at && at < it.grams.end;
                it.kind == GramKind::Number
                    && (is_inside(word.grams.start) || is_inside(word.grams.end))
            };
            is_long && word.grams.len() < self.grams.len() && !spellings.iter().any(cuts)
        };
        inside
            .filter(|word| matches!(self.kind, Kind::Plain | Kind::Rejoined) && stands_alone(word))
            .collect()
    }

    /// The most words that make it up end to end: 无线耳机 is also held by 无线蓝牙耳机.
    fn parts(&self, text: &Analyzed, spellings: &[Spelling]) -> Option<Vec<Self>> {
        if self.grams.len() < 4 || !self.is_han(text) {
            return None;
        }
        let mut best: Vec<Option<Vec<Self>>> = vec![None; self.grams.len() + 1];
        best[0] = Some(Vec::new());
        for word in self.inner(text, spellings) {
            let [start, end] = [word.grams.start, word.grams.end].map(|at| at - self.grams.start);
            if let Some(before) = &best[start]
                && best[end].as_ref().is_none_or(|other| other.len() <= before.len())
            {
                best[end] = Some([&before[..], &[word]].concat());
            }
        }
        let mut parts = best.pop()??;
        // A word across two parts is still enough, where any word will do.
        for part in &mut parts {
            let overlaps =
                |it: &&Token| it.span.start < part.span.end && part.span.start < it.span.end;
            part.tokens = self.tokens.iter().copied().filter(overlaps).collect();
        }
        Some(parts)
    }
}

/// If the text `is_open`, its last gram is a word even if it looks like a stop word so far.
pub(super) fn cut<'a>(
    text: &Analyzed<'a>,
    spellings: &[Spelling],
    is_open: bool,
) -> Vec<QueryWord<'a>> {
    let mut words = outer_words(text);
    if words.is_empty() {
        return runs(text);
    }
    if is_open && words.last().is_some_and(|word| word.grams.end < text.grams.len()) {
        words.push(QueryWord::new(text, text.grams.len() - 1..text.grams.len()));
    }
    let whole = with_quantities(text, spellings, words);
    let mut words = Vec::with_capacity(whole.len());
    for word in whole {
        match word.parts(text, spellings) {
            Some(parts) => words.extend(parts),
            None => words.push(word),
        }
    }
    keep_stop_words(text, &mut words);
    words
}

/// Makes one word of what was typed alone, if that is two characters or a known word, and the cut
/// leaves a lone character of it or drops a stop word. Either would find much else, as the 申请人
/// of 被申请人 does. Gives the pieces of each.
pub(super) fn rejoin<'a>(
    text: &Analyzed,
    words: &mut Vec<QueryWord<'a>>,
) -> Vec<Vec<QueryWord<'a>>> {
    let (cut, mut pieces) = (std::mem::take(words), Vec::new());
    let touches = |&at: &usize| text.touches(at);
    for run in cut.chunk_by(|one, next| (one.grams.end..=next.grams.start).all(|at| touches(&at))) {
        let (first, end) = (run[0].grams.start, run[run.len() - 1].grams.end);
        let before = (0..=first).rev().take_while(touches).count();
        let grams = first - before..end + (end..).take_while(touches).count();
        let mut whole = QueryWord { kind: Kind::Rejoined, ..QueryWord::new(text, grams) };
        run.iter().for_each(|word| whole.absorb(word.clone()));
        let is_cut = run.len() > 1 && run.iter().any(|word| word.grams.len() == 1);
        let kept: usize = run.iter().map(|word| word.grams.len()).sum();
        let is_bigram = is_cut && whole.span.len() == 2 && text.is_joined(end - 1);
        if (is_cut || kept < whole.grams.len())
            && run.iter().all(|word| word.kind == Kind::Plain)
            && (is_bigram || whole.is_han(text) && whole.is_known(text))
        {
            words.push(whole);
            pieces.push(run.to_vec());
        } else {
            words.extend_from_slice(run);
        }
    }
    pieces
}

/// The tokens that are inside no other. Letters and digits that touch are never cut apart.
fn outer_words<'a>(text: &Analyzed<'a>) -> Vec<QueryWord<'a>> {
    let mut words: Vec<QueryWord> = Vec::with_capacity(text.words.len());
    for word in text.words.iter().filter_map(|token| QueryWord::of_token(text, token)) {
        let (at, first) = (word.grams.start, text.grams[word.grams.start]);
        let goes_on = first.gap == Gap::None
            && first.kind.is_alphanumeric()
            && text.grams[at - 1].kind.is_alphanumeric();
        match words.last_mut() {
            Some(last) if word.span.end <= last.span.end || goes_on && last.grams.end == at => {
                last.absorb(word)
            }
            _ => words.push(word),
        }
    }
    words
}

/// For a text of stop words alone: what stands between its whitespace and punctuation.
fn runs<'a>(text: &Analyzed) -> Vec<QueryWord<'a>> {
    let mut words: Vec<QueryWord> = Vec::new();
    for (at, gram) in text.grams.iter().enumerate() {
        let word = QueryWord::new(text, at..at + 1);
        match words.last_mut() {
            Some(last) if gram.gap == Gap::None && last.grams.len() < MAX_RUN => last.absorb(word),
            _ => words.push(word),
        }
    }
    words
}

fn with_quantities<'a>(
    text: &Analyzed,
    spellings: &[Spelling],
    words: Vec<QueryWord<'a>>,
) -> Vec<QueryWord<'a>> {
    let ends: Vec<_> = words.iter().map(|word| word.grams.end).collect();
    let mut joined: Vec<QueryWord> = Vec::with_capacity(words.len());
    for mut word in words {
        if let Some(last) = joined.last_mut().filter(|last| word.grams.end <= last.grams.end) {
            last.absorb(word);
            continue;
        }
        let possible = quantities::quantity_ends(text, spellings, word.grams.start).into_iter();
        let mut possible = possible.filter(|&end| end >= word.grams.end);
        if let Some(end) = possible.rfind(|end| ends.binary_search(end).is_ok()) {
            word.absorb(QueryWord::new(text, end - 1..end));
            word.kind = Kind::Quantity;
        }
        joined.push(word);
    }
    joined
}

/// Gives a lone character back a stop word, if the two are known as one word or were typed alone.
/// One that can only be a noun where it stands is a word by itself.
fn keep_stop_words(text: &Analyzed, words: &mut Vec<QueryWord>) {
    let mut is_taken = vec![false; text.grams.len()];
    words.iter().for_each(|word| is_taken[word.grams.clone()].fill(true));
    for word in words.iter_mut().filter(|word| word.grams.len() == 1) {
        let at = word.grams.start;
        for (joint, other) in [(at + 1, at + 1), (at, at.wrapping_sub(1))] {
            if !text.touches(joint) || is_taken[other] {
                continue;
            }
            let pair = QueryWord::new(text, joint - 1..joint + 1);
            let is_alone = !text.touches(joint - 1) && !text.touches(joint + 1);
            if pair.is_han(text) && (is_alone || pair.is_known(text)) {
                let tokens = std::mem::take(&mut word.tokens);
                *word = QueryWord { kind: Kind::WithStopWord(at), tokens, ..pair };
                is_taken[other] = true;
                break;
            }
        }
    }
    let is_noun = |&at: &usize| {
        !is_taken[at]
            && ALSO_NOUNS.contains(&text.form(at).text[0])
            && text.touches(at)
            && !text.touches(at + 1)
    };
    let count = words.len();
    words.extend((0..text.grams.len()).filter(is_noun).map(|at| QueryWord::new(text, at..at + 1)));
    if words.len() > count {
        words.sort_by_key(|word| word.grams.start);
    }
}
