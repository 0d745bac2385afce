//! A method that Rust has and kernels do not.

use oxcl::prelude::*;

#[device]
fn of_std(x: &[u32]) -> usize {
    x.to_vec().len()
}

#[device]
struct Point(f32);

impl Point {
    fn new() -> Self {
        Self(0.0)
    }
}

#[device]
fn unmarked_impl() -> f32 {
    Point::new().0
}

#[kernel]
fn caller(#[each] x: &mut f32) {
    *x = unmarked_impl();
}

fn main() {}
