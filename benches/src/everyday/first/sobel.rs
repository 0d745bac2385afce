//! Sobel's edge detector on bytes, with signed coordinates. Pixels outside the picture are black.

use oxcl::prelude::*;

use crate::everyday::comparison::{Comparison, Problem};
use crate::harness::{Arg, Result, ours, random};

fn edge(width: i32, height: i32, image: &[u8], x: i32, y: i32) -> u8 {
    let at = |dx: i32, dy: i32| {
        let (x, y) = (x + dx, y + dy);
        if (0..width).contains(&x) && (0..height).contains(&y) { i32::from(image[(y * width + x) as usize]) } else { 0 }
    };
    let across = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);
    let down = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);
    ((across.abs() + down.abs()) / 4).min(255) as u8
}

#[kernel]
fn sobel(width: i32, height: i32, image: &[u8], #[each] out: &mut u8) {
    *out = edge(width, height, image, global_id(0) as i32, global_id(1) as i32);
}

pub fn run(comparison: &mut Comparison) -> Result {
    let dev = &comparison.bench.dev;
    let (width, height) = comparison.bench.size((7680, 4320), (1920, 1080));
    let pixels = Vec::from_iter(random(1).take(width * height).map(|bits| (bits >> 24) as u8));
    let (image, w, h) = (dev.upload(&pixels)?, width as i32, height as i32);
    let problem = Problem {
        name: "sobel",
        twin: include_str!("sobel.cl"),
        work: [width, height],
        sizes: &[("w", width), ("h", height)],
        twin_args: &[Arg::of(&image)?],
        output: (width * height, 0),
        expected: &|i| edge(w, h, &pixels, i as i32 % w, i as i32 / w),
    };
    comparison.run(&problem, ours!(sobel(w, h, &image)))
}
