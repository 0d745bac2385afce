//! A fuzzer of the divergence check, and of barriers and faults in both back ends.
//!
//! The checking host device notices any divergence or race, so it is the oracle of what the compiler accepted. Its
//! results must then be those of the device under test.

mod source;

use oxcl::{Buffer, Device, Error, Result, Work};
pub use source::{branches, kernel, source};

#[derive(Clone, Copy)]
pub struct Kernel {
    pub seed: u64,
    pub launch: Launch,
}

type Launch = fn(&Device, Work, u32, &Buffer<u32>, &mut Buffer<u32>) -> Result<()>;

/// Kernels take turns with these groups. The second is wider than a CPU's vectors.
const GROUPS: [(usize, usize); 2] = [(3, 2), (19, 1)];

/// The `main` of a binary of kernels, which compares them on the device that the environment picks. Its arguments,
/// if it has any, are the seeds to run.
pub fn main(kernels: &[Kernel]) -> Result<std::process::ExitCode> {
    let seeds: Vec<String> = std::env::args().skip(1).collect();
    let is_wanted = |kernel: &&Kernel| seeds.is_empty() || seeds.contains(&kernel.seed.to_string());
    let kernels: Vec<Kernel> = kernels.iter().filter(is_wanted).copied().collect();
    let mismatches = compare(&Device::best()?, &kernels)?;
    mismatches.iter().for_each(|mismatch| println!("{mismatch}"));
    println!("{} kernels were accepted, and {} launches went wrong", kernels.len(), mismatches.len());
    Ok(u8::from(!mismatches.is_empty()).into())
}

/// What went wrong, a line for each launch.
pub fn compare(dev: &Device, kernels: &[Kernel]) -> Result<Vec<String>> {
    let oracle = Device::host_checked_with_subgroups(4)?;
    let mut mismatches = Vec::new();
    for kernel in kernels {
        for n in 0..10 {
            match (kernel.run(&oracle, n), kernel.run(dev, n)) {
                (Ok(expected), Ok(found)) if expected == found => {}
                (expected, found) => {
                    mismatches.push(format!("seed {}, n = {n}: expected {expected:?}, found {found:?}", kernel.seed));
                }
            }
        }
    }
    Ok(mismatches)
}

impl Kernel {
    /// Gives `None` for a fault. Which of several is reported, and what is left in the buffer, is unspecified.
    fn run(&self, dev: &Device, n: u32) -> Result<Option<Vec<u32>>> {
        let x: [u32; kernel::INPUTS] = std::array::from_fn(|i| (i as u32 + n) * 7 % 11);
        // Two groups, the second with padding.
        let (width, height) = GROUPS[self.seed as usize % GROUPS.len()];
        let work = Work::new((2 * width - 1, height)).local((width, height));
        let mut out = dev.upload(&vec![1; 2 * width * height])?;
        match (self.launch)(dev, work, n, &dev.upload(&x)?, &mut out) {
            Err(Error::Fault(_)) if n == 7 => Ok(None),
            launched => launched.and_then(|()| out.to_vec()).map(Some),
        }
    }
}
