//! Scales a picture of four channels down by a whole factor, which is an argument.

use oxcl::prelude::*;

use crate::everyday::comparison::{Comparison, Problem};
use crate::harness::{Arg, Result, ours, random};

fn mean(width: usize, factor: usize, image: &[[u8; 4]], x: usize, y: usize) -> [u8; 4] {
    let mut sums = [0u32; 4];
    for row in y * factor..(y + 1) * factor {
        for pixel in &image[(row * width + x) * factor..][..factor] {
            for (sum, &channel) in sums.iter_mut().zip(pixel) {
                *sum += u32::from(channel);
            }
        }
    }
    sums.map(|sum| (sum / (factor * factor) as u32) as u8)
}

#[kernel]
fn shrink(width: usize, factor: usize, image: &[[u8; 4]], #[each] out: &mut [u8; 4]) {
    *out = mean(width, factor, image, global_id(0), global_id(1));
}

pub fn run(comparison: &mut Comparison) -> Result {
    let dev = &comparison.bench.dev;
    let ((width, height), factor) = (comparison.bench.size((2560, 1440), (640, 360)), 3);
    let pixels = Vec::from_iter(random(1).take(width * height * factor * factor).map(u32::to_le_bytes));
    let image = dev.upload(&pixels)?;
    let problem = Problem {
        name: "shrink",
        twin: include_str!("shrink.cl"),
        work: [width, height],
        sizes: &[("w", width), ("h", height), ("factor", factor)],
        twin_args: &[Arg::of(&image)?],
        output: (width * height, [0; 4]),
        expected: &|i| mean(width, factor, &pixels, i % width, i / width),
    };
    comparison.run(&problem, ours!(shrink(width, factor, &image)))
}
