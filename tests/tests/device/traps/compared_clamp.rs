//! For an H100, NVIDIA's assembler takes `max(min(a, b), 0) == b` to mean `a <= b`.

use oxcl::prelude::*;
use oxcl_tests::device;

fn tests(x: i32, most: i32) -> [i32; 8] {
    let (own, next) = (x.min(most).max(0), (x + 1).min(most).max(0));
    let (other, short) = ((x - 1).max(most).max(0), (x as i16).min(most as i16).max(0));
    let [a, b, c, d] = [other == x - 1, own == most, next == x + 1, short == x as i16].map(i32::from);
    [other, own, next, short.into(), a, b, c, d]
}

#[kernel]
fn compare(most: i32, #[each] x: &i32, #[each] out: &mut [i32; 8]) {
    *out = tests(*x, most);
}

#[test]
fn equals_its_bound_only_at_that_bound() -> oxcl::Result<()> {
    let (dev, x) = (device(), Vec::from_iter(-3..40));
    let mut out = dev.zeros(x.len())?;
    compare::launch(dev, x.len(), 20, &dev.upload(&x)?, &mut out)?;
    assert_eq!(out.to_vec()?, Vec::from_iter(x.iter().map(|&x| tests(x, 20))));
    Ok(())
}
