//! rustc knows something about a type, a literal or a pattern that oxcl could not see.

#![allow(non_camel_case_types, non_upper_case_globals)]

use oxcl::prelude::*;

mod primitive {
    type f32 = f64;

    #[oxcl::device]
    fn third(x: f32) -> f32 {
        x / x
    }
}

#[device]
fn literal(bound: u64) -> bool {
    let big = 1 << 31;
    debug_assert!(big < bound);
    big > 0
}

use std::f32::consts::PI;

#[device]
fn float_constant() -> f64 {
    PI as f64
}

const limit: u32 = 3;

#[device]
fn constant_in_a_pattern(x: Option<u32>) -> u32 {
    match x {
        Some(limit) => 1,
        _ => 0,
    }
}

#[device]
struct Guard<T>(T);

impl<T> Drop for Guard<T> {
    fn drop(&mut self) {}
}

const fn step() -> u32 {
    1
}

macro_rules! with_hygiene {
    ($name:ident) => {
        #[device]
        fn stepped() -> u32 {
            let $name = || 2;
            step() + $name()
        }
    };
}
with_hygiene!(step);

fn main() {}
