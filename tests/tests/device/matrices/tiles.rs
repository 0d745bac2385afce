//! Kernels that are written on `oxcl::tile`.

use half::{bf16, f16};
use oxcl::__private::Tuning;
use oxcl::prelude::*;
use oxcl::tile::{Block, Rows, Scalar, Tile, Transposed};
use oxcl::{Error, Feature, Kernel, Number, Result, View2};
use oxcl_tests::{device, not_on_this_device};

use super::{integers, is_simulated, is_slow, narrow, widen};

/// `c = a × b + 100 × row - column`, where both operands or neither lie transposed.
#[kernel(
    (T, M, N, K, STAGES, ITEMS) = [
        (f32, 32, 32, 16, 2, 32),
        (f16, 32, 32, 32, 2, 64),
        (bf16, 64, 96, 32, 3, 64),
        (f16, 128, 64, 64, 4, 128),
        (bf16, 128, 128, 32, 2, 256),
    ],
    local_size = ITEMS
)]
fn product<
    T: Scalar<Sum = f32>,
    const M: usize,
    const N: usize,
    const K: usize,
    const STAGES: usize,
    const ITEMS: usize,
>(
    a: View2<&[T]>,
    b: View2<&[T]>,
    are_transposed: bool,
    mut c: View2<&mut [f32]>,
) {
    let corner = (group_id(1) * M, group_id(0) * N);
    let mut sums = Tile::<T, M, N>::zero();
    if are_transposed {
        sums.add_product::<K, STAGES>(Transposed(a), Transposed(b), corner);
    } else {
        sums.add_product::<K, STAGES>(a, b, corner);
    }
    sums.store_with(&mut c, corner, |(row, column), sum| sum + 100.0 * row as f32 - column as f32);
}

/// The elements around each matrix are NaN, so reading one spoils a sum and writing one shows.
fn check_products<
    T: Scalar<Sum = f32>,
    const M: usize,
    const N: usize,
    const K: usize,
    const STAGES: usize,
    const ITEMS: usize,
>() -> Result<()>
where
    product<T, M, N, K, STAGES, ITEMS>: Kernel,
{
    let dev = device();
    let shapes = [(M + 3, K + 5, N - 1), (1, 1, 1), (M, 0, N), (M + 8, K * STAGES + K + 8, N + 8)];
    for (m, k, n) in shapes.into_iter().take(if is_simulated() { 1 } else { 4 }) {
        let layouts = [(false, 3, 1), (true, 8, 8), (false, 0, 8), (true, 0, 3)];
        for (are_transposed, offset, unit) in layouts.into_iter().take(if is_slow() { 2 } else { 4 }) {
            let lay_out = |values: &[T], (rows, columns): (usize, usize)| {
                let shape = if are_transposed { (columns, rows) } else { (rows, columns) };
                let pitch = (shape.1 + 1).next_multiple_of(unit);
                let mut all = vec![narrow::<T>(f64::NAN); offset + (shape.0 + 1) * pitch];
                for (at, &value) in values.iter().enumerate() {
                    let (row, column) = (at / columns, at % columns);
                    all[offset + if are_transposed { column * pitch + row } else { row * pitch + column }] = value;
                }
                dev.upload(&all).map(|buffer| (buffer, shape, pitch))
            };
            let (x, y) = (integers::<T>(1, m * k), integers::<T>(2, k * n));
            let operands = [lay_out(&x, (m, k))?, lay_out(&y, (k, n))?];
            let [a, b] =
                operands.each_ref().map(|(all, shape, pitch)| View2::with_pitch(all.slice(offset..), *shape, *pitch));
            let pitch = (n + 1).next_multiple_of(unit);
            let mut all = dev.filled(offset + (m + 1) * pitch, f32::NAN)?;
            let (work, c) = (
                Work::groups((n.div_ceil(N), m.div_ceil(M))),
                View2::with_pitch(all.slice_mut(offset..), (m, n), pitch),
            );
            product::<T, M, N, K, STAGES, ITEMS>::launch(dev, work, a, b, are_transposed, c)?;

            let [x, y] = [x, y].map(|values| values.into_iter().map(widen).collect::<Vec<_>>());
            for (at, &found) in all.to_vec()?[offset..].iter().enumerate() {
                let (row, column) = (at / pitch, at % pitch);
                let sum = || (0..k).map(|i| x[row * k + i] * y[i * n + column]).sum::<f64>();
                let expected =
                    if row < m && column < n { sum() + 100.0 * row as f64 - column as f64 } else { f64::NAN };
                let case = ((m, k, n), are_transposed, offset, unit);
                assert!(
                    super::is_same(found.into(), expected),
                    "{found} is not {expected} at ({row}, {column}) of {case:?}"
                );
            }
        }
    }
    Ok(())
}

#[test]
fn products_are_exact_at_the_edges() -> Result<()> {
    check_products::<f32, 32, 32, 16, 2, 32>()?;
    check_products::<f16, 32, 32, 32, 2, 64>()
}

#[test]
fn large_tiles_are_exact_on_matrix_units() -> Result<()> {
    if !device().supports(Feature::MatrixUnits) || device().properties().declared_local_memory < 200 << 10 {
        not_on_this_device("large tiles", "they take long to build for a CPU, and need much local memory");
        return Ok(());
    }
    check_products::<bf16, 64, 96, 32, 3, 64>()?;
    check_products::<f16, 128, 64, 64, 4, 128>()?;
    check_products::<bf16, 128, 128, 32, 2, 256>()
}

#[test]
fn a_tuned_build_uses_the_matrix_units_as_the_first_does() -> Result<()> {
    type Product = product<f16, 128, 64, 64, 4, 128>;
    let dev = device();
    if !dev.supports(Feature::MatrixUnits) || dev.properties().declared_local_memory < 200 << 10 {
        not_on_this_device("tuned tiles", "it has no matrix units, or too little local memory");
        return Ok(());
    }
    let (a, mut c) = (dev.upload(&integers::<f16>(1, 128 * 128))?, dev.zeros(128 * 128)?);
    let (a, work, mut first) = (View2::new(a.slice(..), (128, 128)), Work::groups((2, 1)), None);
    Tuning::Eager.run(|| {
        loop {
            c.fill(f32::NAN)?;
            Product::launch(dev, work, a, a, false, View2::new(c.slice_mut(..), (128, 128)))?;
            let found = c.to_vec()?;
            assert!(found == *first.get_or_insert_with(|| found.clone()));
            if Product::explain(dev, work, a, a, false, View2::new(c.slice_mut(..), (128, 128)))?.is_settled {
                return Ok(());
            }
        }
    })
}

/// `c = (aᵀ × b - its rows' greatest + the position) × bᵀ`, with the greatest of each row too.
#[kernel((T, M, ITEMS) = [(f32, 32, 64), (f16, 32, 32), (f16, 128, 128)], local_size = ITEMS)]
fn chained<T: Scalar<Sum = f32>, const M: usize, const ITEMS: usize>(
    a: View2<&[T]>,
    b: View2<&[T]>,
    greatest: &mut [f32],
    mut c: View2<&mut [f32]>,
) {
    #[local]
    let mut left: Block<T, 32, M> = uninit();
    #[local]
    let mut right: Block<T, 32, 32> = uninit();
    left.load_while(a, (0, 0), || right.load(b, (0, 0)));
    let (mut first, mut second) = (Tile::<T, M, 32>::zero(), Tile::<T, M, 32>::zero());
    first.add_block_product(Transposed(&left), &right);
    let rows = first.reduce_rows(f32::max);
    first.apply_rows(rows, |sum, greatest| sum - greatest);
    first.apply(|(row, column), sum| sum + row as f32 + 2.0 * column as f32);
    second.add_tile_product(&first, Transposed(&right));
    second.store(&mut c, (0, 0));
    rows.map(|x| x + 3.0).zip(Rows::splat(2.0), |x, less| x - less).store(greatest, 1);
}

fn check_chain<T: Scalar<Sum = f32>, const M: usize, const ITEMS: usize>() -> Result<()>
where
    chained<T, M, ITEMS>: Kernel,
{
    let (dev, m, k, name) = (device(), M - 3, 29, std::any::type_name::<T>());
    let (x, y) = (integers::<T>(3, k * m), integers::<T>(4, k * 32));
    // Rows of NaN follow each operand, so reading one spoils a sum.
    let upload = |values: &[T]| dev.upload(&[values, &[narrow(f64::NAN); 512]].concat());
    let (a, b, mut greatest, mut c) = (upload(&x)?, upload(&y)?, dev.zeros(m + 1)?, dev.zeros(m * k)?);
    let (a, b) = (View2::new(a.slice(..x.len()), (k, m)), View2::new(b.slice(..y.len()), (k, 32)));
    chained::<T, M, ITEMS>::launch(dev, Work::groups(1), a, b, &mut greatest, View2::new(c.slice_mut(..), (m, k)))?;

    let (greatest, c) = (greatest.to_vec()?, c.to_vec()?);
    for row in 0..m {
        let first: [f64; 32] =
            std::array::from_fn(|at| (0..k).map(|i| widen(x[i * m + row]) * widen(y[i * 32 + at])).sum());
        let most = first.into_iter().fold(f64::MIN, f64::max);
        assert_eq!(greatest[row + 1].cast::<f64>(), most + 1.0, "in row {row} of {M} of {name}");
        for column in 0..k {
            let term = |at: usize| (first[at] - most + (row + 2 * at) as f64) * widen(y[column * 32 + at]);
            assert_eq!(
                c[row * k + column].cast::<f64>(),
                (0..32).map(term).sum(),
                "at ({row}, {column}) of {M} rows of {name}"
            );
        }
    }
    Ok(())
}

#[test]
fn a_tile_is_reduced_changed_and_multiplied_again() -> Result<()> {
    check_chain::<f32, 32, 64>()?;
    check_chain::<f16, 32, 32>()?;
    if device().supports(Feature::MatrixUnits) { check_chain::<f16, 128, 128>() } else { Ok(()) }
}

#[test]
fn operands_of_different_depths_are_a_fault() -> Result<()> {
    let (dev, mut c) = (device(), device().filled(4, 7.0)?);
    let elements = dev.zeros(6)?;
    let [a, b] = [(2, 3); 2].map(|shape| View2::new(elements.slice(..), shape));
    let launched = product::<f32, 32, 32, 16, 2, 32>::launch(
        dev,
        Work::groups(1),
        a,
        b,
        false,
        View2::new(c.slice_mut(..), (2, 2)),
    );
    let Err(Error::Fault(fault)) = launched else { panic!("{launched:?}") };
    assert!(fault.to_string().contains("a matrix of 3 columns by one of 2 rows"), "{fault}");
    Ok(())
}
