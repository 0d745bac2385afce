//! Generates the programs that `cargo test` runs.

#[path = "src/cooperative/source.rs"]
mod cooperative;
#[path = "src/generate/mod.rs"]
mod generate;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = std::path::PathBuf::from(std::env::var_os("OUT_DIR").unwrap_or_default());
    std::fs::write(folder.join("cooperative.rs"), cooperative::source(0..16))?;
    std::fs::write(folder.join("slice.rs"), generate::source(0..200))
}
