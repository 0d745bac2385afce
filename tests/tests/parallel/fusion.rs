//! Which chains share a kernel, and that sharing one changes nothing.

use half::f16;
use oxcl::prelude::*;
use oxcl::{Result, Schedule, Stage};
use rayon::prelude::*;

crate::agree_with_rayon! {
    temporaries, neighbours, of_other_lengths, through_views, then_filtered, with_a_total with [3];
    host_tables, cells, assigned_in_passing, from_a_resident_total, kept_and_skipping with [3];
    stored_through_references, hiding_a_function, calls_that_stay_calls with [3];
}

/// How many chains each kernel has, leaving out those that only join totals, and how often the host waits.
fn shape(schedule: &Schedule) -> (Vec<usize>, usize) {
    let chains = schedule.stages.iter().filter_map(|stage| match stage {
        Stage::Kernel { purpose, chains, .. } if *purpose != "the total of those" => Some(chains.len()),
        _ => None,
    });
    (chains.collect(), schedule.stages.iter().filter(|stage| matches!(stage, Stage::Wait(..))).count())
}

#[parallel]
fn temporaries(x: &mut [u32], y: &[u32], k: usize) -> (u64, Vec<u32>) {
    let products: Vec<u32> = x.par_iter().zip(y).map(|(x, y)| x * y).collect();
    let shift = k as u32 + 1;
    let mut kept: Vec<u32> = products.par_iter().map(|v| v >> shift).collect();
    kept.par_iter_mut().zip(&products).for_each(|(kept, product)| *kept += product & 1);
    (kept.par_iter().map(|&v| u64::from(v)).sum(), kept)
}

/// Each chain reads what another slot of the one before wrote.
#[parallel]
fn neighbours(x: &mut [u32], _: &[u32], _: usize) -> Vec<u32> {
    x.par_iter_mut().for_each(|v| *v += 1);
    let mirrored: Vec<u32> = x.par_iter().rev().copied().collect();
    x.par_iter_mut().zip(mirrored.par_iter().skip(1)).for_each(|(x, m)| *x += m);
    (0..x.len()).into_par_iter().map(|at| x[at / 2] + mirrored[at]).collect()
}

#[parallel]
fn of_other_lengths(x: &mut [u32], y: &[u32], k: usize) -> (u32, u32, usize) {
    x.par_iter_mut().take(k).for_each(|v| *v = 0);
    (x.par_iter().sum(), y.par_iter().sum(), (0..k).into_par_iter().count())
}

#[parallel]
fn through_views(x: &mut [u32], _: &[u32], _: usize) -> u32 {
    let middle = x.len() / 2;
    let (front, back) = x.split_at_mut(middle);
    front.par_iter_mut().zip(&*back).for_each(|(a, b)| *a += b);
    back.par_iter_mut().zip(&*front).for_each(|(b, a)| *b ^= a);
    let rest = &mut x[middle / 2..];
    rest.par_iter_mut().for_each(|v| *v += 2);
    x.par_iter().enumerate().map(|(at, v)| v * (at % 3) as u32).sum()
}

#[parallel]
fn then_filtered(x: &mut [u32], _: &[u32], _: usize) -> Vec<u32> {
    x.par_iter_mut().for_each(|v| *v *= 3);
    let halves: Vec<u32> = x.par_iter().map(|v| v / 2).collect();
    halves.into_par_iter().filter(|v| v % 2 == 1).collect()
}

#[parallel]
fn with_a_total(x: &mut [u32], _: &[u32], _: usize) {
    let top = x.par_iter().copied().reduce(|| 0, u32::max);
    x.par_iter_mut().for_each(|v| *v = top - *v);
}

/// The host changes what both chains read, through a slice.
#[parallel]
fn host_tables(x: &mut [u32], _: &[u32], _: usize) {
    let mut table = [1, 2, 3];
    let view = &mut table[..];
    x.par_iter_mut().for_each(|v| *v += view[0]);
    view.reverse();
    x.par_iter_mut().for_each(|v| *v *= view[0]);
}

#[parallel]
fn cells(x: &mut [u32], y: &[u32], k: usize) -> (u32, u32) {
    let count = std::cell::Cell::new(1);
    let first = x.par_iter().take(count.get()).sum();
    count.set(k);
    (first, y.par_iter().take(count.get()).sum())
}

#[parallel]
fn assigned_in_passing(_: &mut [u32], y: &[u32], mut k: usize) -> ((), u32) {
    (k += 1, y.par_iter().take(k).sum())
}

/// The host has neither `top` nor `limit`.
#[parallel]
fn from_a_resident_total(x: &mut [u32], _: &[u32], _: usize) {
    let top = x.par_iter().map(|&v| v as f32).reduce(|| 0.0, f32::max);
    x.par_iter_mut().for_each(|v| *v += top as u32);
    let limit = top * 1.5;
    x.par_iter_mut().for_each(|v| *v = (*v).min(limit as u32));
}

#[parallel]
fn kept_and_skipping(x: &mut [u32], _: &[u32], k: usize) -> usize {
    let rest = x.par_iter_mut().map(|v| *v += 1).skip(k);
    rest.count()
}

#[parallel]
fn stored_through_references(x: &mut [u32], y: &[u32], _: usize) -> (u32, u32) {
    let mut views = [y, y];
    for view in views.iter_mut() {
        *view = &x[x.len() / 2..];
    }
    let view = views[0];
    let first = view.par_iter().sum();
    x.par_iter_mut().for_each(|v| *v /= 2);
    let mut list = vec![y];
    let handle = &mut list;
    handle.push(&x[x.len() / 2..]);
    let view = list[1];
    let second = view.par_iter().sum();
    x.par_iter_mut().for_each(|v| *v = 0);
    (first, second)
}

#[parallel]
fn hiding_a_function(x: &mut [u32], _: &[u32], _: usize) -> (u32, usize) {
    use std::cmp::max;
    let total = max(x.par_iter().sum::<u32>(), 1);
    let max = 500;
    (total, x.par_iter().filter(|&&v| v < max).count())
}

mod amplifier {
    use rayon::prelude::*;

    pub struct Amplifier {
        gain: u32,
    }

    impl Amplifier {
        pub const TRIPLE: Self = Self { gain: 3 };

        #[oxcl::parallel]
        pub fn apply(&self, x: &mut [u32]) {
            x.par_iter_mut().for_each(|v| *v *= self.gain)
        }
    }

    pub struct Tally(u32);

    impl Tally {
        pub fn get(self) -> u32 {
            self.0
        }
    }

    #[oxcl::parallel]
    pub fn tally(x: &[u32]) -> Tally {
        x.par_iter().map(|&v| Tally(v)).reduce(|| Tally(0), |a, b| Tally(a.0 + b.0))
    }
}

/// The first field of one is no number to add.
struct Wrapper(#[allow(dead_code)] u32, (u32,));

impl std::ops::Deref for Wrapper {
    type Target = (u32,);

    fn deref(&self) -> &(u32,) {
        &self.1
    }
}

#[parallel]
fn shift(x: &mut [u32], by: &(u32,)) {
    x.par_iter_mut().for_each(|v| *v += by.0)
}

/// Each callee is one chain, but cannot be written out here.
#[parallel]
fn calls_that_stay_calls(x: &mut [u32], _: &[u32], _: usize) -> u32 {
    let (amplifier, wrapper) = (amplifier::Amplifier::TRIPLE, Wrapper(100, (2,)));
    amplifier.apply(x);
    shift(x, &wrapper);
    amplifier::tally(x).get()
}

#[parallel]
fn through_two_names(counts: &[Atomic<u32>]) -> Vec<u32> {
    let (first, same) = (&counts[1..], &counts[1..]);
    first.par_iter().for_each(|count| count.store(1));
    same.par_iter().rev().map(|count| count.load()).collect()
}

#[test]
fn atomics_may_have_two_names() -> Result<()> {
    let dev = oxcl_tests::device();
    assert_eq!(through_two_names::run(dev, &mut dev.zeros(101)?)?.to_vec()?, [1; 100]);
    Ok(())
}

#[test]
fn explain_shows_what_is_fused() -> Result<()> {
    let dev = oxcl_tests::device();
    let (mut x, y) = (dev.zeros(1)?, dev.zeros(1)?);
    assert_eq!(shape(&temporaries::explain(dev, &mut x, &y, 0)?), (vec![4], 1));
    assert_eq!(shape(&neighbours::explain(dev, &mut x, &y, 0)?).0, [1, 1, 1, 1]);
    assert_eq!(shape(&of_other_lengths::explain(dev, &mut x, &y, 0)?).0, [4]);
    assert_eq!(shape(&then_filtered::explain(dev, &mut x, &y, 0)?), (vec![3], 1));
    assert_eq!(shape(&with_a_total::explain(dev, &mut x, &y, 0)?), (vec![1, 1], 0));
    Ok(())
}

#[parallel]
fn fused_sums(x: &[f32], y: &[f32]) -> (f32, f32) {
    let products: Vec<f32> = x.par_iter().zip(y).map(|(x, y)| x * y).collect();
    let roots: Vec<f32> = products.par_iter().map(|v| v.sqrt()).collect();
    (roots.par_iter().sum(), y.par_iter().sum())
}

#[parallel]
fn roots(x: &[f32], y: &[f32]) -> Vec<f32> {
    x.par_iter().zip(y).map(|(x, y)| (x * y).sqrt()).collect()
}

#[parallel]
fn sum(x: &[f32]) -> f32 {
    x.par_iter().sum()
}

#[test]
fn a_float_sum_has_the_same_bits_fused_or_not() -> Result<()> {
    crate::everywhere(|dev, lengths| {
        for &len in lengths {
            let floats = |len, seed| Vec::from_iter(crate::numbers(len, seed).into_iter().map(|v| v as f32 / 7.0));
            let (x, y) = (dev.upload(&floats(len, 1))?, dev.upload(&floats(len * 3 / 2, 2))?);
            let apart = (sum::run(dev, &roots::run(dev, &x, &y)?)?, sum::run(dev, &y)?);
            let fused = fused_sums::run(dev, &x, &y)?;
            assert_eq!(
                [fused.0.to_bits(), fused.1.to_bits()],
                [apart.0.to_bits(), apart.1.to_bits()],
                "{len} elements"
            );
            let exact: f64 = floats(len * 3 / 2, 2).into_iter().map(f64::from).sum();
            assert!((f64::from(fused.1) - exact).abs() <= exact * 1e-6, "{len} elements");
        }
        Ok(())
    })
}

#[test]
fn a_temporary_is_never_stored() -> Result<()> {
    let (dev, x) = (oxcl_tests::device(), oxcl_tests::device().zeros(1)?);
    let schedule = fused_sums::explain(dev, &x, &x)?;
    let Stage::Kernel { source, chains, .. } = &schedule.stages[0] else { panic!("{schedule}") };
    assert!(chains.len() == 3 && !source.contains("collected"), "{schedule}\n{source}");
    Ok(())
}

/// Tests that a reduction of some numbers has the same bits by itself, and in one kernel with a longer chain.
macro_rules! keeps_its_grouping {
    ($($name:ident: $make:expr, |$x:ident: &[$ty:ty]| $own:expr, |$y:ident| $other:expr;)*) => {$(
        mod $name {
            use super::*;

            #[parallel]
            fn alone($x: &[$ty]) -> $ty {
                $own
            }

            #[parallel]
            fn fused($x: &[$ty], $y: &[u32]) -> ($ty, Option<u32>) {
                ($own, $other)
            }

            #[test]
            fn has_the_same_bits_fused_or_not() -> Result<()> {
                crate::everywhere(|dev, lengths| {
                    let len = lengths.iter().copied().filter(|&len| len < 20_000).max().unwrap_or(0);
                    let x = dev.upload(&Vec::from_iter(crate::numbers(len, 1).into_iter().enumerate().map($make)))?;
                    let y = dev.upload(&crate::numbers(8 * len, 2))?;
                    assert_eq!(shape(&fused::explain(dev, &x, &y)?).0, [2]);
                    assert_eq!(fused::run(dev, &x, &y)?.0.to_ne_bytes(), alone::run(dev, &x)?.to_ne_bytes());
                    Ok(())
                })
            }
        }
    )*};
}

keeps_its_grouping! {
    a_sum_of_halves: |(_, v)| f16::from_f32((v as f32 - 499.5) / 7.0),
        |x: &[f16]| x.par_iter().copied().sum::<f16>(),
        |y| y.par_iter().copied().reduce_with(|a, _| a);
    floats_that_are_kept_as_bits: |(_, v)| ((v as f32 - 499.5) / 7.0).to_bits(),
        |x: &[u32]| x.par_iter().copied().reduce(|| 0, |a, b| (f32::from_bits(a) + f32::from_bits(b)).to_bits()),
        |y| y.par_iter().copied().reduce_with(|a, _| a);
    the_least_among_nans: |(at, v)| if at % 64 == 48 { f32::NAN } else { (v as f32 - at as f32) * f32::from(at % 64 > 48) },
        |x: &[f32]| x.par_iter().copied().min_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal)).unwrap_or(0.0),
        |y| y.par_iter().copied().max();
}
