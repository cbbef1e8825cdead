//! `hancut.Token`: a named triple that costs one small allocation.
//!
//! It is a subclass of `tuple` that the garbage collector does not know of, which is sound because
//! it holds only a string and two integers. A `NamedTuple` would cost more than the segmentation.

use std::ffi::{CStr, c_int, c_void};
use std::mem::offset_of;
use std::ptr::{null, null_mut};

use hancut_core::Span;
use hancut_core::text::OffsetUnit;
use pyo3::exceptions::PyTypeError;
use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyInt, PyList, PyString, PyTuple, PyType};

use crate::objects::string_cache::map_strings;

const FIELDS: [&CStr; 3] = [c"text", c"start", c"end"];
const ITEMS_OFFSET: usize = offset_of!(ffi::PyTupleObject, ob_item);
const DOC: &CStr = c"A word and its place: the tuple (text, start, end), with those names.";

/// Offsets below this share their integer objects.
const SHARED_INTEGERS: u32 = 4096;

/// The `Token` class.
pub fn class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    Ok(CLASS.get_or_try_init(py, || make_class(py))?.bind(py))
}

/// Hands out the integer objects of offsets.
pub struct Integers<'py> {
    py: Python<'py>,
    shared: &'static [Py<PyInt>],
    /// A word mostly starts where the last one ended.
    last: Option<(u32, Bound<'py, PyAny>)>,
}

impl<'py> Integers<'py> {
    pub fn new(py: Python<'py>) -> Self {
        static SHARED: PyOnceLock<Vec<Py<PyInt>>> = PyOnceLock::new();
        let make = || (0..SHARED_INTEGERS).map(|value| PyInt::new(py, value).unbind()).collect();
        Self { py, shared: SHARED.get_or_init(py, make), last: None }
    }

    #[inline(always)]
    pub fn get(&mut self, value: u32) -> Bound<'py, PyAny> {
        match (self.shared.get(value as usize), &self.last) {
            (Some(shared), _) => shared.bind(self.py).clone().into_any(),
            (None, Some((last, integer))) if *last == value => integer.clone(),
            _ => self.last.insert((value, PyInt::new(self.py, value).into_any())).1.clone(),
        }
    }
}

/// A list of the tokens of `words`, in a `text` that starts at the offset `base`.
pub fn token_list<'py>(
    py: Python<'py>,
    text: &[u32],
    words: &[Span],
    unit: OffsetUnit,
    base: u32,
) -> PyResult<Bound<'py, PyList>> {
    let (class, mut integers) = (class(py)?, Integers::new(py));
    let offsets = if unit == OffsetUnit::Char { Vec::new() } else { unit.offsets(text) };
    let mut offset = |at: u32| integers.get(base + offsets.get(at as usize).copied().unwrap_or(at));
    map_strings(py, text, words, |at, word| {
        new_token(class, [word, offset(words[at].start), offset(words[at].end)])
    })
}

#[inline(always)]
fn new_token<'py>(
    class: &Bound<'py, PyType>,
    items: [Bound<'py, PyAny>; 3],
) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: the memory has a tuple's layout for three items, and all of it is set before it is
    // seen. `PyObject_InitVar` raises MemoryError when given null.
    unsafe {
        let memory = ffi::PyObject_Malloc(ITEMS_OFFSET + 3 * size_of::<*mut PyObject>());
        let token = ffi::PyObject_InitVar(memory.cast(), class.as_type_ptr(), 3).cast();
        let token = Bound::from_owned_ptr_or_err(class.py(), token)?;
        #[cfg(Py_3_14)]
        (&raw mut (*token.as_ptr().cast::<ffi::PyTupleObject>()).ob_hash).write(-1);
        items_of(token.as_ptr()).write(items.map(Bound::into_ptr));
        Ok(token)
    }
}

fn items_of(token: *mut PyObject) -> *mut [*mut PyObject; 3] {
    token.wrapping_byte_add(ITEMS_OFFSET).cast()
}

fn make_class(py: Python<'_>) -> PyResult<Py<PyType>> {
    let member = |at: usize| ffi::PyMemberDef {
        name: FIELDS[at].as_ptr(),
        type_code: ffi::Py_T_OBJECT_EX,
        offset: (ITEMS_OFFSET + at * size_of::<*mut PyObject>()) as isize,
        flags: ffi::Py_READONLY,
        doc: null(),
    };
    let mut members = [member(0), member(1), member(2), ffi::PyMemberDef::default()];
    let slot = |slot, pfunc: *mut c_void| ffi::PyType_Slot { slot, pfunc };
    let mut slots = [
        slot(ffi::Py_tp_doc, DOC.as_ptr().cast_mut().cast()),
        slot(ffi::Py_tp_members, members.as_mut_ptr().cast()),
        slot(ffi::Py_tp_new, construct as *mut c_void),
        slot(ffi::Py_tp_dealloc, deallocate as *mut c_void),
        slot(ffi::Py_tp_free, ffi::PyObject_Free as *mut c_void),
        // A class that has its own `traverse` does not inherit the collector's flag.
        slot(ffi::Py_tp_traverse, traverse as *mut c_void),
        slot(0, null_mut()),
    ];
    let mut spec = ffi::PyType_Spec {
        name: c"hancut.Token".as_ptr(),
        basicsize: 0,
        itemsize: 0,
        flags: ffi::Py_TPFLAGS_DEFAULT as _,
        slots: slots.as_mut_ptr(),
    };
    // SAFETY: Python copies the slots and members, and the names that it keeps are static.
    let class = unsafe {
        Bound::from_owned_ptr_or_err(
            py,
            ffi::PyType_FromSpecWithBases(&mut spec, py.get_type::<PyTuple>().as_ptr()),
        )?
    };
    Ok(class.cast_into::<PyType>()?.unbind())
}

/// `Token(text, start, end)`.
unsafe extern "C" fn construct(
    _: *mut ffi::PyTypeObject,
    arguments: *mut PyObject,
    _: *mut PyObject,
) -> *mut PyObject {
    Python::attach(|py| {
        // SAFETY: Python lends the tuple of arguments for the call.
        let arguments = unsafe { Bound::from_borrowed_ptr(py, arguments) };
        let items =
            arguments.extract::<[Bound<'_, PyAny>; 3]>().ok().filter(|[text, start, end]| {
                text.is_exact_instance_of::<PyString>()
                    && [start, end].iter().all(|at| at.is_exact_instance_of::<PyInt>())
            });
        let items = items
            .ok_or_else(|| PyTypeError::new_err("Token takes a str and two ints, by position"));
        let token = items.and_then(|items| new_token(class(py)?, items));
        token.map(Bound::into_ptr).map_err(|error| error.restore(py)).unwrap_or(null_mut())
    })
}

unsafe extern "C" fn deallocate(token: *mut PyObject) {
    // SAFETY: Python calls this once, on what `new_token` made, which owns its items and its class.
    unsafe {
        let class = ffi::Py_TYPE(token);
        items_of(token).read().into_iter().for_each(|item| ffi::Py_DECREF(item));
        ffi::PyObject_Free(token.cast());
        ffi::Py_DECREF(class.cast());
    }
}

extern "C" fn traverse(_: *mut PyObject, _: ffi::visitproc, _: *mut c_void) -> c_int {
    0
}
