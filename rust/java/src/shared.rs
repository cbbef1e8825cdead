//! Models and dictionaries: loaded once for all indexes, and again when their files change.

use std::collections::HashMap;
use std::fs::Metadata;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Weak};
use std::time::SystemTime;

use hancut_core::lucene::{Options, Streams};
use hancut_core::storage::Sections;
use hancut_core::{Error, Model, Result};
use parking_lot::{Mutex, RwLock};

/// Finds what is in use, and keeps nothing alive.
type Cache<K, V> = LazyLock<Mutex<HashMap<K, Weak<V>>>>;

static MODELS: Cache<(PathBuf, Stamp), Model> = LazyLock::new(Mutex::default);
static SHARED: Cache<Options, Shared> = LazyLock::new(Mutex::default);
static BUNDLED: Mutex<Option<Arc<Model>>> = Mutex::new(None);

/// What tells that a file has changed, or `None` if it cannot be read.
type Stamp = Option<(SystemTime, u64, [i64; 2])>;

/// One analyzer's or tokenizer's claim on the streams for its options.
pub struct Handle {
    options: Options,
    shared: RwLock<Option<Arc<Shared>>>,
}

impl Handle {
    /// Fails if a file is faulty and has no last good version, in use or on disk.
    pub fn new(options: Options) -> Result<Self> {
        let handle = Self { options, shared: RwLock::default() };
        let shared = handle.shared()?;
        shared.reload(&handle.options, &mut shared.attempt.lock());
        Ok(handle)
    }

    pub fn streams(&self) -> Result<Arc<Streams>> {
        Ok(Arc::clone(&self.shared()?.streams.read()))
    }

    /// Reads the files again if they have changed, while other threads go on with the old ones.
    /// Returns the warnings that nobody has logged yet, a line each.
    pub fn refresh(&self) -> Result<String> {
        let shared = self.shared()?;
        let Some(mut attempt) = shared.attempt.try_lock() else { return Ok(String::new()) };
        shared.reload(&self.options, &mut attempt);
        Ok(std::mem::take(&mut attempt.warnings).join("\n"))
    }

    /// Gives up the claim. A later use takes it again, so a late call is safe.
    pub fn release(&self) {
        self.shared.write().take();
    }

    fn shared(&self) -> Result<Arc<Shared>> {
        if let Some(shared) = &*self.shared.read() {
            return Ok(Arc::clone(shared));
        }
        let shared = cached(&SHARED, &self.options, || Shared::new(&self.options))?;
        Ok(Arc::clone(self.shared.write().insert(shared)))
    }
}

struct Shared {
    streams: RwLock<Arc<Streams>>,
    attempt: Mutex<Attempt>,
}

/// The last reading of the files.
struct Attempt {
    stamps: Vec<Stamp>,
    warnings: Vec<String>,
}

impl Attempt {
    /// Stamps are taken before the reading, so that a file still being written is read again.
    fn new(options: &Options) -> Self {
        let stamps = options.files().map(|path| stamp(&path)).collect();
        Self { stamps, warnings: Vec::new() }
    }

    fn load(&mut self, options: &Options) -> Result<Arc<Streams>> {
        let model = options.model().map_or_else(bundled_model, |path| own_model(&path))?;
        Ok(Arc::new(Streams::new(options, model, &mut self.warnings)?))
    }
}

impl Shared {
    fn new(options: &Options) -> Result<Self> {
        let mut attempt = Attempt::new(options);
        Ok(Self { streams: RwLock::new(attempt.load(options)?), attempt: Mutex::new(attempt) })
    }

    /// A faulty change leaves the old streams in use.
    fn reload(&self, options: &Options, last: &mut Attempt) {
        let mut attempt = Attempt::new(options);
        if attempt.stamps == last.stamps {
            return;
        }
        match attempt.load(options) {
            Ok(streams) => *self.streams.write() = streams,
            Err(fault) => {
                attempt.warnings.push(format!("{fault}. The earlier version stays in use."));
            }
        }
        *last = attempt;
    }
}

fn bundled_model() -> Result<Arc<Model>> {
    Ok(match &mut *BUNDLED.lock() {
        Some(model) => Arc::clone(model),
        empty => Arc::clone(empty.insert(Model::from_bytes(hancut_data::MODEL)?.into())),
    })
}

fn own_model(path: &Path) -> Result<Arc<Model>> {
    let model =
        cached(&MODELS, &(path.to_owned(), stamp(path)), || Model::new(Sections::read(path)?));
    model.map_err(|error| match error {
        Error::Model(cause) => Error::Model(format!("{}: {cause}", path.display())),
        other => other,
    })
}

fn cached<K: Clone + Eq + Hash, V>(
    cache: &Cache<K, V>,
    key: &K,
    make: impl FnOnce() -> Result<V>,
) -> Result<Arc<V>> {
    let mut cache = cache.lock();
    if let Some(value) = cache.get(key).and_then(Weak::upgrade) {
        return Ok(value);
    }
    cache.retain(|_, value| value.strong_count() > 0);
    let value = Arc::new(make()?);
    cache.insert(key.clone(), Arc::downgrade(&value));
    Ok(value)
}

fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len(), hidden_change(path, &file)?))
}

/// What changes with a file's mode, and with a replacement that keeps its size and its time.
#[cfg(unix)]
fn hidden_change(_: &Path, file: &Metadata) -> Option<[i64; 2]> {
    use std::os::unix::fs::MetadataExt;
    Some([file.ctime() ^ (file.ctime_nsec() << 32), file.ino() as i64])
}

/// Elsewhere only the contents tell.
#[cfg(not(unix))]
fn hidden_change(path: &Path, _: &Metadata) -> Option<[i64; 2]> {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    Some([hasher.hash_one(std::fs::read(path).ok()?) as i64, 0])
}
