//! Rust that device code cannot have.

#![allow(warnings)]

use oxcl::prelude::*;

#[kernel]
fn heap(x: &mut [u32]) {
    let list: Vec<u32> = Default::default();
    let boxed = std::boxed::Box::new(1);
    let filled = vec![0; 4];
}

#[device]
fn indirect(a: &dyn Fn(u32) -> u32, b: fn(u32) -> u32, c: *const u32) {}

#[device]
async fn later() {}

#[kernel]
fn input_and_output(x: u32) {
    std::io::stdin();
    eprintln!("{x}");
    println!("{x:^8b}");
}

#[kernel]
fn unseen(x: u32) {
    #[cfg(any())]
    let x = 9;
    macro_rules! own {
        () => {};
    }
    let here = line!();
}

#[device]
mod items {
    static mut COUNT: u32 = 0;

    union Bits {
        whole: u32,
    }

    #[repr(C, packed)]
    struct Tight(u8, u32);

    struct Guard;

    impl Drop for Guard {
        fn drop(&mut self) {}
    }

    impl std::fmt::Display for Guard {
        fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
            write!(out, "guard")
        }
    }

    #[host]
    fn log() {}

    fn logged() {
        log();
    }
}

#[device]
struct Point(f32);

#[device]
impl Point {}

#[device]
fn extends() {
    impl Point {}
}

#[device]
fn which() {
    use std::cmp::Ordering::*;

    use Door::*;
    use Lamp::*;
    let _ = (Less, Open);
}

#[device]
enum Door {
    Open,
}

#[device]
enum Lamp {
    On,
}

#[device]
fn too_deep(x: bool) -> bool {
    !!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!x
}

fn main() {}
