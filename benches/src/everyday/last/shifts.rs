//! Finds which of several crews is on duty at each time. They take turns, in shifts whose length is an argument.

use oxcl::prelude::*;

use crate::everyday::comparison::{Comparison, Problem};
use crate::harness::{Arg, Result, ours, random};

/// The first crew starts at `start`, and a time may be before that.
fn crew_at(start: i32, length: i32, crews: i32, time: i32) -> u8 {
    (time - start).div_euclid(length).rem_euclid(crews) as u8
}

#[kernel]
fn shifts(start: i32, length: i32, crews: i32, #[each] time: &i32, #[each] crew: &mut u8) {
    *crew = crew_at(start, length, crews, *time);
}

pub fn run(comparison: &mut Comparison) -> Result {
    let (dev, len) = (&comparison.bench.dev, comparison.bench.size(60_000_000, 3_000_000));
    let (start, length, crews) = (21_600, 28_800, 5);
    let seconds = Vec::from_iter(random(1).take(len).map(|bits| bits.cast_signed() >> 2));
    let times = dev.upload(&seconds)?;
    let problem = Problem {
        name: "shifts",
        twin: include_str!("shifts.cl"),
        work: [len, 1],
        sizes: &[("n", len), ("start", start as usize), ("length", length as usize), ("crews", crews as usize)],
        twin_args: &[Arg::of(&times)?],
        output: (len, u8::MAX),
        expected: &|i| crew_at(start, length, crews, seconds[i]),
    };
    comparison.run(&problem, ours!(shifts(start, length, crews, &times)))
}
