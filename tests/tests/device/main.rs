//! Kernels against plain Rust, on the device that `OXCL_DEVICE` picks.

mod semantics;
mod traps;
