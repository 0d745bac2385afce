//! Computes the check digit of each account number, as the sum of its weighted digits modulo an argument.

use oxcl::prelude::*;

use crate::everyday::comparison::{Comparison, Problem};
use crate::harness::{Arg, Result, ours, random};

fn check_digit(modulus: u32, number: &[u8]) -> u8 {
    let sum: u32 = number.iter().rev().zip(2..).map(|(digit, weight)| u32::from(digit - b'0') * weight).sum();
    ((modulus - sum % modulus) % modulus) as u8
}

#[kernel]
fn digits(len: usize, modulus: u32, numbers: &[u8], #[each] out: &mut u8) {
    *out = check_digit(modulus, &numbers[global_id(0) * len..][..len]);
}

pub fn run(comparison: &mut Comparison) -> Result {
    let (dev, count, len, modulus) = (&comparison.bench.dev, comparison.bench.size(30_000_000, 1_000_000), 9, 11);
    let text = Vec::from_iter(random(1).take(count * len).map(|bits| b'0' + (bits % 10) as u8));
    let numbers = dev.upload(&text)?;
    let problem = Problem {
        name: "digits",
        twin: include_str!("digits.cl"),
        work: [count, 1],
        sizes: &[("n", count), ("len", len), ("modulus", modulus as usize)],
        twin_args: &[Arg::of(&numbers)?],
        output: (count, u8::MAX),
        expected: &|i| check_digit(modulus, &text[i * len..][..len]),
    };
    comparison.run(&problem, ours!(digits(len, modulus, &numbers)))
}
