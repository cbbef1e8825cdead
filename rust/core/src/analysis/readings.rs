//! How an analyzer reads a text aloud: before folding, and with the user's own readings.

use super::char_filters::{Filtered, Folding};
use super::settings::{Entries, RuleResult, check_entry_length};
use super::trie::Trie;
use crate::Result;
use crate::pinyin::{Readings, Syllable};

/// The words that the user reads otherwise than hancut would, such as brands and places.
#[derive(Default)]
pub(crate) struct UserReadings(Trie<Vec<Syllable>>);

impl UserReadings {
    /// Each rule is a word and then its syllables, as in `长虹 chang hong`.
    pub fn new(rules: &Entries, folding: &mut Folding) -> Result<Self> {
        let mut words = Trie::default();
        rules.try_for_each(|rule| {
            let is_separator = |c: char| c.is_whitespace() || "=>,，'".contains(c);
            let mut fields = rule.split(is_separator).filter(|field| !field.is_empty());
            let word = folding.fold(fields.next().unwrap_or_default()).text();
            check_entry_length(word)?;
            let parse = |it| Syllable::parse(it).ok_or_else(|| format!("{it:?} is no syllable"));
            let syllables: Vec<_> = fields.map(parse).collect::<RuleResult<_>>()?;
            if syllables.is_empty() || syllables.len() != word.len() {
                return Err("give a word, and then one syllable for each of its characters".into());
            }
            *words.entry(word) = Some(syllables);
            Ok(())
        })?;
        Ok(Self(words))
    }

    /// The syllable of each character. 著 and 乾 would lose their readings as 着 and 干.
    pub fn read(&self, text: &Filtered) -> Vec<Option<Syllable>> {
        let (chars, mut at) = (text.text(), 0);
        let unfolded = Vec::from_iter((0..chars.len()).map(|at| text.unfolded(at)));
        let mut syllables = Readings::bundled().read(&unfolded);
        while at < chars.len() {
            let own = self.0.longest_prefix(&chars[at..]).map_or(&[][..], |(_, own)| own);
            syllables[at..].iter_mut().zip(own).for_each(|(slot, &own)| *slot = Some(own));
            at += own.len().max(1);
        }
        syllables
    }
}
