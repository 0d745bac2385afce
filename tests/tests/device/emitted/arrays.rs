//! Arrays are values in Rust. C can neither assign, pass nor return one.

use oxcl::Result;
use oxcl::prelude::*;
use oxcl_tests::device;

#[device]
mod values {
    #[derive(Clone, Copy)]
    pub struct Polygon {
        pub corners: [[u32; 2]; 3],
        pub colour: u32,
    }

    fn rotated(of: [u32; 3], by: u32) -> [u32; 3] {
        if by == 0 {
            return of;
        }
        [of[1] + by, of[2], of[0]]
    }

    fn doubled(mut of: [u32; 3]) -> [u32; 3] {
        for value in &mut of {
            *value *= 2;
        }
        of
    }

    /// The copy must not see the store, even though the caller passes one array as both.
    fn overwrite(copy: [u32; 3], original: &mut [u32; 3]) -> u32 {
        original[0] = 1000 + original[1];
        copy[0] + original[0]
    }

    fn flipped(polygon: Polygon) -> Polygon {
        Polygon { corners: [polygon.corners[2], polygon.corners[1], polygon.corners[0]], colour: polygon.colour + 1 }
    }

    pub fn all(n: u32) -> [u32; 14] {
        let (i, is_odd) = (n as usize % 3, n % 2 == 1);
        let mut a = [n, n + 1, n + 2];
        a = [a[2], a[0], a[1]];
        let swapped = a[i];
        a = rotated(a, n);
        a = rotated(rotated(a, 1), n % 2);
        let twice = doubled(a);
        let seen = overwrite(a, &mut a);
        let chosen = if is_odd { a } else { twice };

        let mut rows = [[0, 1], [2, 0], [1, 2]];
        rows[rows[i][0] as usize] = [2, n];
        let mut row = rows[0];
        row = rows[row[0] as usize];
        let mut polygon = Polygon { corners: [row, [n; 2], rows[i]], colour: 7 };
        polygon = flipped(polygon);
        polygon = Polygon { corners: [polygon.corners[1]; 3], colour: polygon.corners[0][1] + polygon.colour };
        let grid = [[n * 3; 40]; 2];
        let lazily = if i < 2 { [grid[i][39], 5][i] } else { 9 };
        let (none, nothings) = ([0u32; 0], [(); 5]);
        [
            swapped,
            a[i],
            twice[i],
            seen,
            chosen[2],
            (if is_odd { [1, 2, 3] } else { a })[i],
            rows[i][1],
            row[1],
            polygon.corners[i][1],
            polygon.colour,
            lazily,
            doubled([n; 3])[i],
            none.iter().sum::<u32>() + none.get(i).copied().unwrap_or(4),
            nothings[i..].iter().count() as u32,
        ]
    }
}

#[kernel]
fn as_values(#[each] out: &mut [u32; 14]) {
    *out = values::all(global_id(0) as u32);
}

#[test]
fn arrays_are_copied_as_values() -> Result<()> {
    let mut out = device().zeros::<[u32; 14]>(12)?;
    as_values::launch(device(), 12, &mut out)?;
    assert_eq!(out.to_vec()?, (0..12).map(values::all).collect::<Vec<_>>());
    Ok(())
}

#[kernel]
fn by_vectors(quads: &[[f32; 4]], bytes: &[u8], out: &mut [[f32; 4]], copies: &mut [[f32; 4]], moved: &mut [u8]) {
    let i = global_id(0);
    let quad = quads[i];
    out[i] = [quad[3], quad[2], quad[1], quad[i % 4]];
    out[i] = [out[i][1], out[i][0], out[i][3], out[i][2]];
    copies[i] = quads[i];
    let mut chunk: [u8; 32] = bytes[32 * i..][..32].try_into().unwrap();
    chunk.reverse();
    let target: &mut [u8; 32] = (&mut moved[32 * i..][..32]).try_into().unwrap();
    *target = chunk;
}

#[test]
fn whole_arrays_move_at_any_alignment() -> Result<()> {
    let dev = device();
    let quads: Vec<[f32; 4]> = (0..4).map(|i| [0.0, 0.25, 0.5, 0.75].map(|x| x + i as f32)).collect();
    let bytes: Vec<u8> = (0..120).collect();
    let (quads_on_device, bytes_on_device) = (dev.upload(&quads)?, dev.upload(&bytes)?);
    let (mut out, mut copies, mut moved) = (dev.zeros(3)?, dev.zeros(3)?, dev.zeros::<u8>(120)?);
    for (from, to) in [(0, 0), (16, 3), (5, 16)] {
        let (quads, bytes) = (quads_on_device.slice(1..), bytes_on_device.slice(from..));
        by_vectors::launch(dev, 3, quads, bytes, &mut out, &mut copies, moved.slice_mut(to..))?;
        let expected: Vec<u8> = (0..96).map(|at| (from + at / 32 * 32 + 31 - at % 32) as u8).collect();
        assert_eq!(moved.slice(to..to + 96).to_vec()?, expected);
    }
    assert_eq!(out.to_vec()?, [0, 1, 2].map(|i| [2, 3, i, 1].map(|at| quads[i + 1][at])));
    assert_eq!(copies.to_vec()?, quads[1..]);
    Ok(())
}

/// Bits of `moves` push, pop, skip ahead, look above the top and start again, so that elements are read that were never written.
fn play_stack<const LEN: usize>(moves: u64) -> u32 {
    let (mut stack, mut top, mut digest) = ([moves as u32 | 1; LEN], 2, 0u32);
    for step in 0..21 {
        match moves >> (3 * step) & 7 {
            0 | 1 if top < 31 => (stack[top], top) = (digest ^ stack[top + 1], top + 1),
            2 | 3 if top > 0 => {
                top -= 1;
                digest = 31 * digest + stack[top];
            }
            4 => top = (top + 3).min(31),
            5 => digest += stack[31 - top],
            6 if step == 12 => stack = [stack[1] + 1; LEN],
            _ => stack[top] += step,
        }
    }
    digest + stack[0] + stack[7]
}

/// A CPU fills the short stack at once.
#[kernel]
fn stacks(#[each] moves: &u64, #[each] digest: &mut [u32; 2]) {
    *digest = [play_stack::<32>(*moves), play_stack::<300>(*moves)];
}

#[test]
fn a_stack_that_is_filled_lazily_reads_as_if_it_were_full() -> Result<()> {
    assert!(stacks::SOURCE.contains("stack_filled"), "{}", stacks::SOURCE);
    let moves = Vec::from_iter((0..500u64).map(|seed| seed.wrapping_mul(0x9E37_79B9_7F4A_7C15)));
    let mut digests = device().zeros(moves.len())?;
    stacks::launch(device(), moves.len(), &device().upload(&moves)?, &mut digests)?;
    assert_eq!(digests.to_vec()?, Vec::from_iter(moves.into_iter().map(|moves| [play_stack::<32>(moves); 2])));
    Ok(())
}
