//! `Vec2`, `Vec3`, `Vec4`, `View2`, `View3`, and buffers of 16-bit floats.

use half::f16;
use oxcl::prelude::*;
use oxcl::{Error, Vec2, Vec3, Vec4, View2, View3};
use oxcl_tests::device;

#[kernel]
fn geometry(given: &[Vec3; 2], out: &mut [Vec3; 8], flat: &mut Vec2<i32>, whole: &mut [f32; 4]) {
    let [a, b] = *given;
    out[0] = a.cross(b);
    out[1] = Vec3::new(a.dot(b), a.length(), b.length_squared());
    out[2] = (a + b) * a - b / Vec3::splat(2.0);
    out[3] = 2.0 * -a + b * 3.0 - a / 4.0;
    out[4] = a.min(b) - a.max(b);
    out[5] = Vec3::new(0.0, -4.0, 0.0).normalize();
    out[6] = given.iter().copied().sum();
    let mut v = a;
    v += b;
    v *= a;
    v -= b;
    v /= Vec3::splat(0.5);
    v *= 3.0;
    v /= 2.0;
    out[7] = v;
    let p = Vec2::new(a.x, a.y).map(|x| x as i32);
    *flat = Vec2::from([p.cross(Vec2::new(1, 5)), p.dot(p)]);
    *whole = (Vec4::from([1.0, 2.0, 3.0, a.z]) + Vec4::ZERO).into();
}

#[test]
fn vectors_do_geometry() -> oxcl::Result<()> {
    let dev = device();
    let given = dev.upload(&[Vec3::new(2.0, 3.0, 6.0), Vec3::new(1.0, 4.0, -2.0)])?;
    let (mut out, mut flat, mut whole) = (dev.zeros::<Vec3>(8)?, dev.zeros::<Vec2<i32>>(1)?, dev.zeros::<f32>(4)?);
    geometry::launch(dev, 1, &given, &mut out, &mut flat, &mut whole)?;
    let expected = [
        [-30.0, 10.0, 5.0],
        [2.0, 7.0, 21.0],
        [5.5, 19.0, 25.0],
        [-1.5, 5.25, -19.5],
        [-1.0, -1.0, -8.0],
        [0.0, -1.0, 0.0],
        [3.0, 7.0, 4.0],
        [15.0, 51.0, 78.0],
    ];
    assert_eq!(out.to_vec()?.into_iter().map(Vec3::to_array).collect::<Vec<_>>(), expected);
    assert_eq!(flat.to_vec()?, [Vec2::new(7, 13)]);
    assert_eq!(whole.to_vec()?, [1.0, 2.0, 3.0, 6.0]);
    Ok(())
}

/// Adds up the planes of a volume, each element with its right-hand neighbour if it has one.
#[kernel]
fn flatten(planes: usize, shift: [usize; 3], volume: &[u32], sums: &mut [u32]) {
    let volume = View3::new(volume, (planes, work_size(1), work_size(0)));
    let (planes, rows, columns) = volume.shape();
    let mut sums = View2::new(sums, (rows, columns));
    let (row, column) = (global_id(1), global_id(0));
    for plane in 0..planes {
        let neighbour = volume.get((plane, row, column + 1)).copied().unwrap_or(0);
        sums[(row, column)] += volume[(plane + shift[0], row + shift[1], column + shift[2])] + neighbour;
    }
}

#[test]
fn views_check_each_axis() -> oxcl::Result<()> {
    let dev = device();
    let volume = dev.upload(&(0..12).collect::<Vec<u32>>())?;
    let mut sums = dev.zeros::<u32>(6)?;
    flatten::launch(dev, (3, 2), 2, [0; 3], &volume, &mut sums)?;
    assert_eq!(sums.to_vec()?, [14, 18, 10, 26, 30, 16]);

    let mistakes = [
        (2, [1, 0, 0], "plane 2 is out of range for 2 planes"),
        (2, [0, 1, 0], "row 2 is out of range for 2 rows"),
        (2, [0, 0, 1], "column 3 is out of range for 3 columns"),
        (3, [0, 0, 0], "12 elements are not 3 planes of 2 rows of 3"),
    ];
    for (planes, shift, message) in mistakes {
        let result = flatten::launch(dev, (3, 2), planes, shift, &volume, &mut sums);
        assert!(matches!(&result, Err(Error::Fault(fault)) if fault.message == message), "{result:?}");
    }
    Ok(())
}

#[kernel]
fn reverse_rows(columns: usize, from: &[f16], to: &mut [f16]) {
    let from = View2::new(from, (work_size(0), columns));
    let mut to = View2::new(to, from.shape());
    let row = global_id(0);
    let above = from.get((row.wrapping_sub(1), 0)).map_or(0.25, |x| x.to_f32());
    for (to, from) in to.row_mut(row).iter_mut().zip(from.row(row).iter().rev()) {
        *to = f16::from_f32(from.to_f32() + above);
    }
}

#[test]
fn rows_of_16_bit_floats() -> oxcl::Result<()> {
    let dev = device();
    let from = dev.upload(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(f16::from_f32))?;
    let mut to = dev.zeros::<f16>(6)?;
    reverse_rows::launch(dev, 2, 3, &from, &mut to)?;
    assert_eq!(to.to_vec()?, [3.25, 2.25, 1.25, 7.0, 6.0, 5.0].map(f16::from_f32));
    Ok(())
}
