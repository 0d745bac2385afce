//! Finds how many bits each signature is from the closest of some known ones. The length of a signature is an argument.

use oxcl::prelude::*;

use crate::everyday::comparison::{Comparison, Problem};
use crate::harness::{Arg, Result, ours, random};

fn least_distance(known: &[u32], own: &[u32]) -> u32 {
    let distance = |other: &[u32]| other.iter().zip(own).map(|(a, b)| (a ^ b).count_ones()).sum();
    known.chunks_exact(own.len()).map(distance).min().unwrap_or(u32::MAX)
}

#[kernel]
fn hamming(words: usize, known: &[u32], signatures: &[u32], #[each] out: &mut u32) {
    *out = least_distance(known, &signatures[global_id(0) * words..][..words]);
}

pub fn run(comparison: &mut Comparison) -> Result {
    let (dev, len, count, words) = (&comparison.bench.dev, comparison.bench.size(1 << 22, 1 << 17), 20, 4);
    let [few, many] = [(1, count), (2, len)].map(|(seed, len)| Vec::from_iter(random(seed).take(len * words)));
    let (known, signatures) = (dev.upload(&few)?, dev.upload(&many)?);
    let problem = Problem {
        name: "hamming",
        twin: include_str!("hamming.cl"),
        work: [len, 1],
        sizes: &[("n", len), ("count", count), ("words", words)],
        twin_args: &[Arg::of(&known)?, Arg::of(&signatures)?],
        output: (len, u32::MAX),
        expected: &|i| least_distance(&few, &many[i * words..][..words]),
    };
    comparison.run(&problem, ours!(hamming(words, &known, &signatures)))
}
