//! Unpacks numbers of a few bits each from a stream of bytes. The number of bits is an argument.

use oxcl::prelude::*;

use crate::everyday::comparison::{Comparison, Problem};
use crate::harness::{Arg, Result, ours, random};

fn field(bits: usize, packed: &[u8], index: usize) -> u32 {
    let (first, shift) = (index * bits / 8, index * bits % 8);
    let word = u32::from_le_bytes(std::array::from_fn(|at| packed[first + at]));
    word >> shift & ((1 << bits) - 1)
}

#[kernel]
fn unpack(bits: usize, packed: &[u8], #[each] out: &mut u32) {
    *out = field(bits, packed, global_id(0));
}

pub fn run(comparison: &mut Comparison) -> Result {
    let (dev, len, bits) = (&comparison.bench.dev, comparison.bench.size(50_000_000, 3_000_000), 11);
    let stream = Vec::from_iter(random(1).take(len * bits / 8 + 4).map(|bits| (bits >> 24) as u8));
    let packed = dev.upload(&stream)?;
    let problem = Problem {
        name: "unpack",
        twin: include_str!("unpack.cl"),
        work: [len, 1],
        sizes: &[("n", len), ("bits", bits)],
        twin_args: &[Arg::of(&packed)?],
        output: (len, u32::MAX),
        expected: &|i| field(bits, &stream, i),
    };
    comparison.run(&problem, ours!(unpack(bits, &packed)))
}
