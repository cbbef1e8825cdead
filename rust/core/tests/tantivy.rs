//! The analyzer in a real tantivy index.

use hancut_core::analysis::{Analyzer, Settings, TantivyTokenizer};
use hancut_core::user_words::UserWords;
use hancut_core::{Model, Segmenter};
use tantivy::collector::DocSetCollector;
use tantivy::query::{Query, QueryParser, TermQuery};
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::snippet::SnippetGenerator;
use tantivy::{Index, Searcher, Term, doc};

const TEXTS: [&str; 5] = [
    "新建高速公路收费站已经启用",
    "𠮷先生說：颱風過後，ＧＰＵ服務器恢復運作",
    "<p>部署  open <b>source</b> 软件&amp;C++</p>",
    "公路上不能高速行驶，他去了南京市",
    "㍿在中华人民共和国的网址是https://example.com/a/very/long/path/to/some/page/",
];

struct Library {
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
        index.tokenizers().register("words", TantivyTokenizer::new(analyzer));

        let mut writer = index.writer_with_num_threads(1, 15_000_000).unwrap();
        for text in TEXTS {
            writer.add_document(doc!(words => text, units => text)).unwrap();
        }
        writer.commit().unwrap();
        let searcher = index.reader().unwrap().searcher();
        Self { searcher, words, units }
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

    fn snippet(&self, field: Field, query: &dyn Query, text: &str, bytes: usize) -> String {
        let mut generator = SnippetGenerator::create(&self.searcher, query, field).unwrap();
        generator.set_max_num_chars(bytes);
        generator.snippet(text).to_html()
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
fn snippets_mark_the_original_text() {
    let library = Library::new();
    let snippet = |field, query, id: usize| {
        library.snippet(field, &library.parse(field, query), TEXTS[id], 150)
    };
    assert_eq!(
        snippet(library.words, "台风 gpu", 1),
        "𠮷先生說：<b>颱風</b>過後，<b>ＧＰＵ</b>服務器恢復運作"
    );
    assert!(snippet(library.words, "南京市", 3).ends_with("他去了<b>南京市</b>"));
    assert!(snippet(library.units, r#""速公""#, 0).starts_with("新建高<b>速</b><b>公</b>路"));
}

#[test]
fn no_term_and_no_length_makes_a_snippet_fail() {
    let library = Library::new();
    let mut tokenizer = library.searcher.index().tokenizer_for_field(library.words).unwrap();
    for text in TEXTS {
        tokenizer.token_stream(text).process(&mut |token| {
            let term = Term::from_field_text(library.words, &token.text);
            let query = TermQuery::new(term, IndexRecordOption::Basic);
            for bytes in 32..100 {
                assert!(library.snippet(library.words, &query, text, bytes).contains("<b>"));
            }
        });
    }
}
