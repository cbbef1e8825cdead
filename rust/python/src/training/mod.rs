//! `hancut._native.training`: long work on corpora, without the GIL, that Ctrl-C can stop.

mod input;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use hancut_core::Error;
use hancut_core::internal::lexicon::LexiconBuilder;
use hancut_core::internal::nbest;
use hancut_core::internal::tag;
use hancut_train::evaluate::{Score, System};
use hancut_train::learning::Passes;
use hancut_train::{
    Progress, Stage, discover as discovery, evaluate as scoring, model, perceptron, tagger,
};
use pyo3::prelude::*;

use crate::error::{OrRaise, to_python};
use crate::forks;
use crate::model::PyModel;
use crate::model::hmm_tables::PySettings;
use crate::model::hmm_tables::{PlainChoice, plain_choices};
use crate::objects::strings::{Text, code_points};
use crate::segmenter::PySegmenter;
use crate::tagging::PyTagger;
use input::{Listing, PyCorpus, word_lists};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<PyModel>()?;
    module.add_class::<PyCorpus>()?;
    module.add_function(wrap_pyfunction!(train, module)?)?;
    module.add_function(wrap_pyfunction!(train_tagger, module)?)?;
    module.add_function(wrap_pyfunction!(evaluate, module)?)?;
    module.add_function(wrap_pyfunction!(discover, module)?)?;
    module.add_function(wrap_pyfunction!(choices, module)?)
}

/// Leaves an exception pending on this thread, for [`raise`] to find once the work has stopped.
fn stop(py: Python<'_>, error: PyErr) -> Error {
    error.restore(py);
    Error::Interrupted
}

fn raise(py: Python<'_>, error: Error) -> PyErr {
    PyErr::take(py).unwrap_or_else(|| to_python(error))
}

/// Does `work`, and now and then calls `report(is_reading, amount)` and looks for signals.
fn run<T: Send>(
    report: &Bound<'_, PyAny>,
    work: impl Send + FnOnce(Progress) -> hancut_core::Result<T>,
) -> PyResult<T> {
    const INTERVAL: Duration = Duration::from_millis(50);
    let (py, report, mut last) = (report.py(), report.as_unbound(), Instant::now());
    let mut progress = |stage| {
        if last.elapsed() < INTERVAL {
            return Ok(());
        }
        last = Instant::now();
        let arguments = match stage {
            Stage::Reading(bytes) => (true, bytes as f64),
            Stage::Working(share) => (false, share),
        };
        Python::attach(|py| {
            py.check_signals()
                .and_then(|()| report.call1(py, arguments).map(drop))
                .map_err(|error| stop(py, error))
        })
    };
    py.detach(|| work(&mut progress)).map_err(|error| raise(py, error))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct ModelOptions {
    method: String,
    hmm: PySettings,
    epochs: Option<usize>,
    margin: Option<i16>,
    min_count: u32,
    prune: u8,
    seed: u64,
    min_bigram_count: u64,
    threads: usize,
}

#[pyfunction]
fn train(
    corpus: Option<&PyCorpus>,
    lists: Vec<Listing<'_>>,
    perceptron_corpus: Option<&PyCorpus>,
    perceptron_lists: Vec<Listing<'_>>,
    base: Option<&PyModel>,
    options: ModelOptions,
    report: &Bound<'_, PyAny>,
) -> PyResult<PyModel> {
    let ModelOptions {
        method,
        hmm,
        epochs,
        margin,
        min_count,
        prune,
        seed,
        min_bigram_count,
        threads,
    } = options;
    let mut perceptron = perceptron::Options { min_count, prune, ..Default::default() };
    perceptron.passes = Passes { epochs: epochs.unwrap_or(perceptron.passes.epochs), seed };
    perceptron.margin = margin.unwrap_or(perceptron.margin);
    let options = model::Options {
        method: method.parse().or_raise()?,
        hmm: hmm.parse()?,
        perceptron,
        min_bigram_count,
        threads,
    };
    let (corpus, lists, base) =
        (corpus.map(PyCorpus::take), word_lists(&lists)?, base.map(|base| &**base.core()));
    let own = model::PerceptronData {
        corpus: perceptron_corpus.map(PyCorpus::take),
        lists: word_lists(&perceptron_lists)?,
    };
    PyModel::wrap(Ok(run(report, |progress| {
        model::train(corpus, &lists, own, base, &options, progress)
    })?))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct TaggerOptions {
    hmm: PySettings,
    threshold: u32,
    tag_map: BTreeMap<String, String>,
    any_tag: bool,
    perceptron: bool,
    epochs: Option<usize>,
    margin: Option<i16>,
    seed: u64,
    word_states: usize,
    prune: bool,
    threads: usize,
}

#[pyfunction]
fn train_tagger(
    corpus: &PyCorpus,
    lists: Vec<Listing<'_>>,
    base: Option<&PyTagger>,
    options: TaggerOptions,
    report: &Bound<'_, PyAny>,
) -> PyResult<PyTagger> {
    let TaggerOptions { hmm, threshold, tag_map, any_tag, word_states, prune, threads, .. } =
        options;
    let usual = tagger::perceptron::Options::default();
    let passes =
        Passes { epochs: options.epochs.unwrap_or(usual.passes.epochs), seed: options.seed };
    let margin = options.margin.unwrap_or(usual.margin);
    let options = tagger::Options {
        hmm: hmm.parse()?,
        tagger: tag::Options { threshold, tag_map, any_tag },
        perceptron: options.perceptron.then_some(tagger::perceptron::Options { passes, margin }),
        word_states,
        prune,
        threads,
    };
    let (corpus, lists, base) =
        (corpus.take(), word_lists(&lists)?, base.map(|base| &**base.core()));
    PyTagger::wrap(Ok(run(report, |progress| {
        tagger::train(corpus, &lists, base, &options, progress)
    })?))
}

#[derive(FromPyObject)]
enum PySystem<'py> {
    Segmenter(Bound<'py, PySegmenter>),
    Tagger(Bound<'py, PyTagger>),
}

/// The fields of a [`Score`], and its commonest mistakes.
type PlainScore = ([u64; 2], [u64; 2], u64, u64, Vec<(String, String, u64)>);

#[pyfunction]
fn evaluate(
    systems: Vec<PySystem<'_>>,
    gold: &PyCorpus,
    top: usize,
    threads: usize,
    report: &Bound<'_, PyAny>,
) -> PyResult<Vec<PlainScore>> {
    let systems = systems.iter().map(|system| match system {
        PySystem::Segmenter(segmenter) => System::Segmenter(segmenter.get().core()),
        PySystem::Tagger(tagger) => System::Tagger(tagger.get().core()),
    });
    let (systems, gold) = (Vec::from_iter(systems), gold.take());
    let scores = run(report, |progress| scoring::evaluate(&systems, gold, threads, progress))?;
    let plain = |score: Score| {
        (score.gold, score.right, score.predicted, score.crossings, score.commonest_mistakes(top))
    };
    Ok(scores.into_iter().map(plain).collect())
}

/// A word with its count, cohesion, entropy and score.
type PlainFound = (String, u32, f64, f64, f64);

#[pyfunction]
fn discover(
    texts: &Bound<'_, PyAny>,
    segmenter: &PySegmenter,
    model: Option<&PyModel>,
    lists: Vec<Listing<'_>>,
    limits: (usize, usize, u32, f64, f64),
    report: &Bound<'_, PyAny>,
) -> PyResult<Vec<PlainFound>> {
    let (min_length, max_length, min_count, min_cohesion, min_entropy) = limits;
    let options =
        discovery::Options { min_length, max_length, min_count, min_cohesion, min_entropy };
    let mut listed = LexiconBuilder::default();
    word_lists(&lists)?
        .iter()
        .flat_map(|list| list.spellings())
        .for_each(|word| listed.add(word, 1));
    let listed = listed.build().or_raise()?;
    let known: Vec<_> = model.iter().map(|model| model.core().lexicon()).chain([&listed]).collect();
    let (mut raw, mut codes) = (discovery::RawText::default(), Vec::new());
    for text in texts.try_iter()? {
        Text::of(&text?)?.read_into(&mut codes);
        raw.push(&codes).or_raise()?;
        texts.py().check_signals()?;
    }
    let found = run(report, |progress| raw.discover(&known, segmenter.core(), &options, progress))?;
    Ok(found
        .into_iter()
        .map(|found| (found.word, found.count, found.cohesion, found.entropy, found.score))
        .collect())
}

#[pyfunction]
fn choices(
    segmenter: &PySegmenter,
    text: &Bound<'_, PyAny>,
) -> PyResult<Vec<PlainChoice<'static>>> {
    let codes = code_points(text)?;
    plain_choices(forks::detach(text.py(), || nbest::choices(segmenter.core(), &codes)))
}
