//! A mistake in plain Rust gets rustc's message alone, and a helper's error is not repeated for its callers.

use oxcl::prelude::*;

#[kernel]
fn misspelt(#[each] x: &mut u32) {
    let total = 1;
    *x = totl;
}

#[kernel]
fn mismatched(#[each] x: &mut u32) {
    *x = 1.5;
}

#[device]
fn misspelt_in_helper(value: u32) -> u32 {
    valeu + 1
}

#[device]
fn waits() {
    if local_id(0) == 0 {
        barrier();
    }
}

#[kernel]
fn first() {
    waits();
}

#[kernel]
fn second() {
    waits();
}

#[kernel]
fn third(#[each] x: &mut u32) {
    *x = misspelt_in_helper(*x);
}

fn main() -> oxcl::Result<()> {
    let dev = Device::best()?;
    misspelt::launch(&dev, 1, &mut dev.zeros(1)?)?;
    first::launch(&dev, 1)
}
