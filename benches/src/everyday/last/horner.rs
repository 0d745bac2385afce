//! Evaluates a polynomial, whose coefficients are a slice, at many points.

use oxcl::prelude::*;

use crate::everyday::comparison::{Comparison, Problem};
use crate::harness::{Arg, Result, ours, random_floats};

fn value_at(coefficients: &[f32], x: f32) -> f32 {
    coefficients.iter().rev().fold(0.0, |sum, coefficient| sum * x + coefficient)
}

#[kernel]
fn horner(coefficients: &[f32], #[each] x: &f32, #[each] y: &mut f32) {
    *y = value_at(coefficients, *x);
}

pub fn run(comparison: &mut Comparison) -> Result {
    let (dev, len, count) = (&comparison.bench.dev, comparison.bench.size(1 << 25, 1 << 21), 13);
    let (factors, points) = (random_floats(1, count), random_floats(2, len));
    let (coefficients, x) = (dev.upload(&factors)?, dev.upload(&points)?);
    let problem = Problem {
        name: "horner",
        twin: include_str!("horner.cl"),
        work: [len, 1],
        sizes: &[("n", len), ("count", count)],
        twin_args: &[Arg::of(&coefficients)?, Arg::of(&x)?],
        output: (len, f32::NAN),
        expected: &|i| value_at(&factors, points[i]),
    };
    comparison.run(&problem, ours!(horner(&coefficients, &x)))
}
