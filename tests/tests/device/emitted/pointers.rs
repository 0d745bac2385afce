//! References that pass through structs, arrays and other references, and tables that meet `#[constant]` parameters.

use oxcl::Result;
use oxcl::prelude::*;
use oxcl_tests::device;

#[device]
mod flows {
    struct Pair<'a> {
        first: &'a [u32],
        second: &'a [u32],
    }

    fn dot(pair: &Pair) -> u32 {
        pair.first.iter().zip(pair.second).map(|(a, b)| a * b).sum()
    }

    fn skip_small(rest: &mut &[u32], limit: u32) {
        while let [first, others @ ..] = *rest
            && *first < limit
        {
            *rest = others;
        }
    }

    fn longest<'a>(runs: &[&'a [u32]]) -> &'a [u32] {
        let mut best: &[u32] = &[];
        for run in runs {
            if run.len() > best.len() {
                best = run;
            }
        }
        best
    }

    fn first_even(values: &[u32]) -> Option<&u32> {
        let mut found = None;
        for value in values.iter().rev() {
            if value % 2 == 0 {
                found = Some(value);
            }
        }
        found
    }

    fn bump_all(targets: &mut [&mut u32], by: u32) {
        for target in targets {
            **target += by;
        }
    }

    pub fn all(n: usize, shared: &[u32], fixed: &[u32], out: &mut [u32; 6]) {
        let own = [n as u32, 4, 7];
        let (mut a, mut b) = (shared, &own[..]);
        skip_small(&mut a, n as u32);
        skip_small(&mut b, 5);
        out[0] = dot(&Pair { first: a, second: b }) + dot(&Pair { first: b, second: fixed });
        out[1] = dot(&Pair { first: fixed, second: fixed });
        out[2] = longest(&[&shared[..n], &shared[n..]])[0] + longest(&[&own[n % 2..], &own[2..]])[0];
        out[3] = first_even(&shared[n..]).map_or(99, |x| *x) + first_even(&own[..n % 3]).map_or(900, |x| *x);
        let (mut x, mut y) = (1, 2);
        bump_all(&mut [&mut x, &mut y][n % 2..], 10);
        let [.., p, q] = out;
        (*p, *q) = (x, y);
        bump_all(&mut [p, q][..1 + n % 2], 100);
    }
}

#[kernel]
fn through_everything(shared: &[u32], #[constant] fixed: &[u32], #[each] out: &mut [u32; 6]) {
    flows::all(global_id(0), shared, fixed, out);
}

#[test]
fn spaces_follow_references() -> Result<()> {
    let (dev, shared, fixed) = (device(), [1, 2, 3, 6, 7], [10, 20]);
    let mut out = dev.zeros::<[u32; 6]>(6)?;
    through_everything::launch(dev, 6, &dev.upload(&shared)?, &dev.upload(&fixed)?, &mut out)?;
    for (n, found) in out.to_vec()?.into_iter().enumerate() {
        let mut expected = [0; 6];
        flows::all(n, &shared, &fixed, &mut expected);
        assert_eq!(found, expected, "item {n}");
    }
    Ok(())
}

#[device]
const DEFAULTS: [u32; 3] = [5, 6, 7];

#[device]
static HUGE: [u32; 20_000] = [8; 20_000];

#[device]
fn total(values: &[u32]) -> u32 {
    values.iter().rev().take(3).sum()
}

#[kernel]
fn table_or_argument(#[constant] given: &[u32], #[each] out: &mut u32) {
    *out = total(if global_id(0) == 0 { given } else { &DEFAULTS });
}

#[kernel]
fn tables_of_any_size(#[constant] given: &[u32], #[each] out: &mut u32) {
    *out = total([given, &DEFAULTS, &HUGE][global_id(0)]);
}

#[test]
fn tables_and_constant_arguments_are_one_space() -> Result<()> {
    let dev = device();
    let mut out = dev.zeros::<u32>(3)?;
    let given = dev.upload(&[1, 2])?;
    table_or_argument::launch(dev, 3, &given, &mut out)?;
    assert_eq!(out.to_vec()?, [3, 18, 18]);
    tables_of_any_size::launch(dev, 3, &given, &mut out)?;
    assert_eq!(out.to_vec()?, [3, 18, 24]);

    // More than the device's constant memory holds.
    table_or_argument::launch(dev, 3, &dev.filled(3 << 20, 4)?, &mut out)?;
    assert_eq!(out.to_vec()?, [12, 18, 18]);
    Ok(())
}

const fn negated<const N: usize>(mut values: [i16; N]) -> [i16; N] {
    let mut i = 0;
    while i < N {
        values[i] = -values[i];
        i += 1;
    }
    values
}

const fn same<T>(value: T) -> T {
    value
}

#[device]
const SIGNED: [i16; 2] = negated([1, -2]);

#[device]
const FLOATS: [[f32; 2]; 2] = same([[-0.0, f32::from_bits(0x7fc0_1234)], [1e-45, f32::NEG_INFINITY]]);

#[device]
const WIDE: [i128; 2] = same([-3 << 64, 4 << 64]);

#[device]
mod tables {
    const ODD: [(bool, f32, Option<u16>); 2] = [(true, f32::NAN, None), (false, f32::INFINITY, Some(300))];
    const LIMITS: [f32; 2] = [f32::NEG_INFINITY, -0.0];
    const WORDS: [&[u8; 2]; 1] = [b"ab"];

    /// More tables than a device need have constant arguments for.
    pub fn many(i: usize) -> u32 {
        let bytes = [b"cd"[i], b"ef"[i], b"gh"[i], b"ij"[i], b"kl"[i], b"mn"[i], b"op"[i], b"qr"[i], WORDS[0][i]];
        let (flag, float, option) = ODD[i];
        bytes.iter().fold(LIMITS[i].to_bits() ^ float.to_bits(), |sum, &byte| sum.rotate_left(3) ^ u32::from(byte))
            ^ u32::from(flag)
            ^ u32::from(option.unwrap_or(2))
    }
}

#[kernel]
fn look_up(#[each] out: &mut [u32; 5]) {
    let i = global_id(0);
    *out = [SIGNED[i] as u32, FLOATS[0][i].to_bits(), FLOATS[1][i].to_bits(), (WIDE[i] >> 64) as u32, tables::many(i)];
}

#[test]
fn tables_keep_every_bit() -> Result<()> {
    let mut out = device().zeros::<[u32; 5]>(2)?;
    look_up::launch(device(), 2, &mut out)?;
    let expected =
        [[-1i32 as u32, 1 << 31, 1, -3i32 as u32, tables::many(0)], [2, 0x7fc0_1234, 0xff80_0000, 4, tables::many(1)]];
    assert_eq!(out.to_vec()?, expected);
    Ok(())
}
