//! Signatures that hide how a parameter is passed, and arguments that do not fit.

use oxcl::prelude::*;

#[device]
type Counter = Atomic<u32>;

#[kernel]
fn through_an_alias(counters: &[Counter]) {
    counters[0].fetch_add(1);
}

#[device]
struct Columns<'a> {
    x: &'a mut [f32],
    y: &'a [f32],
}

#[kernel]
fn without_its_lifetime(columns: Columns) {
    columns.x[global_id(0)] = columns.y[0];
}

#[kernel(T = [f32])]
fn copy<T: Copy>(from: &[T], to: &mut [T]) {
    to[global_id(0)] = from[global_id(0)];
}

#[device(inline)]
fn with_options() {}

#[host]
fn outside_a_marked_module() {}

fn main() -> oxcl::Result<()> {
    let dev = Device::best()?;
    let (floats, mut more) = (dev.zeros::<f32>(1)?, dev.zeros::<f32>(1)?);
    copy::<f32>::launch(&dev, 1, &floats, &floats)?;
    copy::<f32>::launch(&dev, 1, &[1.0], &mut more)?;
    copy::<u8>::plan(&dev, 1)?;
    Ok(())
}
