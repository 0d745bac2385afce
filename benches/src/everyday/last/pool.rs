//! The greatest value in each window of a picture. The windows' size and the step between them are arguments.

use oxcl::prelude::*;

use crate::everyday::comparison::{Comparison, Problem};
use crate::harness::{Arg, Result, ours, random_floats};

fn greatest(image: &[f32], pitch: usize, size: usize, (left, top): (usize, usize)) -> f32 {
    (top..top + size)
        .flat_map(|row| &image[row * pitch + left..][..size])
        .fold(f32::MIN, |most, &value| most.max(value))
}

#[kernel]
fn pool(pitch: usize, size: usize, step: usize, image: &[f32], #[each] out: &mut f32) {
    *out = greatest(image, pitch, size, (global_id(0) * step, global_id(1) * step));
}

pub fn run(comparison: &mut Comparison) -> Result {
    let dev = &comparison.bench.dev;
    let ((width, height), size, step) = (comparison.bench.size((4000, 3000), (1000, 750)), 3, 2);
    let [pitch, rows] = [width, height].map(|windows| (windows - 1) * step + size);
    let values = random_floats(1, pitch * rows);
    let image = dev.upload(&values)?;
    let problem = Problem {
        name: "pool",
        twin: include_str!("pool.cl"),
        work: [width, height],
        sizes: &[("w", width), ("h", height), ("pitch", pitch), ("size", size), ("step", step)],
        twin_args: &[Arg::of(&image)?],
        output: (width * height, f32::NAN),
        expected: &|i| greatest(&values, pitch, size, (i % width * step, i / width * step)),
    };
    comparison.run(&problem, ours!(pool(pitch, size, step, &image)))
}
