//! Half floats, tiles and the products of `linalg`.
//!
//! On NVIDIA's GPUs, run these also with `OXCL_MATRIX_UNITS=warps` and `=off`.

mod halves;
mod linalg;
mod tiles;

use oxcl::Number;
use oxcl::tile::Scalar;
// Oclgrind takes seconds for one tile, so it gets one problem for each path.
use oxcl_tests::is_simulated;

/// The same random numbers on every run.
fn random(seed: u64) -> impl Iterator<Item = u32> {
    let step = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    std::iter::successors(Some(seed), step).skip(2).map(|state| (state >> 32) as u32)
}

fn narrow<T: Scalar>(x: f64) -> T {
    T::from_sum(x.cast())
}

fn widen<T: Scalar>(x: T) -> f64 {
    x.to_sum().cast()
}

/// From -3 to 3, so that every sum is exact.
fn integers<T: Scalar>(seed: u64, len: usize) -> Vec<T> {
    let all: [T; 7] = std::array::from_fn(|at| narrow(at as f64 - 3.0));
    random(seed).take(len).map(|bits| all[bits as usize % 7]).collect()
}

/// Any two NaNs are alike.
fn is_same(a: f64, b: f64) -> bool {
    a == b || a.is_nan() && b.is_nan()
}

/// Whether each launch runs on the host, unoptimised, so that problems must be small.
fn is_slow() -> bool {
    oxcl_tests::device().kind() == oxcl::DeviceKind::Host || is_simulated() || std::env::var_os("OXCL_VERIFY").is_some()
}
