//! The `part_of_speech` token filter.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::analysis::char_filters::Filtered;
use crate::analysis::settings::{Entries, fault, quoted};
use crate::analysis::tokens::Tokens;
use crate::hmm::State;
use crate::tag::{self, Tagger};
use crate::text::Span;
use crate::{Mode, Result, Segmenter, segment};

const NAME: &str = "filter `part_of_speech`";

#[derive(Default)]
pub(crate) struct Scratch {
    cut: segment::Scratch,
    words: Vec<Span>,
    tagging: tag::Scratch,
    tags: Vec<State>,
}

pub(crate) struct PartOfSpeech {
    segmenter: Segmenter,
    tagger: Arc<Tagger>,
    kept: foldhash::HashSet<String>,
}

impl PartOfSpeech {
    /// Keeps the tags of `keep`, or all, except those of `drop`. `n*` is every tag that starts with n.
    pub fn new(
        keep: Option<&Entries>,
        drop: &Entries,
        segmenter: &Segmenter,
        tagger: Option<&Arc<Tagger>>,
    ) -> Result<Self> {
        let tagger = tagger.ok_or_else(|| fault(NAME, "the model has no tagger"))?;
        let users = segmenter.user_words().entries().filter_map(|(_, entry)| entry.tag.as_deref());
        let known: BTreeSet<&str> =
            (0..=State::MAX).map(|tag| tagger.tag_name(tag)).chain(users).collect();
        let select = |patterns: &Entries| {
            let mut tags = BTreeSet::new();
            for pattern in patterns.iter() {
                let fits = |tag: &&str| {
                    pattern
                        .strip_suffix('*')
                        .map_or(*tag == pattern, |start| tag.starts_with(start))
                };
                if !known.iter().any(fits) {
                    let cause = format!(
                        "unknown tag `{pattern}`, expected one of {}",
                        quoted(known.iter().copied())
                    );
                    return Err(fault(NAME, cause));
                }
                tags.extend(known.iter().copied().filter(fits));
            }
            Ok(tags)
        };
        let kept = keep.map_or_else(|| Ok(known.clone()), select)?;
        Ok(Self {
            kept: kept.difference(&select(drop)?).map(|&tag| tag.to_owned()).collect(),
            segmenter: segmenter.clone(),
            tagger: Arc::clone(tagger),
        })
    }

    /// Only the precise cut is a sentence, so each token has the tag of the word that it starts in.
    pub fn apply(&self, text: &Filtered, scratch: &mut Scratch, tokens: &mut Tokens) {
        let Scratch { cut, words, tagging, tags } = scratch;
        let text = text.for_cutting();
        words.clear();
        self.segmenter.segment(&text, Mode::Precise, cut, words);
        self.tagger.decode(tagging.read_cut(&text, &cut.atoms, &cut.ends), tags);
        let mut at = 0;
        tokens.retain(|token, _| {
            while words[at].end <= token.span.start {
                at += 1;
            }
            let entry = self.segmenter.user_words().get(&text[words[at].range()]);
            let users = entry.and_then(|entry| entry.tag.as_deref());
            self.kept.contains(users.unwrap_or_else(|| self.tagger.tag_name(tags[at])))
        });
    }
}
