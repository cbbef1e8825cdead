//! Cuts and analyzes its argument: `cargo run -p hancut-core --example cut -- 南京市長江大橋`.

use hancut_core::analysis::{Analyzer, Scratch, Tokens};
use hancut_core::user_words::UserWords;
use hancut_core::{Mode, Model, Result, Segmenter, text};

fn main() -> Result<()> {
    let text = text::from_str(&std::env::args().nth(1).unwrap_or_default());
    let model = Model::from_bytes(hancut_data::MODEL)?;
    let segmenter = Segmenter::new(model.into(), None, UserWords::default())?;

    let mut words = Vec::new();
    segmenter.segment(&text, Mode::Precise, &mut Default::default(), &mut words);
    for word in words {
        println!("word {} at {:?}", text::to_string(&text[word.range()]), word.range());
    }

    let mut tokens = Tokens::default();
    Analyzer::new(segmenter).analyze(&text, &mut Scratch::default(), &mut tokens);
    for token in tokens.iter() {
        println!("term {} at {:?}", text::to_string(tokens.term(token)), token.offsets.range());
    }
    Ok(())
}
