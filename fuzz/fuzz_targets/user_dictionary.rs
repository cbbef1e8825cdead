//! Any text as a user dictionary, whose words then cut that text.
#![no_main]

use hancut_core::analysis::Analyzer;
use hancut_core::text::from_str;
use hancut_core::user_words::file::{Reading, parse};
use hancut_core::user_words::{Role, UserWords};
use hancut_fuzz::{SAMPLE, check_cuts, check_stream, segmenter};

libfuzzer_sys::fuzz_target!(|file: &str| {
    let text = from_str(&format!("{SAMPLE}{file}"));
    for reading in [Role::Forced, Role::Joined, Role::Hint]
        .map(Reading::As)
        .into_iter()
        .chain([Reading::Jieba])
    {
        if let Ok(changes) = parse(file, "words.txt", reading) {
            let segmenter = segmenter(UserWords::default().with(changes));
            check_cuts(&segmenter, &text);
            check_stream(&Analyzer::new(segmenter), &text);
        }
    }
});
