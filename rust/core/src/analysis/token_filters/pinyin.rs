//! The `pinyin` filter: each syllable at the place of its character, and each word's initials.

use super::term_filter::TermFilter;
use crate::analysis::char_filters::Filtered;
use crate::analysis::settings::PinyinSettings;
use crate::analysis::tokenizer::Grid;
use crate::analysis::tokens::{Token, TokenKind, Tokens};
use crate::analysis::units::{Unit, UnitKind, find_units};
use crate::pinyin::{Readings, Syllable, split};
use crate::text::{self, MAX_TOKEN_LENGTH, Span};

pub(crate) struct Pinyin(pub PinyinSettings);

impl Pinyin {
    pub(in crate::analysis) fn apply(
        &self,
        text: &Filtered,
        in_context: &[Option<Syllable>],
        grid: &mut Grid,
        tokens: &mut Tokens,
    ) {
        let (mut spans, mut terms, mut units) = (Vec::new(), Vec::new(), Vec::new());
        let mut chars = std::mem::take(&mut tokens.chars);
        for token in &tokens.tokens {
            let term = &chars[token.term.range()];
            let lower = self.0.lowercase.then(|| TermFilter::Lowercase.apply(term)).flatten();
            let term = lower.unwrap_or_else(|| term.to_vec());
            // The parts of a synonym or a stem have no places of their own in the text.
            let is_in_text = token.kind != TokenKind::Synonym && term.len() == token.span.len();
            let alone = (!is_in_text).then(|| Readings::bundled().read(&term));
            let syllables = alone.as_deref().unwrap_or(&in_context[token.span.range()]);
            find_units(&term, &mut units);
            self.spell(&term, &units, syllables, |part, spelling| {
                spans.push(if is_in_text { part.shifted(token.span.start) } else { token.span });
                terms.push((token.kind, Span::new(chars.len(), chars.len() + spelling.len())));
                chars.extend_from_slice(spelling);
            });
        }
        // Laid again, because letters that split into syllables take a position for each.
        tokens.chars = chars;
        grid.lay(text, &spans, tokens);
        for (token, (kind, term)) in tokens.tokens.iter_mut().zip(terms) {
            *token = Token { kind, term, ..*token };
        }
        tokens.sort_and_dedup();
        grid.mark_edges(tokens);
    }

    /// Like [`spell`](Self::spell), for a term that has no text around it.
    pub fn spell_term(&self, term: &[u32], mut emit: impl FnMut(Span, &[u32])) {
        let lower = self.0.lowercase.then(|| TermFilter::Lowercase.apply(term)).flatten();
        let (lower, mut units) = (lower.as_deref().unwrap_or(term), Vec::new());
        find_units(lower, &mut units);
        self.spell(lower, &units, &Readings::bundled().read(lower), |part, form| {
            emit(if lower.len() == term.len() { part } else { Span::new(0, term.len()) }, form)
        });
    }

    /// Emits each new term, with the part of `term` that it stands for.
    fn spell(
        &self,
        term: &[u32],
        units: &[Unit],
        syllables: &[Option<Syllable>],
        mut emit: impl FnMut(Span, &[u32]),
    ) {
        let (settings, whole) = (&self.0, Span::new(0, term.len()));
        let (mut joined, mut initials) = (Vec::new(), Vec::new());
        for &Unit { span, kind } in units {
            let unit = &term[span.range()];
            if let Some(syllable) = syllables[span.start as usize] {
                let letters = text::from_str(syllable.letters());
                let forms = [
                    (settings.keep_separate_chinese, unit),
                    (settings.keep_full_pinyin, &letters[..]),
                    (settings.keep_separate_first_letter, &letters[..1]),
                ];
                forms.iter().filter(|(kept, _)| *kept).for_each(|(_, form)| emit(span, form));
                initials.push(letters[0]);
                joined.extend(letters);
            } else if kind != UnitKind::Mark {
                if settings.keep_none_chinese {
                    self.split_others(unit, |part, form| emit(part.shifted(span.start), form));
                }
                initials.extend(unit.iter().filter(|_| settings.keep_none_chinese_in_first_letter));
                joined.extend(
                    unit.iter().filter(|_| settings.keep_none_chinese_in_joined_full_pinyin),
                );
            }
        }
        initials.truncate(settings.limit_first_letter_length as usize);
        joined.truncate(MAX_TOKEN_LENGTH);
        let forms = [
            (settings.keep_original, term),
            (settings.keep_joined_full_pinyin, &joined[..]),
            (settings.keep_first_letter, &initials[..]),
        ];
        let kept = forms.iter().filter(|(kept, form)| *kept && !form.is_empty());
        kept.for_each(|(_, form)| emit(whole, form));
    }

    /// Emits a unit that has no reading: whole, in syllables, or a letter at a time.
    fn split_others(&self, unit: &[u32], mut emit: impl FnMut(Span, &[u32])) {
        if !self.0.keep_none_chinese_together && unit.iter().all(|&code| code < 0x80) {
            (0..unit.len()).for_each(|at| emit(Span::new(at, at + 1), &unit[at..=at]));
        } else if let Some(syllables) = split(unit).filter(|_| self.0.none_chinese_pinyin_tokenize)
        {
            syllables.iter().for_each(|&(span, letters)| emit(span, &text::from_str(letters)));
        } else {
            emit(Span::new(0, unit.len()), unit);
        }
    }
}
