//! The device must find each field where the host put it.

use oxcl::Result;
use oxcl::prelude::*;
use oxcl_tests::device;

use shapes::{Gapped, Line, Mixed, Nested};

#[device]
mod shapes {
    #[repr(C)]
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Mixed {
        pub a: u8,
        pub b: u64,
        pub c: i16,
        pub d: i128,
        pub e: [u8; 3],
    }

    #[repr(C, align(64))]
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Line(pub u16);

    /// Fields of no size still move those after them, and pad the end.
    #[repr(C)]
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Gapped {
        pub first: u8,
        pub gap: [u32; 0],
        pub second: u8,
        pub end: [u64; 0],
    }

    #[repr(C)]
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Nested {
        pub tag: u8,
        pub lines: [Line; 2],
        pub gapped: [Gapped; 2],
        pub mixed: Mixed,
    }

    impl Nested {
        pub fn new(n: u8) -> Self {
            let gapped = |first| Gapped { first, gap: [], second: first + 1, end: [] };
            Self {
                tag: n,
                lines: [Line(300 + n as u16), Line(400)],
                gapped: [gapped(n), gapped(n + 2)],
                mixed: Mixed { a: n, b: (n as u64) << 40, c: -(n as i16), d: -(n as i128) << 70, e: [n, 1, 2] },
            }
        }

        pub fn plus(mut self, other: &Self) -> Self {
            self.tag += other.gapped[1].second;
            self.lines[1].0 += other.lines[0].0;
            self.gapped[1].second += other.mixed.e[2];
            self.mixed.d += other.mixed.d + other.mixed.b as i128 + other.mixed.c as i128;
            self
        }
    }
}

#[kernel(local_size = 3)]
fn pass_around(
    small: u8,
    by_value: Nested,
    #[constant] fixed: &[Nested],
    #[local] sized: &mut [Nested],
    all: &mut [Nested],
) {
    #[local]
    let mut odd: [u8; 3] = uninit();
    #[local]
    let mut tile: [Nested; 3] = uninit();
    let i = local_id(0);
    odd[i] = small;
    tile[i] = all[i];
    sized[i] = fixed[i];
    barrier();
    all[i] = tile[2 - i].plus(&by_value).plus(&sized[(i + 1) % 3]).plus(&Nested::new(odd[2 - i]));
}

#[test]
fn padding_and_alignment_are_the_hosts() -> Result<()> {
    let dev = device();
    assert_eq!((size_of::<Gapped>(), size_of::<Line>(), size_of::<Mixed>()), (8, 64, 64));
    let start = [1, 2, 3, 4].map(Nested::new);
    let (fixed, mut all) = (dev.upload(&start)?, dev.upload(&start)?);
    pass_around::launch(dev, 3, 5, Nested::new(9), &fixed, Local::new(3), all.slice_mut(1..))?;
    let expected = |i: usize| start[3 - i].plus(&Nested::new(9)).plus(&start[(i + 1) % 3]).plus(&Nested::new(5));
    assert_eq!(all.to_vec()?, [start[0], expected(0), expected(1), expected(2)]);
    Ok(())
}

#[device]
#[repr(C)]
#[derive(Clone, Copy)]
struct Switches {
    on: [bool; 3],
    level: u16,
}

#[device]
fn toggle(switch: &mut bool, times: u16) {
    for _ in 0..times {
        *switch = !*switch;
    }
}

#[kernel]
fn flip(mut master: bool, mut switches: Switches, pair: [bool; 2], #[each] out: &mut [u8; 3]) {
    let i = global_id(0);
    toggle(&mut master, switches.level);
    toggle(&mut switches.on[i], switches.level);
    *out = [master.into(), switches.on[i].into(), (pair[i % 2] ^ switches.on[0]).into()];
}

#[test]
fn bools_arrive_as_bytes_and_each_item_has_its_own() -> Result<()> {
    let mut out = device().zeros::<[u8; 3]>(3)?;
    flip::launch(device(), 3, true, Switches { on: [true, false, true], level: 257 }, [true, false], &mut out)?;
    assert_eq!(out.to_vec()?, [[0, 0, 1], [0, 1, 1], [0, 0, 0]]);
    Ok(())
}
