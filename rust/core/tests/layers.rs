//! Each folder of the core imports only from those before it.

use std::fs;
use std::path::{Path, PathBuf};

/// Each module, followed by the names that the crate's root takes from it.
const LAYERS: [&str; 14] = [
    "error Error Result",
    "simd",
    "text Span",
    "storage",
    "hmm",
    "methods Method",
    "tag Tagger",
    "model Model",
    "segment Mode Piece Scratch Segmenter user_words",
    "pinyin",
    "keywords",
    "analysis",
    "search",
    "lucene",
];

fn layer(name: &str) -> Option<usize> {
    LAYERS.iter().position(|names| names.split(' ').any(|known| known == name))
}

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|end| end == "rs").then_some(path)),
    }
}

/// The first name of each path that follows `crate::`.
fn imports(code: &str) -> impl Iterator<Item = &str> {
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.filter_map(|path| path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next())
}

#[test]
fn no_module_imports_from_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for path in sources(root.clone()).iter().filter(|path| !path.ends_with("lib.rs")) {
        let top = Path::new(path.strip_prefix(&root).unwrap().iter().next().unwrap());
        let own = layer(top.file_stem().unwrap().to_str().unwrap()).expect("add it to LAYERS");
        let text = fs::read_to_string(path).unwrap();
        let lines = text.lines().take_while(|line| *line != "#[cfg(test)]");
        let code = String::from_iter(lines.filter(|line| !line.trim().starts_with("//")));
        for name in imports(&code) {
            assert!(layer(name) <= Some(own), "{} imports {name}", path.display());
        }
    }
}
