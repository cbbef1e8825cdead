//! Tells the crate which Python version it is built for, and hands maturin the bundled models.

fn main() -> std::io::Result<()> {
    pyo3_build_config::use_pyo3_cfgs();
    pyo3_build_config::add_extension_module_link_args();
    let folder = std::path::PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    std::fs::write(folder.join("default.hancut"), hancut_data::MODEL)?;
    std::fs::write(folder.join("entities.hancut"), hancut_data::ENTITY_TAGGER)
}
