//! `fast_math` loosens the floats and nothing else.

use oxcl::prelude::*;
use oxcl::{Error, FaultKind, Result};
use oxcl_tests::device;

#[device]
fn curve(x: f32) -> f32 {
    (x.sin() * x.cos() + x.exp()) / (x.sqrt() + x.ln_1p()) + x.log2()
}

#[kernel(fast_math)]
fn bin(x: &[f32], table: &[f32], out: &mut [[f32; 2]]) {
    let i = global_id(0);
    out[i] = [curve(x[i]), table[(x[i] * 2.0) as usize]];
}

#[test]
fn results_are_close_and_checks_stay() -> Result<()> {
    let dev = device();
    let (table, mut out) = (dev.upload(&[10.0, 11.0, 12.0, 13.0])?, dev.zeros::<[f32; 2]>(4)?);
    let x = [0.25, 0.75, 1.75, f32::NAN];
    bin::launch(dev, 4, &dev.upload(&x)?, &table, &mut out)?;
    let found = out.to_vec()?;
    assert!((0..3).all(|i| (found[i][0] - curve(x[i])).abs() < 1e-2), "{found:?}");
    assert_eq!(found.iter().map(|pair| pair[1]).collect::<Vec<_>>(), [10.0, 11.0, 13.0, 10.0]);

    let Err(Error::Fault(fault)) = bin::launch(dev, 1, &dev.upload(&[f32::INFINITY])?, &table, &mut out) else {
        panic!("an infinite index passed its check");
    };
    assert_eq!(fault.kind, FaultKind::Index { index: usize::MAX, len: 4 });
    Ok(())
}
