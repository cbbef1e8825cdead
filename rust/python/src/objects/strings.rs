//! Python strings to code points and back, with no UTF-8 in between.

use hancut_core::text::check_length;
use hancut_core::{Piece, Segmenter};
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::string::PyStringData;
use pyo3::types::{PyList, PyString};

use crate::error::{OrRaise, wrong_type};

/// The characters of a Python string, in the string's own memory. Any thread may read them.
#[derive(Clone, Copy)]
pub struct Text<'a>(PyStringData<'a>);

impl<'a> Text<'a> {
    /// Refuses what is not a `str`, or is past the length limit.
    #[inline]
    pub fn of(object: &'a Bound<'_, PyAny>) -> PyResult<Self> {
        let string =
            object.cast::<PyString>().map_err(|_| wrong_type("text must be a str", object))?;
        // SAFETY: this reads CPython's bit fields, whose layout PyO3 knows for our platforms.
        let text = Self(unsafe { string.data() }?);
        check_length(text.len()).or_raise()?;
        Ok(text)
    }

    #[inline]
    pub fn len(self) -> usize {
        match self.0 {
            PyStringData::Ucs1(codes) => codes.len(),
            PyStringData::Ucs2(codes) => codes.len(),
            PyStringData::Ucs4(codes) => codes.len(),
        }
    }

    /// [`Segmenter::pieces`], each with the text of its context.
    pub fn pieces(self, segmenter: &Segmenter, length: usize) -> Vec<(Self, Piece)> {
        macro_rules! divide {
            ($width:ident, $codes:ident) => {{
                let context =
                    |piece: &Piece| Self(PyStringData::$width(&$codes[piece.context.clone()]));
                segmenter
                    .pieces($codes, length)
                    .into_iter()
                    .map(|piece| (context(&piece), piece))
                    .collect()
            }};
        }
        match self.0 {
            PyStringData::Ucs1(codes) => divide!(Ucs1, codes),
            PyStringData::Ucs2(codes) => divide!(Ucs2, codes),
            PyStringData::Ucs4(codes) => divide!(Ucs4, codes),
        }
    }

    /// Replaces `buffer` with the code points.
    #[inline]
    pub fn read_into(self, buffer: &mut Vec<u32>) {
        buffer.clear();
        match self.0 {
            PyStringData::Ucs1(codes) => buffer.extend(codes.iter().map(|&code| u32::from(code))),
            PyStringData::Ucs2(codes) => buffer.extend(codes.iter().map(|&code| u32::from(code))),
            PyStringData::Ucs4(codes) => buffer.extend_from_slice(codes),
        }
    }
}

/// The code points of a `str`.
pub fn code_points(object: &Bound<'_, PyAny>) -> PyResult<Vec<u32>> {
    let mut codes = Vec::new();
    Text::of(object)?.read_into(&mut codes);
    Ok(codes)
}

/// A `str` of these code points.
#[inline]
pub fn new_string<'py>(py: Python<'py>, codes: &[u32]) -> PyResult<Bound<'py, PyAny>> {
    let bits = codes.iter().fold(0, |bits, &code| bits | code);
    // SAFETY: the string is new and has room for `codes` at the width that `bits` calls for. `bits`
    // passes 0x7F, 0xFF or 0xFFFF just when a code point does, so that width is also the least.
    unsafe {
        let string = ffi::PyUnicode_New(codes.len() as isize, bits.min(char::MAX.into()));
        let string = Bound::from_owned_ptr_or_err(py, string)?;
        let data = ffi::PyUnicode_DATA(string.as_ptr());
        let places = codes.iter().enumerate();
        match bits {
            0..=0xFF => places.for_each(|(at, &code)| data.cast::<u8>().add(at).write(code as u8)),
            0x100..=0xFFFF => {
                places.for_each(|(at, &code)| data.cast::<u16>().add(at).write(code as u16))
            }
            _ => places.for_each(|(at, &code)| data.cast::<u32>().add(at).write(code)),
        }
        Ok(string)
    }
}

/// A list of `item(0)` up to `item(length - 1)`.
#[inline]
pub fn new_list<'py>(
    py: Python<'py>,
    length: usize,
    mut item: impl FnMut(usize) -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyList>> {
    // SAFETY: each slot of the new list is set once. A list that is dropped or traversed before it
    // is full skips its null slots.
    unsafe {
        let list = Bound::from_owned_ptr_or_err(py, ffi::PyList_New(length as isize))?;
        for at in 0..length {
            ffi::PyList_SET_ITEM(list.as_ptr(), at as isize, item(at)?.into_ptr());
        }
        Ok(list.cast_into_unchecked())
    }
}

/// One list of the items of `lists`, which nobody else has seen. Items are moved, not touched.
pub fn concatenate<'py>(
    py: Python<'py>,
    lists: Vec<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let lists = lists.into_iter().map(Bound::cast_into::<PyList>).collect::<Result<Vec<_>, _>>()?;
    let mut places =
        lists.iter().flat_map(|list| (0..list.len()).map(move |at| (list, at as isize)));
    let whole = new_list(py, lists.iter().map(|list| list.len()).sum(), |_| {
        let (list, at) = places.next().expect("as many as were counted");
        // SAFETY: the slot is in its list and gives up its reference. Dropping a list skips nulls.
        unsafe {
            let item = ffi::PyList_GET_ITEM(list.as_ptr(), at);
            ffi::PyList_SET_ITEM(list.as_ptr(), at, std::ptr::null_mut());
            Ok(Bound::from_owned_ptr(py, item))
        }
    });
    whole.map(Bound::into_any)
}
