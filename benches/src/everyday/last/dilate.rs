//! Gives each pixel of a grey picture the greatest value around it. The radius is an argument, and the window ends at the edges.

use oxcl::prelude::*;

use crate::everyday::comparison::{Comparison, Problem};
use crate::harness::{Arg, Result, ours, random};

fn brightest(width: i32, height: i32, radius: i32, image: &[u8], x: i32, y: i32) -> u8 {
    let mut most = 0;
    for row in y - radius..=y + radius {
        for column in x - radius..=x + radius {
            if (0..height).contains(&row) && (0..width).contains(&column) {
                most = most.max(image[(row * width + column) as usize]);
            }
        }
    }
    most
}

#[kernel]
fn dilate(width: i32, height: i32, radius: i32, image: &[u8], #[each] out: &mut u8) {
    *out = brightest(width, height, radius, image, global_id(0) as i32, global_id(1) as i32);
}

pub fn run(comparison: &mut Comparison) -> Result {
    let dev = &comparison.bench.dev;
    let ((width, height), radius) = (comparison.bench.size((6000, 4000), (1200, 800)), 2);
    let pixels = Vec::from_iter(random(1).take(width * height).map(|bits| bits as u8));
    let (image, [w, h, r]) = (dev.upload(&pixels)?, [width, height, radius].map(|size| size as i32));
    let problem = Problem {
        name: "dilate",
        twin: include_str!("dilate.cl"),
        work: [width, height],
        sizes: &[("w", width), ("h", height), ("radius", radius)],
        twin_args: &[Arg::of(&image)?],
        output: (width * height, 0),
        expected: &|i| brightest(w, h, r, &pixels, (i % width) as i32, (i / width) as i32),
    };
    comparison.run(&problem, ours!(dilate(w, h, r, &image)))
}
