//! A well-formed model file whose tables are altered or cut short.
#![no_main]

use std::cell::RefCell;
use std::sync::LazyLock;

use hancut_core::Model;
use hancut_core::internal::sections::Writer;
use hancut_fuzz::{MODEL, check_model};

const BLOCK: usize = 16;

struct Table {
    name: String,
    bytes: Vec<u8>,
    /// The blocks that differ from the one before. The rest of a sparse table is filler.
    used_blocks: Vec<usize>,
}

static TABLES: LazyLock<Vec<Table>> = LazyLock::new(|| {
    let names = RefCell::new(Vec::new());
    Writer::default().copy(MODEL.sections(), |name| {
        names.borrow_mut().push(name.to_owned());
        false
    });
    let tables = names.take().into_iter().map(|name| {
        let bytes = MODEL.sections().array::<u8>(&name).unwrap().to_vec();
        let blocks: Vec<&[u8]> = bytes.chunks(BLOCK).collect();
        let changes = (1..blocks.len()).filter(|&at| blocks[at] != blocks[at - 1]);
        let used_blocks = [0].into_iter().chain(changes).collect();
        Table { name, bytes, used_blocks }
    });
    tables.collect()
});

libfuzzer_sys::fuzz_target!(|edits: Vec<(u8, u16, u8, Option<u8>)>| {
    let mut contents: Vec<Vec<u8>> = TABLES.iter().map(|table| table.bytes.clone()).collect();
    for (table, block, offset, value) in edits {
        let table = usize::from(table) % TABLES.len();
        let (bytes, blocks) = (&mut contents[table], &TABLES[table].used_blocks);
        let at = blocks[usize::from(block) % blocks.len()] * BLOCK + usize::from(offset) % BLOCK;
        match (value, bytes.get_mut(at)) {
            (Some(value), Some(byte)) => *byte = value,
            _ => bytes.truncate(at),
        }
    }
    let mut writer = Writer::default();
    TABLES.iter().zip(contents).for_each(|(table, bytes)| writer.put(&table.name, &bytes));
    if let Ok(model) = writer.finish().and_then(Model::new) {
        check_model(model);
    }
});
