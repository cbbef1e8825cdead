//! Classes whose objects cost one small allocation: a word, its start and end, and plain data.
//!
//! The garbage collector does not know of them, which is sound because they hold only a string and
//! two integers. A `NamedTuple` or a `#[pyclass]` would cost more than the segmentation.

use std::ffi::{CStr, c_int, c_void};
use std::mem::offset_of;
use std::ptr::{null, null_mut};

use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString, PyType};

const ITEMS: [&CStr; 3] = [c"text", c"start", c"end"];
/// The items lie where a tuple has them, so that a record can be one.
const ITEMS_OFFSET: usize = offset_of!(ffi::PyTupleObject, ob_item);
/// Where the plain data lies.
pub const DATA_OFFSET: usize = ITEMS_OFFSET + size_of::<[*mut PyObject; 3]>();

/// What tells one class of records from another.
pub trait Record: Copy {
    const NAME: &CStr;
    const DOC: &CStr;
    /// The name and offset of each `u32` of the data that Python can read.
    const NUMBERS: &[(&CStr, usize)] = &[];

    /// The class, which [`make_class`] has made for this type.
    fn class(py: Python<'_>) -> PyResult<&Bound<'_, PyType>>;

    /// The parts of a record, from the arguments of a call of the class.
    fn parse<'py>(arguments: &Bound<'py, PyAny>) -> PyResult<([Bound<'py, PyAny>; 3], Self)>;
}

/// A record of a `str` and two `int`s. `class` is `R::class`, which a loop looks up once.
#[inline(always)]
pub fn new_record<'py, R: Record>(
    class: &Bound<'py, PyType>,
    items: [Bound<'py, PyAny>; 3],
    data: R,
) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: the memory has a tuple's layout for three items, then room for the data, and all of it
    // is set before it is seen. `PyObject_InitVar` raises MemoryError when given null.
    unsafe {
        let memory = ffi::PyObject_Malloc(DATA_OFFSET + size_of::<R>());
        let record = ffi::PyObject_InitVar(memory.cast(), class.as_type_ptr(), 3).cast();
        let record = Bound::from_owned_ptr_or_err(class.py(), record)?;
        #[cfg(Py_3_14)]
        (&raw mut (*record.as_ptr().cast::<ffi::PyTupleObject>()).ob_hash).write(-1);
        items_of(record.as_ptr()).write(items.map(Bound::into_ptr));
        record.as_ptr().byte_add(DATA_OFFSET).cast::<R>().write(data);
        Ok(record)
    }
}

fn items_of(record: *mut PyObject) -> *mut [*mut PyObject; 3] {
    record.wrapping_byte_add(ITEMS_OFFSET).cast()
}

/// The class of `R`'s records. Its `base` is `object` or, if `R` has no size, `tuple`.
pub fn make_class<R: Record>(base: Bound<'_, PyType>) -> PyResult<Py<PyType>> {
    let member = |name: &CStr, type_code, offset: usize| ffi::PyMemberDef {
        name: name.as_ptr(),
        type_code,
        offset: offset as isize,
        flags: ffi::Py_READONLY,
        doc: null(),
    };
    let items = ITEMS.iter().zip((ITEMS_OFFSET..).step_by(size_of::<*mut PyObject>()));
    let items = items.map(|(name, offset)| member(name, ffi::Py_T_OBJECT_EX, offset));
    let numbers =
        R::NUMBERS.iter().map(|(name, at)| member(name, ffi::Py_T_UINT, DATA_OFFSET + at));
    let mut members = Vec::from_iter(items.chain(numbers).chain([ffi::PyMemberDef::default()]));
    let slot = |slot, pfunc: *mut c_void| ffi::PyType_Slot { slot, pfunc };
    let mut slots = [
        slot(ffi::Py_tp_doc, R::DOC.as_ptr().cast_mut().cast()),
        slot(ffi::Py_tp_members, members.as_mut_ptr().cast()),
        slot(ffi::Py_tp_new, construct::<R> as *mut c_void),
        slot(ffi::Py_tp_dealloc, deallocate as *mut c_void),
        slot(ffi::Py_tp_free, ffi::PyObject_Free as *mut c_void),
        // A class that has its own `traverse` does not inherit the collector's flag.
        slot(ffi::Py_tp_traverse, traverse as *mut c_void),
        slot(0, null_mut()),
    ];
    let mut spec = ffi::PyType_Spec {
        name: R::NAME.as_ptr(),
        // 0 takes a tuple's sizes.
        basicsize: if size_of::<R>() == 0 { 0 } else { (DATA_OFFSET + size_of::<R>()) as c_int },
        itemsize: 0,
        flags: ffi::Py_TPFLAGS_DEFAULT as _,
        slots: slots.as_mut_ptr(),
    };
    // SAFETY: Python copies the slots and members, and the names that it keeps are static.
    let class = unsafe {
        let class = ffi::PyType_FromSpecWithBases(&mut spec, base.as_ptr());
        Bound::from_owned_ptr_or_err(base.py(), class)?
    };
    Ok(class.cast_into::<PyType>()?.unbind())
}

unsafe extern "C" fn construct<R: Record>(
    _: *mut ffi::PyTypeObject,
    arguments: *mut PyObject,
    _: *mut PyObject,
) -> *mut PyObject {
    Python::attach(|py| {
        // SAFETY: Python lends the tuple of arguments for the call.
        let arguments = unsafe { Bound::from_borrowed_ptr(py, arguments) };
        let record = R::parse(&arguments).and_then(|(items, data)| {
            let [text, start, end] = &items;
            text.cast_exact::<PyString>()?;
            start.cast_exact::<PyInt>()?;
            end.cast_exact::<PyInt>()?;
            new_record(R::class(py)?, items, data)
        });
        record.map(Bound::into_ptr).map_err(|error| error.restore(py)).unwrap_or(null_mut())
    })
}

unsafe extern "C" fn deallocate(record: *mut PyObject) {
    // SAFETY: Python calls this once, on what `new_record` made, which owns its items and its class.
    unsafe {
        let class = ffi::Py_TYPE(record);
        items_of(record).read().into_iter().for_each(|item| ffi::Py_DECREF(item));
        ffi::PyObject_Free(record.cast());
        ffi::Py_DECREF(class.cast());
    }
}

extern "C" fn traverse(_: *mut PyObject, _: ffi::visitproc, _: *mut c_void) -> c_int {
    0
}
