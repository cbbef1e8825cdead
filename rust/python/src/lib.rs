//! The `hancut._native` module: strings in and out, errors and threads.

mod analysis;
mod batch;
mod encoding;
mod error;
mod forks;
mod keywords;
mod model;
mod objects;
mod pinyin;
mod search;
mod segmenter;
mod tagging;
mod training;
mod workspace;

use pyo3::prelude::*;

use objects::record::Record;

type Register = fn(&Bound<'_, PyModule>) -> PyResult<()>;

const SUBMODULES: [(&str, Register); 8] = [
    ("analysis", analysis::register),
    ("entities", tagging::entities::register),
    ("keywords", keywords::register),
    ("pinyin", pinyin::register),
    ("search", search::register),
    ("sounds", search::sounds::register),
    ("tagging", tagging::register),
    ("training", training::register),
];

/// The compiled part of hancut. Its names are private to the package.
#[pymodule(gil_used = true)]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("MAX_TEXT_LENGTH", hancut_core::text::MAX_TEXT_LENGTH)?;
    module.add_class::<encoding::PyDecoder>()?;
    module.add_class::<segmenter::PySegmenter>()?;
    module.add_class::<batch::column::WordColumn>()?;
    module.add_class::<segmenter::user_words::PyUserWords>()?;
    module.add("Token", objects::token::Token::class(py)?)?;
    module.add_function(wrap_pyfunction!(batch::json::plain_json, module)?)?;
    forks::register(module)?;
    // Listed in sys.modules too, so that they can be imported and their classes pickled.
    let modules = py.import("sys")?.getattr("modules")?;
    for (name, register) in SUBMODULES {
        let full_name = format!("hancut._native.{name}");
        let submodule = PyModule::new(py, &full_name)?;
        register(&submodule)?;
        modules.set_item(full_name, &submodule)?;
        module.add(name, submodule)?;
    }
    Ok(())
}
