//! Marked items that use each other.

use oxcl::prelude::*;

#[device]
fn even(n: u32) -> bool {
    n == 0 || odd(n - 1)
}

#[device]
fn odd(n: u32) -> bool {
    n != 0 && even(n - 1)
}

#[kernel]
fn parity(#[each] x: &mut u32) {
    *x = even(*x).into();
}

fn main() {}
