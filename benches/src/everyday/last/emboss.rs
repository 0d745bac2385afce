//! Embosses a texture that repeats: each pixel less its neighbours in a direction, which is an argument.

use oxcl::prelude::*;

use crate::everyday::comparison::{Comparison, Problem};
use crate::harness::{Arg, Result, ours, random};

fn relief(width: i32, height: i32, (dx, dy): (i32, i32), texture: &[u8], x: i32, y: i32) -> u8 {
    let along = |steps: i32| {
        let (x, y) = ((x + steps * dx).rem_euclid(width), (y + steps * dy).rem_euclid(height));
        i32::from(texture[(y * width + x) as usize])
    };
    (128 + along(1) - along(-1)).clamp(0, 255) as u8
}

#[kernel]
fn emboss(width: i32, height: i32, direction: (i32, i32), texture: &[u8], #[each] out: &mut u8) {
    *out = relief(width, height, direction, texture, global_id(0) as i32, global_id(1) as i32);
}

pub fn run(comparison: &mut Comparison) -> Result {
    let dev = &comparison.bench.dev;
    let ((width, height), direction) = (comparison.bench.size((9000, 7000), (2000, 1500)), (2, 1));
    let pixels = Vec::from_iter(random(1).take(width * height).map(|bits| (bits >> 24) as u8));
    let (texture, w, h) = (dev.upload(&pixels)?, width as i32, height as i32);
    let problem = Problem {
        name: "emboss",
        twin: include_str!("emboss.cl"),
        work: [width, height],
        sizes: &[("w", width), ("h", height), ("dx", direction.0 as usize), ("dy", direction.1 as usize)],
        twin_args: &[Arg::of(&texture)?],
        output: (width * height, 7),
        expected: &|i| relief(w, h, direction, &pixels, i as i32 % w, i as i32 / w),
    };
    comparison.run(&problem, ours!(emboss(w, h, direction, &texture)))
}
