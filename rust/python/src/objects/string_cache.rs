//! Lists of words, and of words with tags. Recent words of up to three characters reuse their
//! objects, which saves time and, where results are kept, memory.

use std::hint::select_unpredictable;
use std::sync::Mutex;

use hancut_core::Span;
use hancut_core::internal::simd::prefetch;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::objects::strings::{new_list, new_string};

const CACHE_BITS: u32 = 16;
/// The key of words that are too long for the cache, and of its empty slots.
const NO_KEY: u64 = 0;
/// Slots, and then their objects, are fetched for this many words at once.
const BLOCK: usize = 64;
/// Among this few words, a longer one is quicker to make than to wait for.
const FEW_WORDS: usize = 8;

type Slot = (u64, Option<Py<PyAny>>);

static STRINGS: Mutex<Vec<Slot>> = Mutex::new(Vec::new());
static PAIRS: Mutex<Vec<Slot>> = Mutex::new(Vec::new());

/// A list of the strings of `words`.
#[inline]
pub fn word_list<'py>(
    py: Python<'py>,
    text: &[u32],
    words: &[Span],
) -> PyResult<Bound<'py, PyList>> {
    map_strings(py, text, words, |_, string| Ok(string))
}

/// A list of `item(index, string)` for each of `words`.
#[inline(always)]
pub fn map_strings<'py>(
    py: Python<'py>,
    text: &[u32],
    words: &[Span],
    mut item: impl FnMut(usize, Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyList>> {
    map_slots(py, &STRINGS, text, words, |at, place| {
        item(at, place.get_or_make(py, |_| true, || new_string(py, &text[words[at].range()]))?)
    })
}

/// A list of `(string, tag(index))` for each of `words`.
#[inline(always)]
pub fn pair_list<'py>(
    py: Python<'py>,
    text: &[u32],
    words: &[Span],
    tag: impl Fn(usize) -> Bound<'py, PyString>,
) -> PyResult<Bound<'py, PyList>> {
    map_slots(py, &PAIRS, text, words, |at, place| {
        let tag = tag(at);
        // SAFETY: this cache holds only what `new_pair` made.
        let has_tag =
            |pair: &Py<PyAny>| unsafe { ffi::PyTuple_GET_ITEM(pair.as_ptr(), 1) } == tag.as_ptr();
        place.get_or_make(py, has_tag, || new_pair(new_string(py, &text[words[at].range()])?, &tag))
    })
}

/// A tuple of two strings, which the garbage collector need not look at.
#[inline(always)]
fn new_pair<'py>(
    word: Bound<'py, PyAny>,
    tag: &Bound<'py, PyString>,
) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: both slots of the new tuple are set once. Strings cannot be part of a cycle.
    unsafe {
        let pair = Bound::from_owned_ptr_or_err(word.py(), ffi::PyTuple_New(2))?;
        ffi::PyObject_GC_UnTrack(pair.as_ptr().cast());
        ffi::PyTuple_SET_ITEM(pair.as_ptr(), 0, word.into_ptr());
        ffi::PyTuple_SET_ITEM(pair.as_ptr(), 1, tag.clone().into_ptr());
        Ok(pair)
    }
}

/// Where a word's object is kept, if anywhere.
struct Place<'a> {
    key: u64,
    slot: Option<&'a mut Slot>,
}

impl Place<'_> {
    #[inline(always)]
    fn get_or_make<'py>(
        self,
        py: Python<'py>,
        fits: impl FnOnce(&Py<PyAny>) -> bool,
        make: impl FnOnce() -> PyResult<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if let Some((key, Some(object))) = &self.slot
            && *key == self.key
            && fits(object)
        {
            return Ok(object.bind(py).clone());
        }
        let object = make()?;
        if let Some(slot) = self.slot {
            let (_, old) = std::mem::replace(slot, (self.key, Some(object.clone().unbind())));
            old.into_iter().for_each(|old| old.drop_ref(py));
        }
        Ok(object)
    }
}

/// A list of `item(index, place)` for each of `words`, fetching from `cache` ahead of use.
#[inline(always)]
fn map_slots<'py>(
    py: Python<'py>,
    cache: &Mutex<Vec<Slot>>,
    text: &[u32],
    words: &[Span],
    mut item: impl FnMut(usize, Place<'_>) -> PyResult<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyList>> {
    // Another call may hold the cache, as when a finalizer cuts text.
    let Some(mut cache) = cache.try_lock().ok().filter(|_| !text.is_empty()) else {
        return new_list(py, words.len(), |at| item(at, Place { key: NO_KEY, slot: None }));
    };
    if cache.is_empty() {
        cache.resize_with(1 << CACHE_BITS, Slot::default);
    }
    let (cache, mut keys) = (&mut cache[..1 << CACHE_BITS], [NO_KEY; BLOCK]);
    new_list(py, words.len(), |at| {
        let key = if words.len() > FEW_WORDS {
            if at % BLOCK == 0 {
                fetch(cache, text, &words[at..], &mut keys);
            }
            keys[at % BLOCK]
        } else if words[at].len() == 1 {
            key(text, words[at])
        } else {
            NO_KEY
        };
        item(at, Place { key, slot: (key != NO_KEY).then(|| &mut cache[slot_of(key)]) })
    })
}

/// Sets the `keys` of the first words, and starts loading their slots and objects.
#[inline]
fn fetch(cache: &[Slot], text: &[u32], words: &[Span], keys: &mut [u64; BLOCK]) {
    let cache = &cache[..1 << CACHE_BITS];
    for (slot, &word) in keys.iter_mut().zip(words) {
        *slot = key(text, word);
        prefetch(&cache[slot_of(*slot)]);
    }
    for &key in keys.iter().take(words.len()) {
        let object = cache[slot_of(key)].1.as_ref();
        prefetch(object.map_or(std::ptr::null_mut(), Py::as_ptr).cast_const());
    }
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
