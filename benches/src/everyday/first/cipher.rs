//! Vigenère's cipher on the small letters of a text.

use oxcl::prelude::*;

use crate::everyday::comparison::{Comparison, Problem};
use crate::harness::{Arg, Result, ours, random};

fn shifted(byte: u8, by: u8) -> u8 {
    if byte.is_ascii_lowercase() { b'a' + (byte - b'a' + by) % 26 } else { byte }
}

#[kernel]
fn cipher(key: &[u8], text: &[u8], out: &mut [u8]) {
    let i = global_id(0);
    out[i] = shifted(text[i], key[i % key.len()]);
}

pub fn run(comparison: &mut Comparison) -> Result {
    let dev = &comparison.bench.dev;
    let (n, shifts) = (comparison.bench.size(100_000_000, 4_000_000), [11, 4, 12, 14, 13, 25, 2]);
    let bytes = Vec::from_iter(random(1).take(n).map(|bits| b'Z' + (bits >> 27) as u8));
    let (key, text) = (dev.upload(&shifts)?, dev.upload(&bytes)?);
    let problem = Problem {
        name: "cipher",
        twin: include_str!("cipher.cl"),
        work: [n, 1],
        sizes: &[("n", n), ("len", shifts.len())],
        twin_args: &[Arg::of(&key)?, Arg::of(&text)?],
        output: (n, 0),
        expected: &|i| shifted(bytes[i], shifts[i % shifts.len()]),
    };
    comparison.run(&problem, ours!(cipher(&key, &text)))
}
