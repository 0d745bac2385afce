//! Writes a few of the bounds fuzzer's random kernels, for `tests/device/proofs.rs` to run on a device.

#[path = "../macros/compiler/tests/compiler/bounds/generate.rs"]
mod generate;

/// Of kernels that are short, and that do not fault in every launch.
const SEEDS: [u64; 4] = [47, 218, 389, 467];

fn main() -> std::io::Result<()> {
    let kernels = SEEDS.iter().enumerate().map(|(at, &seed)| generate::kernel(&format!("random_{at}"), seed, true));
    let folder = std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    println!("cargo::rerun-if-changed=build.rs");
    std::fs::write(
        std::path::Path::new(&folder).join("random.rs"),
        generate::HELPERS.to_owned() + &kernels.collect::<String>(),
    )
}
