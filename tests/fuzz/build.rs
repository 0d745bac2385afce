//! Generates the programs that `cargo test` runs.

#[path = "src/cooperative/source.rs"]
mod cooperative;
#[path = "src/generate/mod.rs"]
#[allow(dead_code, reason = "only the tests ask which rules were used")]
mod generate;

use generate::Family;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = std::path::PathBuf::from(std::env::var_os("OUT_DIR").unwrap_or_default());
    std::fs::write(folder.join("cooperative.rs"), cooperative::source(cooperative::kernel::kernel, 0..16))?;
    std::fs::write(folder.join("branches.rs"), cooperative::source(cooperative::branches::kernel, 0..12))?;
    std::fs::write(folder.join("parallel.rs"), generate::parallel::source(&Vec::from_iter(0..10)))?;
    let seeds = Vec::from_iter(0..200);
    std::fs::write(folder.join("grammar.rs"), generate::source(Family::Grammar, &seeds))?;
    std::fs::write(folder.join("ownership.rs"), generate::source(Family::Ownership, &seeds))
}
