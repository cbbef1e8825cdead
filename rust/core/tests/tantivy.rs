//! The analyzer in a real tantivy index.

use hancut_core::analysis::{Analyzer, Settings, TantivyTokenizer};
use hancut_core::search::Highlighter;
use hancut_core::user_words::UserWords;
use hancut_core::{Model, Segmenter};
use tantivy::collector::DocSetCollector;
use tantivy::query::{Query, QueryParser};
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{Index, Searcher, doc};

const TEXTS: [&str; 5] = [
    "新建高速公路收费站已经启用",
    "𠮷先生說：颱風過後，ＧＰＵ服務器恢復運作",
    "<p>部署  open <b>source</b> 软件&amp;C++</p>",
    "公路上不能高速行驶，他去了南京市",
    "㍿在中华人民共和国的网址是https://example.com/a/very/long/path/to/some/page/",
];

struct Library {
    analyzer: Analyzer,
    searcher: Searcher,
    words: Field,
    units: Field,
}

impl Library {
    fn new() -> Self {
        let model = Model::from_bytes(hancut_data::MODEL).unwrap();
        let segmenter = Segmenter::new(model.into(), None, UserWords::default()).unwrap();
        let chain = r#"{"char_filter": ["html_strip", "icu_normalizer", "t2s"],
                        "tokenizer": "search", "filter": ["punctuation", "stop"]}"#;
        let settings = Settings::parse(chain, None, None).unwrap();
        let analyzer = Analyzer::with_settings(&settings, segmenter).unwrap();

        let mut schema = Schema::builder();
        let [words, units] = ["words", "units"].map(|name| {
            let indexing = TextFieldIndexing::default()
                .set_tokenizer(name)
                .set_index_option(IndexRecordOption::WithFreqsAndPositions);
            schema.add_text_field(name, TextOptions::default().set_indexing_options(indexing))
        });
        let index = Index::create_in_ram(schema.build());
        index.tokenizers().register("units", TantivyTokenizer::units(&analyzer));
        index.tokenizers().register("words", TantivyTokenizer::new(analyzer.clone()));

        let mut writer = index.writer_with_num_threads(1, 15_000_000).unwrap();
        for text in TEXTS {
            writer.add_document(doc!(words => text, units => text)).unwrap();
        }
        writer.commit().unwrap();
        let searcher = index.reader().unwrap().searcher();
        Self { analyzer, searcher, words, units }
    }

    fn parse(&self, field: Field, query: &str) -> Box<dyn Query> {
        let parser = QueryParser::for_index(self.searcher.index(), vec![field]);
        parser.parse_query(query).unwrap()
    }

    fn find(&self, field: Field, query: &str) -> Vec<u32> {
        let hits = self.searcher.search(&self.parse(field, query), &DocSetCollector);
        let mut ids: Vec<u32> = hits.unwrap().iter().map(|hit| hit.doc_id).collect();
        ids.sort_unstable();
        ids
    }
}

#[test]
fn words_and_phrases_of_words_are_found_in_either_script() {
    let library = Library::new();
    let find = |query| library.find(library.words, query);
    assert_eq!(find("公路"), [0, 3]);
    assert_eq!(find("台风 AND gpu AND 服务器"), [1]);
    assert_eq!(find(r#""新建高速公路""#), [0]);
    assert_eq!(find(r#""Open Source 軟件""#), [2]);
    assert!(find(r#""启用新建""#).is_empty());
    assert!(find("amp").is_empty());
}

#[test]
fn every_quoted_run_of_units_is_found() {
    let library = Library::new();
    for id in [0, 3] {
        let chars: Vec<char> = TEXTS[id].chars().collect();
        for run in (1..=chars.len()).flat_map(|length| chars.windows(length)) {
            let phrase = String::from_iter(run);
            let holders = (0..).zip(TEXTS).filter(|(_, text)| text.contains(&phrase));
            let expected: Vec<u32> = holders.map(|(id, _)| id).collect();
            let found = library.find(library.units, &format!("\"{phrase}\""));
            assert_eq!(found, expected, "{phrase}");
        }
    }
    assert_eq!(library.find(library.units, r#""后,gpu服""#), [1]);
    assert_eq!(library.find(library.units, r#""软件&c++""#), [2]);
}

#[test]
fn each_token_has_its_own_offsets() {
    let library = Library::new();
    let mut tokenizer = library.searcher.index().tokenizer_for_field(library.words).unwrap();
    let text = "中华人民共和国新建高速公路收费站";
    let mut inner = 0;
    tokenizer.token_stream(text).process(&mut |token| {
        assert_eq!(text[token.offset_from..token.offset_to], token.text);
        inner += usize::from(token.text == "人民");
    });
    assert_eq!(inner, 1);
}

#[test]
fn the_highlighter_marks_the_original_text() {
    let analyzer = Library::new().analyzer;
    let marked = |mut highlighter: Highlighter, text: &'static str| -> Vec<&str> {
        highlighter.spans(text).unwrap().into_iter().map(|span| &text[span]).collect()
    };
    let words = |query| Highlighter::words(&analyzer, query).unwrap();
    assert_eq!(marked(words("台风和gpu"), TEXTS[1]), ["颱風", "ＧＰＵ"]);
    assert_eq!(marked(words("人民"), TEXTS[4]), ["人民"]);
    assert_eq!(marked(Highlighter::phrase(&analyzer, "速公").unwrap(), TEXTS[0]), ["速公"]);
    assert!(marked(Highlighter::phrase(&analyzer, "").unwrap(), TEXTS[0]).is_empty());

    let (snippet, spans) = words("source").snippets(TEXTS[2], 1, 80).unwrap().remove(0);
    assert_eq!(snippet, "部署 open source 软件&C++");
    assert_eq!(snippet[spans[0].clone()], *"source");
}
