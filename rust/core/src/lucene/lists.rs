//! The files of dictionaries, stop words and synonyms, and the last good copy of each.

use std::io::Write;
use std::path::Path;

use tempfile::NamedTempFile;

use super::options::Options;
use crate::analysis::settings::fault;
use crate::{Error, Result};

/// The largest list, in bytes. A failed allocation would end the server.
const MAX_SIZE: u64 = 256 << 20;

/// Reads the lists that some options name.
pub(super) struct Lists<'a> {
    pub options: &'a Options,
    pub warnings: &'a mut Vec<String>,
}

impl Lists<'_> {
    /// Parses each file of a setting, given its bytes and its name.
    ///
    /// A server builds its analyzers again for each change of mapping, on nodes that may hold
    /// nothing in memory. So a faulty or missing file is replaced by a copy on disk.
    pub fn read<T>(
        &mut self,
        setting: &str,
        parse: impl Fn(&[u8], &str) -> Result<T>,
    ) -> Result<Vec<T>> {
        let options = self.options;
        options.paths(setting).map(|path| self.read_or_restore(setting, &path, &parse)).collect()
    }

    fn read_or_restore<T>(
        &mut self,
        setting: &str,
        path: &Path,
        parse: impl Fn(&[u8], &str) -> Result<T>,
    ) -> Result<T> {
        let load = |path: &Path| -> Result<_> {
            let name = path.display().to_string();
            if path.metadata().map_err(Error::at(path))?.len() > MAX_SIZE {
                return Err(fault(&name, "the limit for a list is 256 MiB"));
            }
            let bytes = std::fs::read(path).map_err(Error::at(path))?;
            Ok((parse(&bytes, &name)?, bytes))
        };
        match (load(path), self.options.copy_of(setting, path)) {
            (Ok((list, bytes)), Some(copy)) => {
                let failure = keep(&bytes, &copy).map_err(Error::at(&copy)).err();
                self.warnings.extend(failure.map(|why| format!("{why}. No copy is kept.")));
                Ok(list)
            }
            (Err(error), Some(copy)) if copy.is_file() => {
                self.warnings.push(format!("{error}. The last good version stays in use."));
                load(&copy).map(|(list, _)| list).or(Err(error))
            }
            (loaded, _) => loaded.map(|(list, _)| list),
        }
    }
}

fn keep(bytes: &[u8], copy: &Path) -> std::io::Result<()> {
    if std::fs::read(copy).is_ok_and(|kept| kept == bytes) {
        return Ok(());
    }
    let folder = copy.parent().expect("a copy lies in the store");
    std::fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(copy)?;
    Ok(())
}
