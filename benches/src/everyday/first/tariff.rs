//! Prices each meter reading by a tariff, each of whose bands has its own rate.

use oxcl::prelude::*;

use crate::everyday::comparison::{Comparison, Problem};
use crate::harness::{Arg, Result, ours, random_floats};

#[device]
#[derive(Clone, Copy)]
#[repr(C)]
struct Band {
    from: f32,
    to: f32,
    rate: f32,
}

fn price(bands: &[Band], used: f32) -> f32 {
    bands.iter().filter(|band| used > band.from).map(|band| (used.min(band.to) - band.from) * band.rate).sum()
}

#[kernel]
fn tariff(bands: &[Band], #[each] used: &f32, #[each] out: &mut f32) {
    *out = price(bands, *used);
}

pub fn run(comparison: &mut Comparison) -> Result {
    let (dev, len, count) = (&comparison.bench.dev, comparison.bench.size(1 << 25, 1 << 20), 7);
    let edge = |at: usize| at as f32 / count as f32;
    let steps = Vec::from_iter((0..count).map(|at| Band { from: edge(at), to: edge(at + 1), rate: 10.0 + at as f32 }));
    let readings = random_floats(1, len);
    let (bands, used) = (dev.upload(&steps)?, dev.upload(&readings)?);
    let problem = Problem {
        name: "tariff",
        twin: include_str!("tariff.cl"),
        work: [len, 1],
        sizes: &[("n", len), ("count", count)],
        twin_args: &[Arg::of(&bands)?, Arg::of(&used)?],
        output: (len, -1.0),
        expected: &|i| price(&steps, readings[i]),
    };
    comparison.run(&problem, ours!(tariff(&bands, &used)))
}
