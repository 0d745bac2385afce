//! Whatever a kernel uses is marked. The error comes once, where the name is, however many kernels lead there.

use oxcl::prelude::*;

const LIMIT: u32 = 3;

#[derive(Clone, Copy)]
struct Pair(u32, u32);

fn plain(x: u32) -> u32 {
    x
}

mod other {
    pub fn far(x: u32) -> u32 {
        x
    }

    #[oxcl::device]
    pub fn line(x: u32) -> u32 {
        x
    }
}

use other::line;

#[kernel]
fn directly(#[each] x: &mut u32) {
    *x = plain(*x) + other::far(*x) + Pair(1, 2).0 + line(*x);
}

#[device]
fn helper(x: u32) -> u32 {
    x.min(LIMIT)
}

#[device]
fn chained(x: u32) -> u32 {
    helper(x)
}

#[device]
mod module {
    pub fn inside(x: u32) -> u32 {
        super::plain(x)
    }
}

#[kernel]
fn first(#[each] x: &mut u32) {
    *x = chained(*x) + module::inside(*x);
}

#[kernel]
fn second(#[each] x: &mut u32) {
    *x = helper(*x);
}

fn main() -> oxcl::Result<()> {
    #[device]
    fn in_body(x: u32) -> u32 {
        plain(x)
    }

    #[kernel]
    fn third(#[each] x: &mut u32) {
        *x = in_body(*x);
    }

    let dev = Device::best()?;
    println!("{}", first::SOURCE);
    third::launch(&dev, 1, &mut dev.zeros(1)?)
}
