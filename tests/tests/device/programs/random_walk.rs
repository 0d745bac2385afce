//! A struct with methods on the device: each work-item walks with its own generator, and a second kernel adds up.

use oxcl::prelude::*;
use rng::Cmwc;

#[device]
mod rng {
    const LAG: usize = 8;
    const BASE: u64 = u32::MAX as u64;
    const MULTIPLIER: u64 = 987_651_386;

    /// Marsaglia's complementary multiply-with-carry generator.
    pub struct Cmwc {
        digits: [u64; LAG],
        carry: u64,
        at: usize,
    }

    impl Cmwc {
        pub fn new(stream: usize) -> Self {
            let digits = core::array::from_fn(|i| scramble((stream * LAG + i) as u64) % BASE);
            Self { digits, carry: 1, at: 0 }
        }

        pub fn next_u32(&mut self) -> u32 {
            self.at = (self.at + 1) % LAG;
            let t = MULTIPLIER * self.digits[self.at] + self.carry;
            self.carry = t / BASE;
            self.digits[self.at] = BASE - 1 - t % BASE;
            self.digits[self.at] as u32
        }

        /// +1 or -1, with equal odds if `range` is even.
        pub fn step(&mut self, range: u32) -> i64 {
            if self.next_u32() % range < range / 2 { 1 } else { -1 }
        }
    }

    /// Makes neighbouring streams start far apart.
    fn scramble(x: u64) -> u64 {
        let x = (x + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (x ^ (x >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93)
    }
}

#[device]
fn walk(stream: usize, steps: u32, range: u32) -> i64 {
    let mut rng = Cmwc::new(stream);
    (0..steps).map(|_| rng.step(range)).sum()
}

#[kernel]
fn walk_all(steps: u32, range: u32, ends: &mut [i64]) {
    let i = global_id(0);
    ends[i] = walk(i, steps, range);
}

/// Leaves one total for each work-group. Striding by `global_size` visits each value once, whatever the padding.
#[kernel(local_size = 256)]
fn add_up(values: &[i64], totals: &mut [i64]) {
    let mine: i64 = values.iter().skip(global_id(0)).step_by(global_size(0)).sum();
    let ours = group::sum(mine);
    if local_id(0) == 0 {
        totals[group_id(0)] = ours;
    }
}

#[test]
fn agrees_with_the_host() -> oxcl::Result<()> {
    let (walkers, steps, range) = (5000, 1000, 100);

    let dev = Device::best()?;
    let mut ends = dev.zeros::<i64>(walkers)?;
    let mut total = dev.zeros::<i64>(1)?;
    walk_all::launch(&dev, walkers, steps, range, &mut ends)?;
    add_up::launch(&dev, 256, &ends, &mut total)?;

    // `walk` is still ordinary Rust, so the host can take the very same steps.
    let expected: Vec<i64> = (0..walkers).map(|i| walk(i, steps, range)).collect();
    let total = total.to_vec()?[0];
    assert_eq!(ends.to_vec()?, expected);
    assert_eq!(total, expected.iter().sum::<i64>());
    println!("{walkers} walks of {steps} steps add up to {total}");
    Ok(())
}
