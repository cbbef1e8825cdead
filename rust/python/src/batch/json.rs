//! Writes documents as JSON, several times as fast as Python's encoder.

use std::io::Write;

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyList, PyString};

const DEEPEST: usize = 20;

/// The compact JSON of plain dicts, lists, strings, 64-bit integers, finite floats, booleans and
/// `None`, and of the types that `converters` maps to a function that gives those. If `value` holds
/// anything else there is none, and Python's encoder decides.
#[pyfunction]
pub fn plain_json<'py>(
    value: &Bound<'py, PyAny>,
    converters: &Bound<'py, PyDict>,
) -> PyResult<Option<Bound<'py, PyBytes>>> {
    let mut json = Vec::with_capacity(512);
    match write(value, converters, 0, &mut json) {
        Some(()) => Ok(Some(PyBytes::new(value.py(), &json))),
        None => PyErr::take(value.py()).map_or(Ok(None), Err),
    }
}

fn write(
    value: &Bound<'_, PyAny>,
    converters: &Bound<'_, PyDict>,
    depth: usize,
    json: &mut Vec<u8>,
) -> Option<()> {
    if let Ok(text) = value.cast_exact::<PyString>() {
        write_string(text, json)?;
    } else if let Ok(number) = value.cast_exact::<PyInt>() {
        serde_json::to_writer(json, &number.extract::<i64>().ok()?).ok()?;
    } else if let Ok(number) = value.cast_exact::<PyFloat>() {
        serde_json::to_writer(json, &serde_json::Number::from_f64(number.value())?).ok()?;
    } else if let Ok(truth) = value.cast_exact::<PyBool>() {
        write!(json, "{}", truth.is_true()).ok()?;
    } else if value.is_none() {
        json.extend(b"null");
    } else if depth == DEEPEST {
        return None;
    } else if let Ok(entries) = value.cast_exact::<PyDict>() {
        json.push(b'{');
        for (at, (key, item)) in entries.iter().enumerate() {
            json.extend((at > 0).then_some(b','));
            write_string(key.cast_exact().ok()?, json)?;
            json.push(b':');
            write(&item, converters, depth + 1, json)?;
        }
        json.push(b'}');
    } else if let Ok(items) = value.cast_exact::<PyList>() {
        json.push(b'[');
        for (at, item) in items.iter().enumerate() {
            json.extend((at > 0).then_some(b','));
            write(&item, converters, depth + 1, json)?;
        }
        json.push(b']');
    } else {
        let convert = converters.get_item(value.get_type()).ok()??;
        // Its error, which may be Ctrl-C, is left for `plain_json` to raise.
        let plain = convert.call1((value,)).map_err(|error| error.restore(value.py())).ok()?;
        write(&plain, converters, depth + 1, json)?;
    }
    Some(())
}

/// Asking for `to_str` would make Python keep a UTF-8 copy in each of the user's strings.
fn write_string(text: &Bound<'_, PyString>, json: &mut Vec<u8>) -> Option<()> {
    let utf8 = text.encode_utf8().ok()?;
    // SAFETY: Python has just encoded it, and refuses lone surrogates.
    serde_json::to_writer(json, unsafe { str::from_utf8_unchecked(utf8.as_bytes()) }).ok()
}
