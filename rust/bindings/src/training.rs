//! `hancut._native.training`.

use hancut_core::storage::Writer;
use hancut_train::examples::Examples;
use hancut_train::perceptron::{self, Options};
use hancut_train::word_list::WordList;
use pyo3::prelude::*;

use crate::error::OrRaise;
use crate::model::PyModel;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<PyModel>()?;
    module.add_function(wrap_pyfunction!(train_perceptron, module)?)
}

#[pyfunction]
fn train_perceptron(
    lines: Vec<String>,
    lists: Vec<Vec<(String, u32, Option<String>)>>,
    base: Option<&PyModel>,
    options: (usize, i16, u32, u8),
) -> PyResult<PyModel> {
    let (epochs, margin, min_count, prune) = options;
    let mut examples = Examples::default();
    lines.iter().for_each(|line| examples.push(line.split_whitespace()));
    let lists = lists.iter().map(|rows| {
        let mut list = WordList::default();
        rows.iter().for_each(|(word, frequency, tag)| list.push(word, *frequency, tag.as_deref()));
        list
    });
    let (mut writer, options) =
        (Writer::default(), Options { epochs, margin, min_count, prune, seed: 0 });
    let base = base.map(|base| &**base.core());
    perceptron::train(
        &examples,
        &lists.collect::<Vec<_>>(),
        base,
        &options,
        &mut |_| Ok(()),
        &mut writer,
    )
    .or_raise()?;
    PyModel::new(writer.finish())
}
