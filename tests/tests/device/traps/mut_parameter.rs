//! Guards against a `mut` by-value parameter that is emitted as a constant, or that changes the caller's value.

use oxcl::prelude::*;

#[device]
fn digit_sum(mut n: u32) -> u32 {
    let mut sum = 0;
    while n > 0 {
        sum += n % 10;
        n /= 10;
    }
    sum
}

#[device]
fn spread(mut pair: [u32; 2], mut by: u32) -> u32 {
    by *= 3;
    pair[1] += by;
    pair[1] - pair[0]
}

#[kernel]
fn describe(mut base: u32, x: &[u32], out: &mut [[u32; 6]]) {
    let i = global_id(0);
    let n = x[i];
    let pair = [n, 2 * n];
    base += n;
    out[i] = [digit_sum(n) + digit_sum(x[i]), digit_sum(907), spread(pair, n), n, pair[1], base];
}

#[test]
fn agrees_with_the_host() -> oxcl::Result<()> {
    let dev = Device::best()?;
    let x = dev.upload(&[0u32, 58, 4096])?;
    let mut out = dev.zeros::<[u32; 6]>(3)?;
    describe::launch(&dev, 3, 100, &x, &mut out)?;
    let expected = [[0, 16, 0, 0, 0, 100], [26, 16, 232, 58, 116, 158], [38, 16, 16384, 4096, 8192, 4196]];
    assert_eq!(out.to_vec()?, expected);
    assert_eq!(x.to_vec()?, [0, 58, 4096]);
    Ok(())
}
