//! What can go wrong.

use std::path::{Path, PathBuf};

/// The result of anything in hancut that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// An error whose message names the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A model is damaged, too new, or lacks what was asked of it.
    #[error("{0}")]
    Model(String),
    /// A corpus is empty or malformed.
    #[error("{0}")]
    Corpus(String),
    /// A user word or a dictionary file is malformed.
    #[error("{0}")]
    Dictionary(String),
    /// Analyzer settings are malformed.
    #[error("{0}")]
    Settings(String),
    /// Input is past a stated limit.
    #[error("{0}")]
    Limit(String),
    /// An argument has a value that it cannot take.
    #[error("{0}")]
    Argument(String),
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// The caller's progress callback asked to stop.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// For `map_err`: attaches `path` to a system error.
    pub fn at(path: &Path) -> impl Fn(std::io::Error) -> Self + Copy {
        move |source| Self::Io { path: path.to_owned(), source }
    }

    /// The value that `name` stands for among `choices`, or an error that lists them.
    pub fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
        let found = choices.iter().find(|(known, _)| *known == name);
        found.map(|&(_, value)| value).ok_or_else(|| {
            let known: Vec<_> = choices.iter().map(|(known, _)| format!("{known:?}")).collect();
            Self::Argument(format!("unknown {what} {name:?}; use one of {}", known.join(", ")))
        })
    }
}
