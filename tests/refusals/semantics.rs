//! The rows of the table of semantics whose meaning a macro cannot see.

use oxcl::prelude::*;

#[kernel]
fn hygiene(a: i32, #[each] out: &mut i32) {
    let x = a;
    macro_rules! m {
        () => {
            x
        };
    }
    let x = 9;
    *out = m!() + 0 * x;
}

#[kernel]
fn configured(a: i32, #[each] out: &mut i32) {
    let x = a;
    #[cfg(any())]
    let x = 9;
    *out = x;
}

fn main() {}
