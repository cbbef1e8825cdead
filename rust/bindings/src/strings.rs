//! Python strings to code points and back, with no UTF-8 in between.

use std::hint::select_unpredictable;
use std::sync::{Mutex, MutexGuard};

use hancut_core::Span;
use hancut_core::perfect_hash::prefetch;
use hancut_core::text::check_length;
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

const CACHE_BITS: u32 = 16;
/// The key of words that are too long for the cache, and of its empty slots.
const NO_KEY: u64 = 0;
/// Slots, and then their strings, are fetched for this many words at once.
const BLOCK: usize = 64;

const FEW_WORDS: usize = 8;

type Slot = (u64, Option<Py<PyAny>>);

static CACHE: Mutex<Vec<Slot>> = Mutex::new(Vec::new());

/// Makes the strings of words. Recent words of up to three characters reuse their objects.
pub struct WordStrings<'py> {
    py: Python<'py>,
    /// Absent while another call holds it, as when a finalizer cuts text.
    cache: Option<MutexGuard<'static, Vec<Slot>>>,
}

/// Three characters of 21 bits, with all bits set for those that a short word lacks.
#[inline(always)]
fn key(text: &[u32], word: Span) -> u64 {
    const ABSENT: [u64; 5] = [0, !0 << 21, !0 << 42, !0 << 63, 0];
    let code = |offset: usize| u64::from(text[(word.start as usize + offset).min(text.len() - 1)]);
    let absent = ABSENT[word.len().min(4)];
    select_unpredictable(absent == 0, NO_KEY, code(0) | code(1) << 21 | code(2) << 42 | absent)
}

#[inline(always)]
fn slot_of(key: u64) -> usize {
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - CACHE_BITS)) as usize
}

impl<'py> WordStrings<'py> {
    #[inline]
    pub fn new(py: Python<'py>) -> Self {
        let mut cache = CACHE.try_lock().ok();
        if let Some(cache) = cache.as_mut().filter(|cache| cache.is_empty()) {
            cache.resize_with(1 << CACHE_BITS, Slot::default);
        }
        Self { py, cache }
    }

    /// For `count` words. A few are quicker to make than to wait for.
    #[inline]
    pub fn for_words(py: Python<'py>, count: usize) -> Self {
        if count <= FEW_WORDS { Self { py, cache: None } } else { Self::new(py) }
    }

    /// The string of `text[word]`.
    #[inline(always)]
    pub fn get(&mut self, text: &[u32], word: Span) -> PyResult<Bound<'py, PyAny>> {
        self.get_by_key(if text.is_empty() { NO_KEY } else { key(text, word) }, text, word)
    }

    #[inline(always)]
    fn get_by_key(&mut self, key: u64, text: &[u32], word: Span) -> PyResult<Bound<'py, PyAny>> {
        let Some(cache) = self.cache.as_mut().filter(|_| key != NO_KEY) else {
            return new_string(self.py, &text[word.range()]);
        };
        match &mut cache[slot_of(key)] {
            (known, Some(string)) if *known == key => Ok(string.bind(self.py).clone()),
            slot => {
                let string = new_string(self.py, &text[word.range()])?;
                let (_, old) = std::mem::replace(slot, (key, Some(string.clone().unbind())));
                old.into_iter().for_each(|old| old.drop_ref(self.py));
                Ok(string)
            }
        }
    }

    /// A list of `item(index, string)` for each of `words`, fetching from the cache ahead of use.
    #[inline(always)]
    pub fn list(
        &mut self,
        text: &[u32],
        words: &[Span],
        mut item: impl FnMut(usize, Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyList>> {
        let mut keys = [NO_KEY; BLOCK];
        new_list(self.py, words.len(), |at| {
            if at % BLOCK == 0 {
                self.fetch(text, &words[at..], &mut keys);
            }
            item(at, self.get_by_key(keys[at % BLOCK], text, words[at])?)
        })
    }

    /// Sets the `keys` of the first words, and starts loading their slots and strings.
    #[inline]
    fn fetch(&self, text: &[u32], words: &[Span], keys: &mut [u64; BLOCK]) {
        let Some(cache) = &self.cache else { return };
        let cache = &cache[..1 << CACHE_BITS];
        for (slot, &word) in keys.iter_mut().zip(words) {
            *slot = key(text, word);
            prefetch(&cache[slot_of(*slot)]);
        }
        for &key in keys.iter().take(words.len()) {
            prefetch(
                cache[slot_of(key)]
                    .1
                    .as_ref()
                    .map_or(std::ptr::null_mut(), Py::as_ptr)
                    .cast_const(),
            );
        }
    }
}

/// A list of the strings of `words`.
#[inline]
pub fn word_list<'py>(
    py: Python<'py>,
    text: &[u32],
    words: &[Span],
) -> PyResult<Bound<'py, PyList>> {
    WordStrings::for_words(py, words.len()).list(text, words, |_, string| Ok(string))
}
