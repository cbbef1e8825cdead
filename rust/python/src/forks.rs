//! Keeps a fork from falling in the middle of work that its child would wait for.
//!
//! Tables are built on first use, and a thread that needs one waits for the thread that builds it.
//! A child has only the thread that forked. So a fork first lets the work in hand end, and no more
//! begins until it is done. Work that holds the GIL throughout cannot meet a fork at all.

use std::cell::Cell;
use std::convert::Infallible;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread::sleep;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyTuple};

const PAUSE: Duration = Duration::from_micros(200);
/// In case the work is waiting for the thread that forks. A fork that gives up too soon leaves its
/// child to hang, and a first call can take many seconds on a busy machine.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

// Not locks, since those could not be released in the child.
static WORKING: AtomicUsize = AtomicUsize::new(0);
static FORKING: AtomicUsize = AtomicUsize::new(0);
thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
thread_local!(static IS_FORKING: Cell<bool> = const { Cell::new(false) });

/// Does `work` with no fork meanwhile. The caller does not hold the GIL.
pub fn unforked<R>(work: impl FnOnce() -> R) -> R {
    struct Leave;
    impl Drop for Leave {
        fn drop(&mut self) {
            leave();
        }
    }
    enter();
    let _leave = Leave;
    work()
}

/// Does `work` without the GIL, and with no fork meanwhile.
pub fn detach<R: Send>(py: Python<'_>, work: impl Send + FnOnce() -> R) -> R {
    py.detach(|| unforked(work))
}

fn enter() {
    if DEPTH.replace(DEPTH.get() + 1) > 0 {
        return;
    }
    WORKING.fetch_add(1, SeqCst);
    while FORKING.load(SeqCst) > 0 && !IS_FORKING.get() {
        WORKING.fetch_sub(1, SeqCst);
        sleep(PAUSE);
        WORKING.fetch_add(1, SeqCst);
    }
}

fn leave() {
    if DEPTH.replace(DEPTH.get() - 1) == 1 {
        WORKING.fetch_sub(1, SeqCst);
    }
}

/// This thread's share of `WORKING`.
fn own_work() -> usize {
    DEPTH.get().min(1)
}

/// A value that is made on first use, with the GIL. PyO3's own cell releases the GIL while it is
/// locked, so a child can inherit it locked. Two threads may each make this one's value instead.
pub struct Once<T>(OnceLock<T>);

impl<T> Once<T> {
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    #[inline]
    pub fn get_or_init(&self, py: Python<'_>, make: impl FnOnce() -> T) -> &T {
        let Ok(value) = self.get_or_try_init(py, || Ok::<_, Infallible>(make()));
        value
    }

    #[inline]
    pub fn get_or_try_init<E>(
        &self,
        _py: Python<'_>,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<&T, E> {
        match self.0.get() {
            Some(value) => Ok(value),
            None => make().map(|value| self.0.get_or_init(|| value)),
        }
    }
}

/// A `with` block during which no other thread forks, as an import on first use needs.
#[pyclass(frozen, module = "hancut._native")]
pub struct Unforked;

#[pymethods]
impl Unforked {
    #[new]
    fn new() -> Self {
        Self
    }

    fn __enter__(&self, py: Python<'_>) {
        py.detach(enter);
    }

    #[pyo3(signature = (*_error))]
    fn __exit__(&self, _error: &Bound<'_, PyTuple>) {
        leave();
    }
}

#[pyfunction]
fn before(py: Python<'_>) {
    IS_FORKING.set(true);
    FORKING.fetch_add(1, SeqCst);
    let start = Instant::now();
    while WORKING.load(SeqCst) > own_work() && start.elapsed() < LONGEST_WAIT {
        py.detach(|| sleep(PAUSE));
    }
}

#[pyfunction]
fn after_in_parent() {
    // `before` has not run if hancut was imported in between.
    if IS_FORKING.take() {
        FORKING.fetch_sub(1, SeqCst);
    }
}

#[pyfunction]
fn after_in_child() {
    IS_FORKING.set(false);
    FORKING.store(0, SeqCst);
    WORKING.store(own_work(), SeqCst);
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    if let Some(register) = module.py().import("os")?.getattr_opt("register_at_fork")? {
        let hooks = [
            ("before", wrap_pyfunction!(before, module)?),
            ("after_in_parent", wrap_pyfunction!(after_in_parent, module)?),
            ("after_in_child", wrap_pyfunction!(after_in_child, module)?),
        ];
        register.call((), Some(&hooks.into_py_dict(module.py())?))?;
    }
    module.add_class::<Unforked>()
}
