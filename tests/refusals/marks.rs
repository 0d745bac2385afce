//! Address-space marks and kernel options in the wrong place or form.

#![allow(warnings)]

use oxcl::prelude::*;

#[kernel]
fn variables(x: &[u32]) {
    #[global]
    let shared = [0; 4];
    #[constant]
    let table = [1, 2];
    #[local]
    let pointer = &x[0];
    #[constant]
    let other = &x[1];
    #[local]
    let (a, b) = (1, 2);
    let unset: u32 = uninit();
    let nested = || {
        #[global]
        let deep = 0;
    };
    #[local]
    barrier();
}

#[device]
fn helper(#[global] x: &[u32]) {}

#[kernel]
fn twice(#[global] #[constant] x: &[u32]) {}

#[kernel(fastmath, local_size = (1, 2, 3, 4), padded, padded)]
fn options() {}

#[kernel(T = [u32, u32])]
fn instances<T, const N: usize>() {}

#[kernel]
fn returns() -> u32 {
    0
}

#[kernel]
fn opaque(x: impl Copy) {}

#[kernel]
unsafe fn unchecked() {}

#[kernel]
struct NotAFunction;

fn main() {}
