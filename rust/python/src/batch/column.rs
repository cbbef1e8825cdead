//! Arrow columns in and out, through the PyCapsule interface, with no Python object for a word.

use std::collections::BTreeMap;
use std::ffi::CStr;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi, to_ffi};
use arrow_array::ffi_stream::{ArrayStreamReader, FFI_ArrowArrayStream};
use arrow_array::{
    Array, ArrayReader, ArrayRef, GenericStringArray, LargeListArray, LargeStringArray, NullArray,
    OffsetSizeTrait, make_array,
};
use arrow_buffer::OffsetBuffer;
use arrow_data::ArrayData;
use arrow_schema::{ArrowError, DataType, Field};
use hancut_core::Span;
use hancut_core::text::{OffsetUnit, push_utf8};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::threads::for_each_chunk;
use crate::error::{OrRaise, wrong_type};

const SCHEMA: &CStr = c"arrow_schema";
const ARRAY: &CStr = c"arrow_array";
const STREAM: &CStr = c"arrow_array_stream";
/// Short words are copied as a block of this many bytes, so that their length is no branch.
const BLOCK: usize = 16;

/// An Arrow column of lists of words. Pass it to `polars.Series`, `pyarrow.array` or the like.
#[pyclass(frozen, module = "hancut")]
pub struct WordColumn(LargeListArray);

#[pymethods]
impl WordColumn {
    /// The interface lets a producer ignore a schema that it cannot give.
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_array__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyCapsule>>,
    ) -> PyResult<(Bound<'py, PyCapsule>, Bound<'py, PyCapsule>)> {
        let mut data = self.0.to_data();
        if let Some(capsule) = requested_schema {
            // SAFETY: a capsule of this name holds a schema, which is only read.
            let schema: &FFI_ArrowSchema =
                unsafe { capsule.pointer_checked(Some(SCHEMA))?.cast().as_ref() };
            if let Ok(wanted) = DataType::try_from(schema) {
                data = narrowed(&data, &wanted).unwrap_or(data);
            }
        }
        let (array, _) = to_ffi(&data).map_err(arrow_error)?;
        let field = Field::new("", data.data_type().clone(), true);
        let schema = FFI_ArrowSchema::try_from(field).map_err(arrow_error)?;
        Ok((
            PyCapsule::new_with_value(py, schema, SCHEMA)?,
            PyCapsule::new_with_value(py, array, ARRAY)?,
        ))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __repr__(&self) -> String {
        format!("<hancut.WordColumn of {} rows>", self.0.len())
    }
}

/// A large list or large strings as `wanted`, if that differs at most in the width of offsets.
fn narrowed(data: &ArrayData, wanted: &DataType) -> Option<ArrayData> {
    let children = match (data.child_data(), wanted) {
        ([words], DataType::List(item) | DataType::LargeList(item)) => {
            vec![narrowed(words, item.data_type())?]
        }
        ([], DataType::Utf8 | DataType::LargeUtf8) => Vec::new(),
        _ => return None,
    };
    let mut buffers = data.buffers().to_vec();
    if matches!(wanted, DataType::List(_) | DataType::Utf8) {
        let offsets = data.buffer::<i64>(0).iter().map(|&offset| i32::try_from(offset).ok());
        buffers[0] = offsets.collect::<Option<_>>()?;
    }
    let builder = data.clone().into_builder().data_type(wanted.clone());
    builder.buffers(buffers).child_data(children).build().ok()
}

/// The words of some rows, as Arrow lays them out.
pub struct Rows {
    bytes: Vec<u8>,
    word_offsets: Vec<i64>,
    row_offsets: Vec<i64>,
    /// The current text in UTF-8, and where each of its characters starts.
    utf8: Vec<u8>,
    starts: Vec<u32>,
}

impl Rows {
    /// Has room for the words of `texts`, unless they overlap.
    fn for_texts(texts: &[Option<&[u8]>]) -> Self {
        let size: usize = texts.iter().flatten().map(|text| text.len()).sum();
        let (bytes, mut word_offsets) = (Vec::with_capacity(size + BLOCK), vec![0]);
        word_offsets.reserve(size / 4);
        Self { bytes, word_offsets, row_offsets: vec![0], utf8: Vec::new(), starts: Vec::new() }
    }

    /// Adds a row of these words of `text`.
    #[inline]
    pub fn push(&mut self, text: &[u32], words: impl Iterator<Item = Span>) {
        let Self { bytes, word_offsets, row_offsets, utf8, starts } = self;
        utf8.clear();
        push_utf8(text, utf8);
        utf8.extend([0; BLOCK]);
        OffsetUnit::Utf8.fill_offsets(text, starts);
        word_offsets.extend(words.map(|word| {
            let [start, end] = [word.start, word.end].map(|at| starts[at as usize] as usize);
            let length = bytes.len() + end - start;
            if end - start <= BLOCK {
                bytes.extend_from_slice(&utf8[start..start + BLOCK]);
                bytes.truncate(length);
            } else {
                bytes.extend_from_slice(&utf8[start..end]);
            }
            length as i64
        }));
        row_offsets.push(word_offsets.len() as i64 - 1);
    }

    fn append(&mut self, other: &Self) {
        let (words, bytes) = (self.word_offsets.len() as i64 - 1, self.bytes.len() as i64);
        self.row_offsets.extend(other.row_offsets[1..].iter().map(|offset| offset + words));
        self.word_offsets.extend(other.word_offsets[1..].iter().map(|offset| offset + bytes));
        self.bytes.extend_from_slice(&other.bytes);
    }
}

/// The row that `work` pushes for each row of `column`. Nulls stay null.
pub fn map<Scratch: Default + Send>(
    column: &Bound<'_, PyAny>,
    threads: Option<isize>,
    work: impl Fn(&mut Scratch, &[u32], &mut Rows) -> hancut_core::Result<()> + Sync,
) -> PyResult<WordColumn> {
    let arrays = import(column)?;
    let mut texts = Vec::with_capacity(arrays.iter().map(|array| array.len()).sum());
    arrays.iter().try_for_each(|array| read_strings(array, &mut texts))?;
    let (mut all, mut waiting) = (Rows::for_texts(&texts), BTreeMap::new());
    for_each_chunk(
        column.py(),
        texts.iter().map(|text| text.map_or(0, <[u8]>::len)),
        threads,
        |(scratch, codes): &mut (Scratch, Vec<u32>), chunk| {
            let mut rows = Rows::for_texts(&texts[chunk.clone()]);
            for row in chunk {
                // Arrow promises UTF-8, but its libraries let any bytes be viewed as strings.
                let text = str::from_utf8(texts[row].unwrap_or_default()).map_err(|error| {
                    PyValueError::new_err(format!("row {row} of the column is not UTF-8: {error}"))
                })?;
                codes.clear();
                codes.extend(text.chars().map(u32::from));
                if let Err(error) = work(scratch, codes, &mut rows) {
                    return Ok(Err(error));
                }
            }
            Ok(Ok(rows))
        },
        |chunk, rows: PyResult<hancut_core::Result<Rows>>| {
            // Chunks are joined while the other threads still work.
            waiting.insert(chunk.start, rows?.or_raise()?);
            while let Some(rows) = waiting.remove(&(all.row_offsets.len() - 1)) {
                all.append(&rows);
            }
            Ok(())
        },
    )?;
    let Rows { bytes, word_offsets, row_offsets, .. } = all;
    let offsets = OffsetBuffer::new(word_offsets.into());
    // SAFETY: `Rows::push` writes UTF-8, and ends each word after a whole character.
    let words = unsafe { LargeStringArray::new_unchecked(offsets, bytes.into(), None) };
    Ok(WordColumn(LargeListArray::new(
        Field::new_list_field(DataType::LargeUtf8, true).into(),
        OffsetBuffer::new(row_offsets.into()),
        Arc::new(words),
        Some(texts.iter().map(Option::is_some).collect()),
    )))
}

/// The chunks of anything that has the Arrow PyCapsule interface.
fn import(column: &Bound<'_, PyAny>) -> PyResult<Vec<ArrayRef>> {
    if let Some(export) = column.getattr_opt("__arrow_c_stream__")? {
        let capsule = export.call0()?.cast_into::<PyCapsule>()?;
        let stream = capsule.pointer_checked(Some(STREAM))?.cast().as_ptr();
        // SAFETY: a capsule of this name holds a stream, which is moved out and marked released.
        let stream = unsafe { FFI_ArrowArrayStream::from_raw(stream) };
        // The producer's own threads may need the GIL.
        let chunks = column.py().detach(|| {
            let reader = ArrayStreamReader::try_new(stream)?;
            // Polars gives a column of no type a buffer, which the reader would refuse.
            let has_type = reader.field().data_type() != &DataType::Null;
            has_type.then(|| reader.collect()).transpose()
        });
        return match chunks.map_err(arrow_error)? {
            Some(chunks) => Ok(chunks),
            None => Ok(vec![Arc::new(NullArray::new(column.len()?))]),
        };
    }
    let Some(export) = column.getattr_opt("__arrow_c_array__")? else {
        let wanted = "column must be an Arrow, Polars or pandas column (batch calls take lists)";
        return Err(wrong_type(wanted, column));
    };
    let (schema, array): (Bound<'_, PyCapsule>, Bound<'_, PyCapsule>) =
        export.call0()?.extract()?;
    let (schema, array) =
        (schema.pointer_checked(Some(SCHEMA))?, array.pointer_checked(Some(ARRAY))?);
    // SAFETY: capsules of these names hold a schema, which is only read, and an array of that
    // schema, which is moved out and marked released.
    let data = unsafe {
        from_ffi(FFI_ArrowArray::from_raw(array.cast().as_ptr()), schema.cast().as_ref())
    };
    Ok(vec![make_array(data.map_err(arrow_error)?)])
}

fn read_strings<'a>(array: &'a ArrayRef, texts: &mut Vec<Option<&'a [u8]>>) -> PyResult<()> {
    let first = texts.len();
    match array.data_type() {
        DataType::Utf8 => texts.extend(bytes_of(array.as_string::<i32>())),
        DataType::LargeUtf8 => texts.extend(bytes_of(array.as_string::<i64>())),
        DataType::Utf8View => texts.extend(array.as_string_view().bytes_iter().map(Some)),
        // DuckDB gives a table of one column.
        DataType::Struct(fields) if fields.len() == 1 => {
            read_strings(array.as_struct().column(0), texts)?;
        }
        // A column that holds no value often has no type, or that of numbers.
        _ if array.logical_null_count() == array.len() => texts.resize(first + array.len(), None),
        DataType::Dictionary(..) => {
            let (categories, mut values) = (array.as_any_dictionary(), Vec::new());
            read_strings(categories.values(), &mut values)?;
            texts.extend(categories.normalized_keys().into_iter().map(|key| values[key]));
        }
        other => {
            let fault = format!("column must be one column of strings, not of type {other}");
            return Err(PyTypeError::new_err(fault));
        }
    }
    let nulls = array.nulls().into_iter().flatten().enumerate().filter(|&(_, valid)| !valid);
    nulls.for_each(|(at, _)| texts[first + at] = None);
    Ok(())
}

fn bytes_of<O: OffsetSizeTrait>(
    array: &GenericStringArray<O>,
) -> impl Iterator<Item = Option<&[u8]>> {
    let ends = array.value_offsets().windows(2);
    ends.map(|ends| array.value_data().get(ends[0].as_usize()..ends[1].as_usize()))
}

fn arrow_error(error: ArrowError) -> PyErr {
    PyValueError::new_err(format!("cannot exchange the Arrow column: {error}"))
}
