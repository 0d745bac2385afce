//! Names, sugar and derives mean on the device what they mean to rustc, and no witness objects to valid code.

#![deny(warnings)]

use std::array;
use std::f32::consts::PI;

use oxcl::Result;
use oxcl::prelude::*;
use oxcl_tests::device;

/// Asserts that each function, from a `u32` to a `u32`, agrees with the host over a range of inputs.
macro_rules! assert_agree {
    ($($function:path),+ $(,)?) => {{
        const COUNT: usize = [$(stringify!($function)),+].len();

        #[kernel]
        fn evaluate(found: &mut [u32]) {
            let x = global_id(0) as u32;
            let values = [$($function(x)),+];
            found[x as usize * values.len()..][..values.len()].copy_from_slice(&values);
        }

        let mut found = device().zeros::<u32>(24 * COUNT)?;
        evaluate::launch(device(), 24, &mut found)?;
        for (x, found) in (0..).zip(found.to_vec()?.chunks(COUNT)) {
            let mut found = found.iter();
            $(assert_eq!(found.next(), Some(&$function(x)), "{}({x})", stringify!($function));)+
        }
        Ok(())
    }};
}

#[device]
#[derive(Clone, Copy, PartialEq)]
enum Way {
    North,
    East,
    South,
}

#[device]
const LIMIT: u32 = 5;

mod own {
    #[oxcl::device]
    pub const PI: u32 = 3;

    #[oxcl::device]
    pub fn swap(x: u32) -> u32 {
        x.swap_bytes()
    }

    #[oxcl::device]
    pub fn triple(x: u32) -> u32 {
        self::swap(x).swap_bytes() * self::PI
    }
}

mod more {
    #[oxcl::device]
    pub const OFFSET: u32 = 40;
}

#[device]
mod tree {
    use super::*;

    pub use self::left::leaf as exported;

    const SALT: u32 = 11;

    mod left {
        fn hidden() -> u32 {
            1
        }

        pub fn leaf(x: u32) -> u32 {
            x + hidden() + super::SALT + super::right::leaf(x) + super::super::LIMIT
        }
    }

    mod right {
        pub fn hidden() -> u32 {
            200
        }

        pub fn leaf(x: u32) -> u32 {
            2 * x + crate::names::LIMIT
        }
    }

    /// Of the two `hidden`, only the public one comes through its glob.
    pub fn globs(x: u32) -> u32 {
        #[allow(unused_imports)]
        use left::*;
        use right::*;
        hidden() + x + LIMIT + more::OFFSET
    }

    #[host]
    pub fn describe() -> String {
        format!("{SALT}")
    }

    #[cfg(test)]
    mod tests {
        #[test]
        fn a_module_of_tests_is_left_to_the_host() {
            assert_eq!(super::describe(), "11".to_owned());
        }
    }
}

#[device]
fn renames_and_globs(x: u32) -> u32 {
    use std::mem::{self, replace as put};

    use more::*;
    use own::triple as thrice;
    let (mut a, mut b) = (thrice(x), OFFSET);
    mem::swap(&mut a, &mut b);
    put(&mut a, 1) * 1000 + a + b + LIMIT
}

#[device]
fn variants(x: u32) -> u32 {
    use Way::*;
    let way = [North, East, South][x as usize % 3];
    match (way, x) {
        (North, LIMIT..) => 1,
        (East | South, LIMIT) => 2,
        (South, n) if n > 9 => n,
        (other, _) => u32::from(other == East),
    }
}

#[device]
fn items_and_variables(x: u32) -> u32 {
    let step = x + 1;
    let inner = {
        fn step() -> u32 {
            const STEP: u32 = 100;
            STEP
        }
        step()
    };
    #[allow(non_snake_case)]
    let M_PI = inner + step;
    let (min, group, array) = (M_PI, 2, [3, 4]);
    min.min(110) * group + array[1] + std::cmp::max(min, 105) + u32::MAX % 7
}

#[device]
fn listed_names(x: u32) -> u32 {
    use std::f32::consts::TAU;
    (TAU * x as f32 + PI + (2.0 * PI).sqrt() * PI.floor()) as u32
        + array::from_fn::<u32, 3, _>(|i| i as u32)[2]
        + size_of::<u64>() as u32
}

#[test]
fn names_resolve_as_in_rust() -> Result<()> {
    assert_eq!(tree::describe(), "11");
    assert_agree!(tree::exported, tree::globs, renames_and_globs, variants, items_and_variables, listed_names)
}

macro_rules! with_fragments {
    ($name:ident, $theirs:ident, $sum:expr, $negative:expr, $either:pat, $label:lifetime) => {
        #[device]
        fn $name($theirs: u32) -> u32 {
            let x = 1000;
            let mut total = $sum * 2 + $negative.abs_diff(0_i32) + x;
            if let found @ $either = $theirs {
                total += found;
            }
            'outer: for _ in 0..2 {
                $label: for _ in 0..3 {
                    total += 1;
                    if total > 1010 {
                        break 'outer;
                    } else if total == 0 {
                        continue $label;
                    }
                }
            }
            assert!($sum * 2 == 2 * $theirs + 2);
            total
        }
    };
}
with_fragments!(fragments, x, x + 1, -3_i32, 2 | 7, 'outer);

#[device]
fn destructuring(x: u32) -> u32 {
    struct Pair {
        a: u32,
        b: u32,
    }
    let (mut a, mut b, mut rest) = (x, x + 1, [0; 2]);
    (a, b) = (b, a + b);
    [rest[1], .., rest[0]] = [a, 9, 9, b];
    Pair { a: b, b: a } = Pair { a: 2 * a, b: 3 * b };
    (_, rest[0]) = (0, rest[0] + 1);
    a * 1000 + b * 100 + rest[0] * 10 + rest[1]
}

#[device]
fn jumps(x: u32) -> u32 {
    fn half(x: u32) -> Option<u32> {
        x.is_multiple_of(2).then_some(x / 2)
    }
    let quarter = || half(half(x)?);
    let (mut left, mut steps) = (x + 1, 0);
    while let Some(next) = half(left)
        && next > 0
    {
        (left, steps) = (next, steps + 1);
    }
    let size = 'size: {
        if matches!(x, 0..4 | 20 if x != 2) {
            break 'size 1;
        }
        2
    };
    debug_assert!(x < 100, "{x} is too big");
    assert_ne!(size, 3, "{size}");
    quarter().unwrap_or(77) * 100 + steps * 10 + size + (1f32 / 4f32 * 8.) as u32
}

#[device]
mod derived {
    #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
    enum Shape<T> {
        #[default]
        Dot,
        Line(T),
        Box {
            width: T,
            height: T,
        },
        Blank,
    }

    #[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
    struct Weighted(f32, u8);

    fn shape(x: u32) -> Shape<u32> {
        match x % 5 {
            0 => Shape::default(),
            1 => Shape::Line(x / 10),
            2 | 3 => Shape::Box { width: x / 12, height: x % 3 },
            _ => Shape::Blank,
        }
    }

    pub fn orders(x: u32) -> u32 {
        (0..24).fold(0, |hash: u32, y| {
            let (a, b) = (shape(x), shape(y));
            let order = (a.cmp(&b) as i32 + 1) as u32;
            hash.wrapping_mul(31).wrapping_add(order * 4 + u32::from(a.clone() == b) * 2 + u32::from(a < b))
        })
    }

    pub fn partial_orders(x: u32) -> u32 {
        let weighted = Weighted([f32::NAN, 0.0, -1.0][x as usize % 3], x as u8 % 2);
        weighted.partial_cmp(&Weighted::default()).map_or(9, |order| (order as i32 + 1) as u32)
    }
}

#[test]
fn sugar_and_derives_mean_what_rust_means() -> Result<()> {
    assert_agree!(fragments, destructuring, jumps, derived::orders, derived::partial_orders)
}

/// Each kind of item that a witness must copy.
#[device]
mod copied {
    use std::ops::{Add, Index};

    #[derive(Clone, Copy)]
    pub struct Lanes<const N: usize>([u32; N]);

    pub struct Cursor<'a> {
        rest: &'a [u32],
    }

    pub struct Block;

    pub trait Weigh<Unit = u32> {
        const BASE: u64 = 1 << 40;

        fn parts(&self) -> impl Iterator<Item = u32>;

        fn weigh(&self) -> u32 {
            self.parts().map(|part| part * 3).sum::<u32>() + (Self::BASE >> 39) as u32
        }
    }

    impl Block {
        const LEN: usize = 1 + 1;

        fn filled(x: u32) -> [u32; Self::LEN] {
            [x + 1; Self::LEN]
        }
    }

    impl<const N: usize> Add<&Lanes<N>> for &Lanes<N> {
        type Output = Lanes<N>;

        fn add(self, other: &Lanes<N>) -> Self::Output {
            Lanes(std::array::from_fn(|at| self[at] + other[at] + 1))
        }
    }

    impl<const N: usize> Index<usize> for Lanes<N> {
        type Output = u32;

        fn index(&self, at: usize) -> &Self::Output {
            if at < self.0.len() { &self.0[at] } else { &0 }
        }
    }

    impl<const N: usize> Weigh for Lanes<N> {
        fn parts(&self) -> impl Iterator<Item = u32> {
            self.0.iter().skip(1).copied()
        }
    }

    impl Weigh for [u32] {
        const BASE: u64 = 1 << 41;

        fn parts(&self) -> impl Iterator<Item = u32> {
            0..self.len() as u32
        }
    }

    impl Iterator for Cursor<'_> {
        type Item = u32;

        fn next(&mut self) -> Option<Self::Item> {
            let (first, rest) = self.rest.split_first()?;
            self.rest = rest;
            Some(first + 1)
        }
    }

    impl<'a> Cursor<'a> {
        fn apply(mut self, change: impl Fn(u32) -> u32) -> u32 {
            self.next().map_or(0, change) + self.fold(0, |sum, x| 2 * sum + x)
        }

        #[expect(unused_variables)]
        fn over(rest: &'a [u32], unused: u8) -> Self {
            Self { rest: &rest[..rest.len() - 1] }
        }
    }

    pub fn lanes(x: u32) -> Lanes<2> {
        Lanes([x, 1])
    }

    pub fn cursor(rest: &[u32]) -> Cursor<'_> {
        Cursor { rest }
    }

    #[expect(clippy::unnecessary_cast)]
    pub fn all(x: u32) -> u32 {
        let lanes = &Lanes([x, 2, 3]) + &Lanes([4, x, 6]);
        let block = Block::filled(x);
        let casts = -1 as i8 as u32 % 7 + { 300 } as u16 as u32 + (5_000_000_000 as u64 % 9) as u32;
        let walked =
            Cursor::over(&lanes.0, 0).apply(|x| x << 1) + Cursor::over(&block, 1).find(|&x| x > 5).unwrap_or(0);
        lanes.weigh() + block.weigh() + lanes[7] + casts + walked + const { 1 + 1 } + (-128_i8).unsigned_abs() as u32
    }
}

#[device]
#[expect(clippy::clone_on_copy)]
fn types_without_their_names(x: u32) -> u32 {
    copied::lanes(x).clone()[0] + copied::cursor(&[x, 2]).map(|x| x * 2).sum::<u32>()
}

#[test]
fn witnesses_accept_every_kind_of_item() -> Result<()> {
    assert_agree!(copied::all, types_without_their_names)
}
