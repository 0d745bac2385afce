//! Tells which points lie in a polygon, whose corners are structs, by counting the edges that a ray crosses.

use oxcl::prelude::*;

use crate::everyday::comparison::{Comparison, Problem};
use crate::harness::{Arg, Result, ours, random};

#[device]
#[repr(C)]
#[derive(Clone, Copy)]
struct Point {
    x: i32,
    y: i32,
}

/// The outline ends with its first corner.
fn is_inside(outline: &[Point], point: Point) -> bool {
    let crosses = |edge: &&[Point]| {
        let (a, b) = (edge[0], edge[1]);
        let is_left = (b.x - a.x) * (point.y - a.y) > (point.x - a.x) * (b.y - a.y);
        (a.y > point.y) != (b.y > point.y) && is_left == (b.y > a.y)
    };
    outline.windows(2).filter(crosses).count() % 2 == 1
}

#[kernel]
fn polygon(outline: &[Point], #[each] point: &Point, #[each] out: &mut u8) {
    *out = is_inside(outline, *point).into();
}

pub fn run(comparison: &mut Comparison) -> Result {
    let (dev, len, count) = (&comparison.bench.dev, comparison.bench.size(1 << 24, 1 << 19), 11);
    let point = |bits: u32| Point { x: (bits >> 20) as i32 - 2048, y: (bits >> 8 & 4095) as i32 - 2048 };
    let (mut corners, all) =
        (Vec::from_iter(random(1).take(count).map(point)), Vec::from_iter(random(2).take(len).map(point)));
    corners.push(corners[0]);
    let (outline, points) = (dev.upload(&corners)?, dev.upload(&all)?);
    let problem = Problem {
        name: "polygon",
        twin: include_str!("polygon.cl"),
        work: [len, 1],
        sizes: &[("n", len), ("count", count)],
        twin_args: &[Arg::of(&outline)?, Arg::of(&points)?],
        output: (len, 2),
        expected: &|i| u8::from(is_inside(&corners, all[i])),
    };
    comparison.run(&problem, ours!(polygon(&outline, &points)))
}
