//! The model file's container: a header, then named sections of plain arrays, read in place.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::{Deref, Range};
use std::path::Path;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use memmap2::{Mmap, MmapMut};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Result};

#[cfg(target_endian = "big")]
compile_error!("model files are little-endian and are read in place");

const MAGIC: [u8; 8] = *b"HANCUT\r\n";
/// The format that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;
/// Sections start on a cache line.
const ALIGNMENT: usize = 64;
const NAME_LENGTH: usize = 48;
/// The checksum covers everything after itself.
const CHECKED_FROM: usize = 16;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    checksum: u32,
    file_length: u64,
    section_count: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SectionHeader {
    name: [u8; NAME_LENGTH],
    offset: u64,
    length: u64,
}

/// An error for a model whose contents contradict each other.
pub fn damaged(what: impl std::fmt::Display) -> Error {
    Error::Model(format!("the model is damaged: {what}"))
}

/// Collects sections. The same sections give the same bytes, in whatever order they are put.
#[derive(Debug, Default)]
pub struct Writer {
    sections: BTreeMap<String, Vec<u8>>,
}

impl Writer {
    /// Sets the section `name`, of at most 48 bytes, replacing any of that name.
    pub fn put<T: Pod>(&mut self, name: &str, items: &[T]) {
        assert!(name.len() <= NAME_LENGTH, "section name {name} is too long");
        self.sections.insert(name.to_owned(), bytemuck::cast_slice(items).to_vec());
    }

    /// Sets a small section of JSON.
    pub fn put_json(&mut self, name: &str, value: &impl Serialize) {
        self.put(name, &serde_json::to_vec(value).expect("headers have only strings as keys"));
    }

    /// Copies the sections of `source` whose names are `wanted`.
    pub fn copy(&mut self, source: &Sections, wanted: impl Fn(&str) -> bool) {
        for (name, range) in source.ranges.iter().filter(|(name, _)| wanted(name)) {
            self.put(name, &source.bytes[range.clone()]);
        }
    }

    /// The finished file.
    pub fn finish(self) -> Result<Sections> {
        let table_end = size_of::<Header>() + self.sections.len() * size_of::<SectionHeader>();
        let mut file = vec![0; table_end];
        let mut table = Vec::new();
        for (name, bytes) in &self.sections {
            file.resize(file.len().next_multiple_of(ALIGNMENT), 0);
            let (offset, length) = (file.len() as u64, bytes.len() as u64);
            let mut section = SectionHeader { name: [0; NAME_LENGTH], offset, length };
            section.name[..name.len()].copy_from_slice(name.as_bytes());
            table.push(section);
            file.extend_from_slice(bytes);
        }
        let header = Header {
            magic: MAGIC,
            version: FORMAT_VERSION,
            checksum: 0,
            file_length: file.len() as u64,
            section_count: table.len() as u64,
        };
        file[..size_of::<Header>()].copy_from_slice(bytemuck::bytes_of(&header));
        file[size_of::<Header>()..table_end].copy_from_slice(bytemuck::cast_slice(&table));
        seal(&mut file);
        Sections::from_bytes(&file)
    }
}

/// Sets the checksum of a file that is at least a header long.
pub fn seal(file: &mut [u8]) {
    let checksum = crc32fast::hash(&file[CHECKED_FROM..]);
    file[CHECKED_FROM - 4..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
}

fn checksum_of(mut file: impl BufRead) -> io::Result<u32> {
    let mut hasher = crc32fast::Hasher::new();
    io::copy(&mut (&mut file).take(CHECKED_FROM as u64), &mut io::sink())?;
    while let block @ [_, ..] = file.fill_buf()? {
        hasher.update(block);
        let length = block.len();
        file.consume(length);
    }
    Ok(hasher.finalize())
}

/// A model file whose header, checksum and section table have been checked.
#[derive(Clone, Debug)]
pub struct Sections {
    bytes: Arc<Mmap>,
    ranges: BTreeMap<String, Range<usize>>,
}

impl Sections {
    /// Reads a small section of JSON.
    pub fn json<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        serde_json::from_slice(&self.array(name)?)
            .map_err(|error| damaged(format!("{name}: {error}")))
    }

    /// Copies and checks the bytes of a model file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_reader(bytes, bytes.len() as u64, Path::new("the model"))
    }

    /// Reads a model file into memory, so that what later happens to the file does not matter.
    pub fn read(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(Error::at(path))?;
        let length = file.metadata().map_err(Error::at(path))?.len();
        Self::from_reader(file, length, path)
    }

    /// Maps a model file, so that processes share its pages.
    ///
    /// # Safety
    /// The file may be renamed or deleted while it is in use, but not written to.
    pub unsafe fn map(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(Error::at(path))?;
        // SAFETY: the caller promises that nobody writes to the file.
        let bytes = unsafe { Mmap::map(&file) }.map_err(Error::at(path))?;
        // Summed from the file, so that only the pages in use count as this process's memory.
        Self::check(
            bytes,
            checksum_of(BufReader::with_capacity(1 << 16, file)).map_err(Error::at(path))?,
        )
    }

    /// Looks at the header first, so that a large file of another kind is refused at once.
    fn from_reader(mut reader: impl Read, length: u64, path: &Path) -> Result<Self> {
        let failed = Error::at(path);
        let mut start = Vec::new();
        (&mut reader).take(size_of::<Header>() as u64).read_to_end(&mut start).map_err(failed)?;
        read_header(&start, length)?;
        let mut memory = MmapMut::map_anon(length as usize).map_err(failed)?;
        // Look-ups land all over the tables, so fewer pages make them quicker. It is only advice.
        #[cfg(target_os = "linux")]
        memory.advise(memmap2::Advice::HugePage).ok();
        start.chain(reader).read_exact(&mut memory).map_err(failed)?;
        let checksum = checksum_of(&memory[..]).map_err(failed)?;
        Self::check(memory.make_read_only().map_err(failed)?, checksum)
    }

    fn check(bytes: Mmap, checksum: u32) -> Result<Self> {
        let header = read_header(&bytes, bytes.len() as u64)?;
        if checksum != header.checksum {
            return Err(damaged("its checksum does not match; copy or train it again"));
        }
        let table = bytes[size_of::<Header>()..].chunks_exact(size_of::<SectionHeader>());
        if header.section_count > table.len() as u64 {
            return Err(damaged("its section table runs past its end"));
        }
        let mut ranges = BTreeMap::new();
        for entry in table.take(header.section_count as usize) {
            let SectionHeader { name, offset, length } = bytemuck::pod_read_unaligned(entry);
            let end = offset.checked_add(length).filter(|&end| end <= header.file_length);
            let (Ok(name), Some(end)) = (str::from_utf8(&name), end) else {
                return Err(damaged("a section has no name or runs past its end"));
            };
            ranges.insert(name.trim_end_matches('\0').to_owned(), offset as usize..end as usize);
        }
        Ok(Self { bytes: Arc::new(bytes), ranges })
    }

    /// The whole file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The file's checksum, which tells models apart.
    pub fn checksum(&self) -> u32 {
        bytemuck::pod_read_unaligned(&self.bytes[CHECKED_FROM - 4..CHECKED_FROM])
    }

    /// Whether there is a section of this name.
    pub fn has(&self, name: &str) -> bool {
        self.ranges.contains_key(name)
    }

    /// The section `name` as an array.
    pub fn array<T: Pod>(&self, name: &str) -> Result<Array<T>> {
        let range = self.ranges.get(name).ok_or_else(|| damaged(format!("{name} is missing")))?;
        let items: &[T] = bytemuck::try_cast_slice(&self.bytes[range.clone()])
            .map_err(|_| damaged(format!("{name} has the wrong size or alignment")))?;
        // SAFETY: the array keeps the mapping alive, and lends the slice no longer than it lives.
        let items = unsafe { &*std::ptr::from_ref(items) };
        Ok(Array { items, _owner: Arc::clone(&self.bytes) })
    }

    /// The section `name` as an array of exactly `length` items.
    pub fn array_of<T: Pod>(&self, name: &str, length: usize) -> Result<Array<T>> {
        let array = self.array(name)?;
        if array.len() != length {
            return Err(damaged(format!("{name} has {} items, not {length}", array.len())));
        }
        Ok(array)
    }

    /// The section `name` as one value.
    pub fn value<T: Pod>(&self, name: &str) -> Result<T> {
        Ok(self.array_of(name, 1)?[0])
    }

    /// Writes the file atomically: after any failure, `path` holds what it held before.
    pub fn save(&self, path: &Path) -> Result<()> {
        let failed = Error::at(path);
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        // Made by `File`, for the usual permissions rather than a temporary file's private ones.
        let mut file = tempfile::Builder::new()
            .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))
            .map_err(failed)?;
        if let Ok(old) = path.metadata() {
            file.as_file().set_permissions(old.permissions()).map_err(failed)?;
        }
        file.as_file_mut().write_all(&self.bytes).map_err(failed)?;
        file.as_file().sync_all().map_err(failed)?;
        file.persist(path).map(drop).map_err(|error| failed(error.error))
    }
}

fn read_header(bytes: &[u8], file_length: u64) -> Result<Header> {
    if !bytes.starts_with(&MAGIC) {
        return Err(Error::Model("this is not a hancut model file".to_owned()));
    }
    let start = bytes.get(..size_of::<Header>()).ok_or_else(|| damaged("it is cut short"))?;
    let header: Header = bytemuck::pod_read_unaligned(start);
    if header.version != FORMAT_VERSION {
        return Err(Error::Model(format!(
            "the model has format version {}, and this hancut reads version {FORMAT_VERSION}; \
             upgrade hancut",
            header.version
        )));
    }
    if header.file_length != file_length {
        let expected = header.file_length;
        return Err(damaged(format!("it has {file_length} bytes and should have {expected}")));
    }
    Ok(header)
}

/// A section's items, in the file's own memory.
#[derive(Clone)]
pub struct Array<T: 'static> {
    items: &'static [T],
    _owner: Arc<Mmap>,
}

impl<T> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.items
    }
}

impl<T> std::fmt::Debug for Array<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Array({} items)", self.len())
    }
}
