//! A value gives the same tokens in pieces as it does whole.

use std::collections::HashSet;
use std::path::Path;

use hancut_core::Model;
use hancut_core::lucene::{Options, Piece, Stream, Streams, Workspace};

/// Each token's term, position and offsets, and then the final position.
type Tokens = (Vec<(String, u32, [u32; 2])>, u32);

fn analyze(streams: &Streams, stream: Stream, text: &[u16], piece_length: usize) -> Tokens {
    let (mut workspace, mut tokens) = (Workspace::default(), Vec::new());
    let (mut start, mut done, mut position) = (0, 0, 0);
    loop {
        let end = text.len().min(start + piece_length);
        let piece = Piece { text: &text[start..end], done, is_last: end == text.len() };
        let output = streams.analyze(stream, piece, &mut workspace).unwrap();
        for token in &output.tokens {
            position += token.increment;
            let term = &output.terms[token.term[0] as usize..token.term[1] as usize];
            let offsets = token.offsets.map(|offset| offset + start as u32);
            tokens.push((String::from_utf16_lossy(term), position, offsets));
        }
        position += output.skipped;
        if piece.is_last {
            return (tokens, position);
        }
        (start, done) = (start + output.next_start as usize, output.next_done as usize);
    }
}

#[test]
fn pieces_give_the_tokens_of_the_whole() {
    let parts = "中华人民共和国|颱風過後|研究生命的起源|山间小筑|电脑|的|哈|，|。|…| |\n|𠮷|😀|𝐚|a|a1|xian|\
                 ㍿|3.14|https://example.com/a|🇨🇳|カタ";
    let parts: Vec<_> = parts.split('|').collect();
    // No synonyms, since they make a graph of just the pieces that hold them.
    let pairs = [["user_words", "山间小筑"]];
    let options =
        Options::new(Path::new(""), None, pairs.map(|pair| pair.map(String::from))).unwrap();
    let model = Model::from_bytes(hancut_data::MODEL).unwrap();
    let streams = Streams::new(&options, model.into(), &mut Vec::new()).unwrap();
    for seed in 0..30 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut text = Vec::new();
        while text.len() < 40_000 {
            let part = random.choice(&parts).unwrap();
            // The best cut of one repeated Han character depends on where the run ends.
            let longest = if "的哈𠮷".contains(part) { 100 } else { 1500 };
            let repeats = if random.u64(..1000) < seed { random.usize(..longest) } else { 1 };
            text.extend((repeats > 1).then_some('和' as u16));
            text.extend(part.repeat(repeats).encode_utf16());
            text.extend((random.u32(..200) == 0).then_some(0xD83D));
        }
        for stream in [Stream::Index, Stream::Words, Stream::Phrase, Stream::Pinyin] {
            let whole = analyze(&streams, stream, &text, text.len());
            let pieces = analyze(&streams, stream, &text, 8192);
            let difference = whole.0.iter().zip(&pieces.0).find(|(one, other)| one != other);
            assert!(whole == pieces, "{stream:?}, seed {seed}: {difference:?}");
        }
        // A long word may be tiled otherwise in pieces, but the text must be a phrase of itself.
        let indexed = analyze(&streams, Stream::Index, &text, 8192).0;
        let indexed = HashSet::<_>::from_iter(indexed.iter().map(|token| (&token.0, token.1)));
        let asked = analyze(&streams, Stream::Search, &text, 8192).0;
        for clause in asked.chunk_by(|one, other| one.1 == other.1) {
            let is_met = clause.iter().any(|token| indexed.contains(&(&token.0, token.1)));
            assert!(is_met, "seed {seed}: {clause:?}");
        }
    }
}
