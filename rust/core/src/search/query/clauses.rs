//! The ways in which a document may write a word of the query.

use std::ops::Range;

use compact_str::CompactStringExt;
use smallvec::{SmallVec, smallvec};

use super::words::{Kind, QueryWord};
use super::{Clause, Clauses, Layout, Part, Role, Term, Way, Ways, Word};
use crate::analysis::{Filtered, SynonymMatch};
use crate::search::grams::{Form, Gap, Gram, GramKind, TermBuffer, find_grams};
use crate::search::spellings::regional::Usage;
use crate::search::spellings::{Spelling, identifiers, numerals, quantities, regional};
use crate::search::terms::{Analyzed, compact_term};
use crate::text::Span;

pub(super) struct Planner<'a> {
    text: &'a Analyzed<'a>,
    spellings: &'a [Spelling],
    synonyms: &'a [SynonymMatch],
    /// The letters and digits that a document may write as one.
    joined: Vec<Term>,
    /// What holds all of a long quantity, in the order of their ends.
    quantities: Vec<Term>,
    /// For each gram, whether a spelling or a joined term reaches it. Most words need not look through them.
    has_others: Vec<bool>,
    layout: Layout,
}

impl<'a> Planner<'a> {
    pub fn new(
        text: &'a Analyzed,
        spellings: &'a [Spelling],
        synonyms: &'a [SynonymMatch],
        layout: Layout,
    ) -> Self {
        let (joined, mut has_others) = (joined_terms(text), vec![false; text.grams.len()]);
        let spans = joined.iter().map(|term| term.span);
        for grams in
            spans.map(|it| text.grams_in(it)).chain(spellings.iter().map(|it| it.grams.clone()))
        {
            has_others[grams].fill(true);
        }
        let quantities = quantity_terms(text);
        Self { text, spellings, synonyms, joined, quantities, has_others, layout }
    }

    /// `pieces` are those of each rejoined word. If the text `is_open`, its last word may go on.
    pub fn words(&self, cut: &[QueryWord], pieces: &[Vec<QueryWord>], is_open: bool) -> Vec<Word> {
        let word = |typed: &QueryWord| {
            let mut ways = self.ways(typed);
            for inner in typed.inner(self.text, self.spellings) {
                ways.extend(self.ways(&inner).into_iter().map(|it| Way { is_partial: true, ..it }));
            }
            Word { span: typed.span, ways }
        };
        let mut words: Vec<_> = cut.iter().map(word).collect();
        let rejoined = words.iter_mut().zip(cut).filter(|(_, typed)| typed.kind == Kind::Rejoined);
        for ((word, _), pieces) in rejoined.zip(pieces) {
            let clauses = pieces.iter().flat_map(|piece| self.ways(piece).swap_remove(0).clauses);
            word.ways.push(Way::new(Role::Loose, clauses.collect()));
        }
        for (number, word) in cut.iter().enumerate() {
            // The character alone would find too much, so the next word must be there as well.
            let other = words.get(number + 1).or(words.get(number.wrapping_sub(1)));
            if let (Kind::WithStopWord(at), Some(other)) = (word.kind, other) {
                let mut clauses = other.ways[0].clauses.clone();
                clauses.insert(0, own(self.text.form(at)));
                words[number].ways.push(Way::new(Role::Loose, clauses));
            }
        }
        if let Some(last) = words.last_mut().filter(|_| is_open) {
            let start = Term { part: Part::Prefix, ..phrase(self.text.filtered, last.span) };
            last.ways.push(Way::new(Role::Spelling, smallvec![smallvec![start]]));
        }
        words
    }

    /// The phrase of each two words that touch. It ranks where there are no bigrams to do so.
    pub fn neighbours(&self, cut: &[QueryWord]) -> Vec<(Term, f32)> {
        let pairs = cut.windows(2).filter(|pair| pair[0].grams.end == pair[1].grams.start);
        let spans = pairs.map(|pair| Span { end: pair[1].span.end, ..pair[0].span });
        spans.map(|span| (phrase(self.text.filtered, span), 1.0)).collect()
    }

    fn ways(&self, word: &QueryWord) -> Ways {
        let (text, span) = (self.text, word.span);
        let mut ways = self.as_typed(word);
        let mut add = |clauses| ways.push(Way::new(Role::Spelling, clauses));
        let covers = |other: Span| other.start <= span.start && span.end <= other.end;
        for token in word.tokens.iter().filter(|it| covers(it.span) && it.term != it.span) {
            add(smallvec![either_part(text.words.term(token), span)]);
        }
        let has_others = self.has_others[word.grams.clone()].contains(&true);
        let (joined, spellings) =
            if has_others { (&self.joined[..], self.spellings) } else { Default::default() };
        for term in joined.iter().filter(|term| covers(term.span)) {
            add(smallvec![smallvec![term.clone()]]);
        }
        // The + of B+树 is no part of a word, and is not required. This marks it where it stands.
        if text.grams.get(word.grams.end).is_some_and(|next| next.kind == GramKind::Sign) {
            let typed = self.as_typed(word).swap_remove(0).clauses.into_iter();
            add(typed.chain([Clause::from_iter(self.bigram(word.grams.end))]).collect());
        }
        let overlaps =
            |grams: &Range<usize>| grams.start < word.grams.end && word.grams.start < grams.end;
        let spellings = spellings.iter().filter(|it| overlaps(&it.grams));
        spellings.clone().for_each(|spelling| add(self.respelt(word, spelling)));
        if word.kind == Kind::Quantity {
            let earlier = self.quantities.partition_point(|term| term.span.end < span.end);
            if let Some(whole) = self.quantities.get(earlier).filter(|it| it.span.end == span.end) {
                ways.iter_mut().for_each(|way| way.clauses.insert(0, smallvec![whole.clone()]));
            }
        }
        let mut ways = translated(ways, text.filtered, self.layout);

        for spelling in spellings {
            let place = text.span_of(spelling.grams.clone());
            let is_text = spelling.kind == GramKind::Han || self.layout != Layout::Terms;
            let canonical = is_text.then(|| spelling.text.clone());
            for other in
                canonical.into_iter().chain(self.others(spelling.grams.start, &spelling.text))
            {
                ways.extend(self.replaced(span, place, &other, Role::Spelling));
            }
        }
        for at in word.grams.clone().filter(|&at| text.grams[at].kind.is_alphanumeric()) {
            for other in self.others(at, text.form(at).text) {
                ways.extend(self.replaced(span, text.grams[at].span, &other, Role::Spelling));
            }
        }
        for found in
            self.synonyms.iter().filter(|it| it.span.start < span.end && span.start < it.span.end)
        {
            for other in &found.alternatives {
                ways.extend(self.replaced(span, found.span, other, Role::Synonym));
            }
        }
        ways
    }

    fn as_typed(&self, word: &QueryWord) -> Ways {
        let (text, grams) = (self.text, word.grams.clone());
        let is_its =
            |it: &&Spelling| it.kind == GramKind::Number && grams.contains(&it.grams.start);
        let is_spelt_out =
            |it: &&Spelling| word.is_han(text) || it.grams.len() > 1 && it.grams.end < grams.end;
        let spellings = if word.kind == Kind::Quantity { self.spellings } else { &[] };
        let clauses = match spellings.iter().filter(is_its).find(is_spelt_out) {
            Some(numeral) => self.whole_number(word, numeral),
            None if grams.len() == 1 && word.span == text.span_of(grams.clone()) => {
                smallvec![self.alone(grams.start)]
            }
            None if word.kind == Kind::Plain && word.is_han(text) && !word.is_known(text) => {
                self.guessed(grams)
            }
            None => return exactly(text.filtered, &text.grams[grams], word.span, self.layout),
        };
        smallvec![Way::new(Role::Typed, clauses)]
    }

    /// A gram, or a bigram that holds it. That of a number also finds 四件 for the 4 of 4件套.
    fn alone(&self, at: usize) -> Clause {
        let (mut clause, kind) = (own(self.text.form(at)), self.text.grams[at].kind);
        clause.extend([at, at + 1].into_iter().filter_map(|joint| match kind {
            GramKind::Han => self.bigram(joint).filter(|_| self.text.grams[joint].gap == Gap::None),
            GramKind::Number => self.bigram(joint),
            _ => None,
        }));
        clause
    }

    /// The cut of a word that no dictionary has may be wrong, so each character only needs one of
    /// its two bigrams: 博世电/烤箱 is held by 博世 and 电烤箱.
    fn guessed(&self, grams: Range<usize>) -> Clauses {
        let bigram = |joint: usize| {
            let is_inside = grams.start < joint && joint < grams.end;
            self.bigram(joint).filter(|_| is_inside || self.text.grams[joint].gap == Gap::None)
        };
        let cover = |at: usize| match Clause::from_iter([at, at + 1].into_iter().filter_map(bigram))
        {
            none if none.is_empty() => own(self.text.form(at)),
            bigrams => bigrams,
        };
        let mut clauses: Clauses = grams.clone().map(cover).collect();
        let implies = |one: &Clause, other: &Clause| one.iter().all(|term| other.contains(term));
        clauses.dedup_by(|next, kept| {
            if implies(next, kept) {
                std::mem::swap(next, kept);
            }
            implies(kept, next)
        });
        clauses
    }

    /// A quantity with Chinese numerals is asked for in digits, or 三天 would find 十三天, and
    /// 5万元 a text with 5万人 and 3万元.
    fn whole_number(&self, word: &QueryWord, numeral: &Spelling) -> Clauses {
        let mut clauses = self.respelt(word, numeral);
        if !numeral.joins[0] {
            let accident = numerals::accident(self.text.form(numeral.grams.start).text);
            let form = Form { text: &accident, ..numeral.form(self.text) };
            clauses[0].extend(bigram(form, self.text.form(numeral.grams.end)));
        }
        clauses
    }

    /// The clauses of a word that has a canonical spelling in the place of some of its grams.
    fn respelt(&self, word: &QueryWord, spelling: &Spelling) -> Clauses {
        let (text, Range { start, end }) = (self.text, spelling.grams.clone());
        let mut grams = word.grams.start.min(start)..word.grams.end.max(end);
        if !spelling.stands_alone && grams == spelling.grams {
            match spelling.joins {
                [true, _] => grams.start -= 1,
                [false, _] => grams.end += usize::from(text.is_joined(end)),
            }
        }
        let mut forms = Vec::from_iter((grams.start..start).map(|at| text.form(at)));
        forms.push(spelling.form(text));
        forms.extend((end..grams.end).map(|at| text.form(at)));
        if let Some(next) = forms.get_mut(start - grams.start + 1) {
            next.gram.is_joined &= spelling.joins[1];
        }
        chain(&forms)
    }

    /// The ways of the word at `span` with `other` written in `place`.
    fn replaced(&self, span: Span, place: Span, other: &[u32], role: Role) -> Ways {
        let chars = self.text.filtered.text();
        let before = Span { start: span.start.min(place.start), end: place.start };
        let after = Span { start: place.end, end: span.end.max(place.end) };
        let written = [&chars[before.range()], other, &chars[after.range()]].concat();
        let (filtered, mut grams) = (Filtered::verbatim(&written), Vec::new());
        find_grams(&written, filtered.units(), self.text.analyzer.spellings(), &mut grams);
        let ways = exactly(&filtered, &grams, Span::new(0, written.len()), self.layout);
        let mut ways = translated(ways, &filtered, self.layout);
        for way in &mut ways {
            way.role = role;
            way.clauses.iter_mut().flatten().for_each(|term| term.span = span);
        }
        ways
    }

    /// What an index without canonical spellings may have for one that starts at the gram `at`.
    fn others(&self, at: usize, canonical: &[u32]) -> Vec<Vec<u32>> {
        let (filters, mut others) = (self.text.analyzer.spellings(), Vec::new());
        if self.layout != Layout::Terms && filters.numerals {
            others = numerals::other_spellings(self.text, at, canonical);
        }
        if self.layout != Layout::Terms && filters.regional {
            // Units do not tell the script. An earlier index goes on finding what it did.
            let is_safe = |usage| usage != Usage::Ordinary || self.layout == Layout::Earlier;
            others.extend(
                regional::other_spellings(canonical).filter(|it| is_safe(it.1)).map(|it| it.0),
            );
        }
        others
    }

    /// The bigram that ends with the gram `joint`, if there is one.
    fn bigram(&self, joint: usize) -> Option<Term> {
        let text = self.text;
        text.is_joined(joint).then(|| bigram_term(text.form(joint - 1), text.form(joint)))
    }
}

/// The terms that join a text's letters and digits. Letters alone are sought as one unit.
pub(super) fn joined_terms(text: &Analyzed) -> Vec<Term> {
    let mut terms = Vec::new();
    if text.analyzer.spellings().identifiers {
        identifiers::for_each_term(text, false, |span, term| {
            let grams = &text.grams[text.grams_in(span)];
            let are_letters = grams.iter().all(|gram| gram.kind == GramKind::Letters);
            terms.push(Term::new(if are_letters { Part::Units } else { Part::Words }, term, span));
        });
    }
    terms
}

/// The terms of a text's long quantities. Of those that end together, the longest comes first.
pub(super) fn quantity_terms(text: &Analyzed) -> Vec<Term> {
    let mut terms = Vec::new();
    if text.analyzer.spellings().numerals {
        quantities::for_each_term(text, |span, term| {
            terms.push(Term::new(Part::Words, term, span))
        });
    }
    terms
}

/// The ways of some grams that stand together. Bigrams are enough, but for marks that they leave
/// out and for three characters, whose two bigrams often stand apart: 最大 and 极大值.
fn exactly(text: &Filtered, grams: &[Gram], span: Span, layout: Layout) -> Ways {
    let forms = grams.iter().map(|&gram| Form::of(text.text(), gram));
    let mut clauses = chain(&SmallVec::<[_; 4]>::from_iter(forms));
    let is_han = span.len() == grams.len() && grams.iter().all(|it| it.kind == GramKind::Han);
    let is_trigram = is_han && grams.len() == 3;
    let has_marks = grams.first().is_none_or(|first| first.span.start > span.start)
        || grams.last().is_none_or(|last| last.span.end < span.end)
        || grams[1..].iter().any(|gram| !gram.is_joined || gram.gap == Gap::Point);
    let is_long_phrase = layout != Layout::Terms
        && grams.len() > 2
        && grams.iter().all(|it| it.kind != GramKind::Letters)
        && grams[1..].iter().all(|it| it.gap == Gap::None);
    if is_trigram || has_marks || is_long_phrase {
        clauses.push(smallvec![phrase(text, span)]);
    }
    let mut ways = smallvec![Way::new(Role::Typed, clauses)];
    if is_trigram {
        let whole = Term::new(Part::Words, &text.text()[span.range()], span);
        ways.push(Way::new(Role::Spelling, smallvec![smallvec![whole]]));
    }
    ways
}

/// Each bigram of some forms, and the own term of each that no bigram holds whole.
fn chain(forms: &[Form]) -> Clauses {
    let mut clauses = Clauses::new();
    for (at, &form) in forms.iter().enumerate() {
        let before = forms[..at].last().filter(|_| form.gram.is_joined);
        clauses.extend(before.map(|&before| bigram(before, form)));
        let is_held = before.is_some_and(|before| before.holds_all_of(form))
            || forms.get(at + 1).is_some_and(|next| next.gram.is_joined);
        if form.is_word || !is_held {
            clauses.push(own(form));
        }
    }
    clauses
}

/// The terms of one form by itself.
pub(super) fn own(form: Form) -> Clause {
    let (span, mut term) = (form.gram.span, TermBuffer::new());
    form.write(&mut term);
    match form.gram.kind {
        GramKind::Letters => either_part(&term, span),
        GramKind::Number => smallvec![Term::new(Part::Words, &term, span)],
        _ if form.is_word => smallvec![Term::new(Part::Words, &term, span)],
        GramKind::Sign => smallvec![Term::new(Part::Units, &term[..1], span)],
        _ => smallvec![Term::new(Part::Units, &term, span)],
    }
}

#[inline]
fn bigram(first: Form, second: Form) -> Clause {
    let term = bigram_term(first, second);
    match [first.gram.kind, second.gram.kind] {
        [GramKind::Letters, GramKind::Letters] => {
            smallvec![term.clone(), Term { part: Part::Units, ..term }]
        }
        // A document that has the word in another spelling joins all of it to its neighbours.
        _ if first.is_word || second.is_word => {
            smallvec![term, bigram_term(first.whole(), second.whole())]
        }
        _ => smallvec![term],
    }
}

#[inline]
fn bigram_term(first: Form, second: Form) -> Term {
    let mut term = TermBuffer::new();
    let span = first.write_bigram(second, &mut term);
    Term::new(Part::Words, &term, span)
}

/// Letters that a document may have as one unit, or else joined, split or stemmed.
fn either_part(letters: &[u32], span: Span) -> Clause {
    smallvec![Term::new(Part::Units, letters, span), Term::new(Part::Words, letters, span)]
}

fn phrase(text: &Filtered, span: Span) -> Term {
    let units = text.units()[text.units_in(span)].iter();
    let units = units.map(|unit| compact_term(&text.text()[unit.span.range()]));
    Term { part: Part::Units, text: units.join_compact(" "), span }
}

/// The same ways for an index that lacks bigrams: each term is asked for as the units that it
/// stands for. A way that has a phrase of the whole word needs nothing else.
fn translated(mut ways: Ways, text: &Filtered, layout: Layout) -> Ways {
    for way in ways.iter_mut().filter(|_| layout != Layout::Terms) {
        if way.clauses.last().is_some_and(|clause| clause[0].is_phrase()) {
            way.clauses.drain(..way.clauses.len() - 1);
        }
        for clause in &mut way.clauses {
            let words = clause.iter().filter(|term| term.part == Part::Words);
            for phrase in Vec::from_iter(words.map(|term| phrase(text, term.span))) {
                clause.extend(Some(phrase).filter(|phrase| !clause.contains(phrase)));
            }
            clause.retain(|term| layout == Layout::Earlier || term.part != Part::Words);
        }
    }
    ways
}
