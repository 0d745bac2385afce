//! A kernel parameter may be a struct of slices.

use oxcl::prelude::*;
use oxcl::{Arg, Error, Result};
use oxcl_tests::device;
use sparse::{Csr, Rows};

#[device]
mod sparse {
    #[derive(Clone, Copy)]
    pub struct Rows<'a>(pub &'a [usize]);

    #[derive(Clone, Copy)]
    pub struct Csr<'a, 'b, T> {
        pub rows: Rows<'a>,
        pub columns: &'a [u32],
        pub values: &'b [T],
        pub negated: bool,
    }

    impl Csr<'_, '_, i32> {
        pub fn row_times(&self, row: usize, x: &[i32]) -> i32 {
            let entries = self.rows.0[row]..self.rows.0[row + 1];
            let sum: i32 = entries.map(|at| self.values[at] * x[self.columns[at] as usize]).sum();
            if self.negated { -sum } else { sum }
        }
    }
}

#[device]
struct Results<'a> {
    y: &'a mut [i32],
    bias: [i32; 2],
    total: &'a [Atomic<i32>],
}

#[kernel]
fn multiply(matrix: Csr<'_, '_, i32>, x: &[i32], scale: i32, Results { y, bias, total }: Results<'_>) {
    let row = global_id(0);
    y[row] = scale * matrix.row_times(row, x) + bias[1];
    total[0].fetch_add(y[row]);
}

#[test]
fn fields_arrive_like_parameters() -> Result<()> {
    let dev = device();
    let (starts, columns, values) = (dev.upload(&[9, 0, 2, 2, 3])?, dev.upload(&[0, 2, 1])?, dev.upload(&[1, 2, 3])?);
    let (x, mut y, mut total) = (dev.upload(&[1, 10, 100])?, dev.zeros(3)?, dev.zeros(1)?);
    let rows = Arg::<Rows> { 0: starts.slice(1..) };
    let matrix = Arg::<Csr<i32>> { rows, columns: columns.slice(..), values: values.slice(..), negated: true };

    let results = Arg::<Results> { y: y.slice_mut(..), bias: [0, 1], total: total.slice_mut(..) };
    multiply::launch(dev, 3, matrix, &x, 2, results)?;
    assert_eq!((y.to_vec()?, total.get(0)?), (vec![-401, 1, -59], -459));

    let results = Arg::<Results> { y: y.slice_mut(..2), bias: [0, 1], total: total.slice_mut(..) };
    assert!(matches!(multiply::launch(dev, 3, matrix, &x, 2, results), Err(Error::Fault(_))));
    Ok(())
}
