//! A model file whose header and section table are overwritten, and whose checksum is then set.
#![no_main]

use hancut_core::Model;
use hancut_core::internal::sections::{Sections, seal};
use hancut_fuzz::{MODEL, check_model};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // Flipping bits keeps a valid file close to the fuzzer's first, empty input.
    let mut altered = MODEL.sections().bytes().to_vec();
    altered.iter_mut().zip(data).for_each(|(byte, flips)| *byte ^= flips);
    seal(&mut altered);
    for file in [data, &altered] {
        if let Ok(model) = Sections::from_bytes(file).and_then(Model::new) {
            check_model(model);
        }
    }
});
