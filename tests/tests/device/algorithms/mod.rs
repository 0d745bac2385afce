//! The library against std, by every strategy that the device can run.

mod closures;
mod hygiene;
mod in_kernels;
mod large_elements;
mod numbers;
mod properties;

use oxcl::algorithms::__private::Strategy;
use oxcl::{Buffer, Device, DeviceKind, Element, Number, Result};

/// Runs a test on the chosen device by its own strategy, and by the GPUs' strategies there or on a simulated one.
fn everywhere(test: impl Fn(&Device, &[usize]) -> Result<()>) -> Result<()> {
    const SHORT: &[usize] = &[0, 1, 2, 257, 8192, 20_011];
    const LONG: &[usize] = &[0, 1, 2, 31, 257, 4097, 8192, 16_384, 20_011, 131_101, 1_000_003];
    let dev = oxcl_tests::device();
    match dev.kind() {
        _ if is_slow(dev) => Strategy::Tiled.force(|| test(dev, &[300])),
        DeviceKind::Cpu => test(dev, &LONG[..9]),
        DeviceKind::Host => {
            test(dev, SHORT)?;
            Strategy::Tiled.force(|| test(dev, &[257, 8200]))?;
            Strategy::LookBack.force(|| test(&Device::host_checked_with_subgroups(32)?, &[16_411]))
        }
        _ if is_posing_as_gpu(dev) => test(dev, &[0, 1, 257, 20_011]),
        _ if Strategy::of(dev) == Strategy::Tiled => test(dev, LONG),
        _ => test(dev, LONG).and_then(|()| Strategy::Tiled.force(|| test(dev, LONG))),
    }
}

/// Oclgrind takes seconds for each group of the library, so it gets short inputs, and fewer types.
fn is_slow(dev: &Device) -> bool {
    dev.name().contains("Oclgrind")
}

/// llvmpipe takes the GPUs' paths if it is told to, with the speed and the stack of a CPU.
fn is_posing_as_gpu(dev: &Device) -> bool {
    dev.kind() == DeviceKind::Gpu && dev.name().starts_with("llvmpipe")
}

/// Seeded numbers with all their bits in use.
fn random<T: Number>(len: usize, seed: u64) -> Vec<T> {
    let mix = |x: u64| (x ^ x >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = |at: usize| mix(mix((at as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ seed)).rotate_left(32);
    (0..len).map(|at| (i128::from(word(at) as i64) << 64 | i128::from(word(at + len))).cast()).collect()
}

/// A buffer with the elements at an odd offset, between two that are not to be touched. Tests use `.slice(1..=len)`.
fn fenced<T: Element>(dev: &Device, elements: &[T], fence: T) -> Result<Buffer<T>> {
    dev.upload(&[&[fence], elements, &[fence]].concat())
}

fn inside<T: Element + PartialEq + std::fmt::Debug>(buffer: &Buffer<T>, fence: T) -> Result<Vec<T>> {
    let all = buffer.to_vec()?;
    assert_eq!([all[0], all[all.len() - 1]], [fence; 2], "an element outside the slice changed");
    Ok(all[1..all.len() - 1].to_vec())
}

/// As `assert_eq!`, but names the first difference alone.
#[track_caller]
fn assert_same<T: PartialEq + std::fmt::Debug>(found: &[T], expected: &[T]) {
    assert_eq!(found.len(), expected.len(), "the lengths differ");
    if let Some(at) = (0..found.len()).find(|&at| found[at] != expected[at]) {
        panic!("element {at} of {} is {:?}, not {:?}", found.len(), found[at], expected[at]);
    }
}
