//! The token filter `hancut_pinyin`, which is given one term at a time.

use serde_json::{Map, Value};

use super::options::Options;
use super::piece::{Type, Writer};
use crate::Result;
use crate::analysis::settings::{PinyinSettings, read};
use crate::analysis::{Filtered, PinyinFilter};
use crate::text::Span;

pub(super) struct PinyinFilters {
    parts: PinyinFilter,
    /// For a normalizer, which needs one term: the joined syllables, or else the initials.
    whole: PinyinFilter,
}

impl PinyinFilters {
    pub fn new(options: &Options) -> Result<Self> {
        let given = options.pinyin_parameters().map(|(name, value)| (name.into(), value.into()));
        let parts: PinyinSettings = read(&Value::Object(Map::from_iter(given)), "hancut_pinyin")?;
        let mut whole = parts;
        whole.keep_joined_full_pinyin |= whole.keep_full_pinyin;
        whole.keep_first_letter = !whole.keep_joined_full_pinyin;
        whole.keep_none_chinese_in_joined_full_pinyin |= whole.keep_none_chinese;
        for kept in [
            &mut whole.keep_full_pinyin,
            &mut whole.keep_separate_first_letter,
            &mut whole.keep_separate_chinese,
            &mut whole.keep_none_chinese,
            &mut whole.keep_original,
        ] {
            *kept = false;
        }
        Ok(Self { parts: PinyinFilter(parts), whole: PinyinFilter(whole) })
    }

    /// Each syllable has a position, and the forms of the whole term stand on the first.
    pub fn parts(&self, term: &Filtered, mut writer: Writer) {
        let (mut chars, mut spelled) = (Vec::new(), Vec::new());
        self.parts.spell_term(term.text(), |part, form| {
            spelled.push((part, Span::new(chars.len(), chars.len() + form.len())));
            chars.extend_from_slice(form);
        });
        spelled.sort_by_key(|(part, _)| (part.start, std::cmp::Reverse(part.end)));
        for stacked in spelled.chunk_by(|one, other| one.0.start == other.0.start) {
            writer.advance(stacked[0].0);
            for (count, &(part, form)) in stacked.iter().enumerate() {
                let is_twin = |other: &(Span, Span)| chars[other.1.range()] == chars[form.range()];
                if !stacked[..count].iter().any(is_twin) {
                    writer.push(Type::Pinyin, form, part);
                }
            }
        }
        writer.finish(&chars, &[]);
    }

    /// A term of which nothing would be left stays as it is.
    pub fn whole(&self, term: &Filtered, mut writer: Writer) {
        let mut chars = term.text().to_vec();
        self.whole.spell_term(term.text(), |_, form| chars = form.to_vec());
        writer.push_next(Type::Pinyin, Span::new(0, chars.len()), Span::new(0, term.text().len()));
        writer.finish(&chars, &[]);
    }
}
