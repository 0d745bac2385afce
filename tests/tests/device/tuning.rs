//! Whatever form tuning gives a launch, its results and its faults are those of the untuned one.

use oxcl::__private::Tuning;
use oxcl::prelude::*;
use oxcl::{DeviceKind, Element, Error, Result, Tuned};
use oxcl_tests::device;

use random::Word;

/// The test device, unless it is the host, which tunes nothing.
fn driver() -> Option<&'static Device> {
    if device().kind() == DeviceKind::Host {
        oxcl_tests::not_on_this_device("tuned launches", "the device is the host");
    }
    Some(device()).filter(|dev| dev.kind() != DeviceKind::Host)
}

fn forced(has_constants: bool, items: usize, axis: usize) -> Tuning {
    Tuning::Forced { has_constants, items, axis, local: None }
}

/// A launch of a random kernel. Each slice starts `skips` elements into a buffer that goes on after it.
#[derive(Debug)]
struct Case {
    size: [usize; 3],
    n: usize,
    skips: [usize; 4],
}

/// Whether the kernel has one dimension, and a launch that gives its tuning and all of the buffers that it may write.
type Run = (bool, fn(&Device, &Case) -> Result<(Option<Tuned>, Vec<u32>)>);

fn buffer<T: Word + Element>(dev: &Device, len: usize) -> Result<Buffer<T>> {
    dev.upload(&Vec::from_iter((0..len as u32 + 64).map(|at| T::of(at.wrapping_mul(2_654_435_761) >> 9))))
}

macro_rules! runs {
    ($(($kernel:ident, $is_line:literal, $a:ty, $e:ty, $s:ty, $m:ty)),*) => {
        &[$(($is_line, |dev, &super::Case { size, n, skips }| {
            let len = size.iter().product();
            let (a, e) = (super::buffer::<$a>(dev, len)?, super::buffer::<$e>(dev, len)?);
            let (mut s, mut m) = (super::buffer::<$s>(dev, len)?, super::buffer::<$m>(dev, len)?);
            let range = |at: usize| skips[at]..skips[at] + len;
            let (a, e) = (a.slice(range(0)), e.slice(range(1)));
            let tuned = $kernel::explain(dev, size, n, a, e, s.slice_mut(range(2)), m.slice_mut(range(3)))?.tuned;
            $kernel::launch(dev, size, n, a, e, s.slice_mut(range(2)), m.slice_mut(range(3)))?;
            Ok((tuned, s.to_vec()?.into_iter().map(Word::word).chain(m.to_vec()?.into_iter().map(Word::word)).collect()))
        })),*]
    };
}

#[allow(warnings, clippy::all)]
mod random {
    use oxcl::prelude::*;

    include!(concat!(env!("OUT_DIR"), "/items.rs"));
}

#[test]
fn random_kernels_agree_with_the_host_when_each_item_runs_several() -> Result<()> {
    let Some(dev) = driver() else { return Ok(()) };
    let mut state = 1u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let (mut coarse, mut all) = (0, 0);
    for (number, &(is_line, run)) in random::RUNS.iter().enumerate() {
        // Each form costs a build, and so do constants at each launch.
        let (items, axis) = ([16, 4, 2, 8, 4][number % 5], if is_line { 0 } else { number / 2 % 3 });
        for trial in 0..24 {
            let width = if below(2) == 0 { items * (1 + below(4)) } else { 1 + below(70) };
            let size = if is_line { [width, 1, 1] } else { [width, 1 + below(9), 1 + below(9)] };
            let skips = [(); 4].map(|()| if below(12) == 0 { below(9) } else { 16 * below(2) });
            let case = Case { size, n: below(80), skips };
            let local = Some(if is_line { [4, 1, 1] } else { [2, 2, 1] });
            let (tuned, found) =
                Tuning::Forced { has_constants: trial == 0, items, axis, local }.run(|| run(dev, &case))?;
            assert_eq!(found, run(&Device::host(), &case)?.1, "kernel {number}, {case:?}, {tuned:?}");
            (coarse, all) = (coarse + usize::from(tuned.is_some_and(|tuned| tuned.items[axis] == items)), all + 1);
        }
    }
    assert!(coarse > all / 3 && coarse < all, "{coarse} of {all} launches were coarse");
    Ok(())
}

#[kernel]
fn double_some(n: usize, x: &mut [u8]) {
    let i = global_id(0);
    if i < n && global_id(1) == 0 {
        x[i] *= 2;
    }
}

#[kernel]
fn double_first(n: usize, x: &mut [u8]) {
    let i = global_id(0);
    if i < n {
        x[i] *= 2;
    }
}

#[test]
fn elements_are_staged_only_if_each_item_has_its_own() -> Result<()> {
    let Some(dev) = driver() else { return Ok(()) };
    let items = |explanation: oxcl::Explanation| explanation.tuned.map_or([1; 3], |tuned| tuned.items);
    let mut x = dev.filled(64, 1u8)?;
    forced(false, 16, 0).run(|| {
        assert_eq!(items(double_first::explain(dev, 64, 20, &mut x)?), [16, 1, 1]);
        for work in [Work::new(64).offset(16), Work::new(64).local(4), Work::new((64, 2))] {
            assert_eq!(items(double_first::explain(dev, work, 0, &mut x)?), [1; 3], "{work:?}");
        }
        assert_eq!(items(double_first::explain(dev, 64, 20, x.slice_mut(..20))?), [1; 3]);
        double_some::launch(dev, (64, 3), 20, &mut x)
    })?;
    assert_eq!(x.to_vec()?, Vec::from_iter((0..64).map(|at| 1 + u8::from(at < 20))));
    Ok(())
}

#[oxcl::device]
#[repr(C)]
#[derive(Clone, Copy)]
struct Window {
    scale: f32,
    shift: i8,
    is_on: bool,
    width: u64,
}

#[kernel]
fn look_up(mut window: Window, mut skip: i32, indices: &[u32], table: &[f32], #[each] out: &mut f32) {
    skip -= i32::from(window.shift);
    window.width += global_id(0) as u64;
    let at = indices[(global_id(0) as i32 + skip) as usize] as usize;
    *out = if window.is_on { window.scale * table[at] / window.width as f32 } else { 0.0 };
}

#[test]
fn constants_change_neither_results_nor_faults() -> Result<()> {
    let Some(dev) = driver() else { return Ok(()) };
    let (window, table) = (Window { scale: 0.3, shift: -3, is_on: true, width: 7 }, dev.upload(&[9.0, 1.0, 2.0, 3.0])?);
    let run = |indices: &[u32]| {
        let (indices, mut out) = (dev.upload(indices)?, dev.zeros(4)?);
        let explanation = look_up::explain(dev, 4, window, -2, &indices, table.slice(1..), &mut out)?;
        let result = match look_up::launch(dev, 4, window, -2, &indices, table.slice(1..), &mut out) {
            Err(Error::Fault(fault)) => Err(fault.to_string()),
            ended => Ok(ended.and_then(|()| out.to_vec())?),
        };
        Ok::<_, Error>((explanation.to_string(), result))
    };
    for (indices, faults) in [([0, 1, 2, 0, 1], false), ([0, 1, 2, 3, 1], true)] {
        let ((_, expected), (said, found)) =
            (Tuning::Off.run(|| run(&indices))?, forced(true, 1, 0).run(|| run(&indices))?);
        assert!(found == expected && found.is_err() == faults, "{found:?}, not {expected:?}");
        for constant in ["byte 4 of window = -3", "skip = -2", "table.len() = 3", "the offset of table = 1"] {
            assert!(said.contains(constant), "{said}");
        }
    }
    Ok(())
}

#[kernel]
fn group_sums(shift: u32, x: &[u32], #[local] tile: &mut [u32], sums: &mut [u32]) {
    tile[local_id(0)] = x[global_id(0)] << shift;
    barrier();
    if local_id(0) == 0 {
        sums[group_id(0)] = tile.iter().sum();
    }
}

#[test]
fn a_kernel_that_can_tell_its_group_keeps_it() -> Result<()> {
    let Some(dev) = driver() else { return Ok(()) };
    let (x, mut sums, tile) = (dev.filled(8, 1)?, dev.zeros(8)?, Local::per_item(1).uninit());
    let plan = group_sums::plan(dev, 8, tile)?;
    Tuning::Forced { has_constants: true, items: 2, axis: 0, local: Some([2, 1, 1]) }.run(|| {
        let tuned = group_sums::explain(dev, 8, 3, &x, tile, &mut sums)?.tuned.expect("it has constants");
        assert_eq!((tuned.items, tuned.local), ([1; 3], plan.local));
        assert!(tuned.constants.contains(&("tile.len()".into(), 8)), "{tuned:?}");
        group_sums::launch(dev, 8, 3, &x, tile, &mut sums)
    })?;
    assert_eq!(sums.to_vec()?[..2], [64, 0]);
    Ok(())
}

#[kernel]
fn reverse_rows(from: &[[f32; 4]], #[each] to: &mut [f32; 4]) {
    let [a, b, c, d] = from[global_id(0)];
    *to = [d, c, b, a];
}

#[test]
fn vectors_need_only_the_alignment_of_their_numbers() -> Result<()> {
    let (dev, numbers) = (device(), Vec::from_iter((0..12).map(|at| at as f32)));
    let (from, mut to) = (dev.upload(&numbers)?, dev.zeros::<f32>(12)?);
    for (start, is_aligned) in [(1, false), (4, true), (2, false)] {
        let (from, range) = (from.slice(start..start + 8).cast(), start..start + 8);
        let options = reverse_rows::explain(dev, 2, from, to.slice_mut(range.clone()).cast())?.options;
        assert_eq!(options.contains("-DOXCL_REGULAR"), is_aligned && dev.kind() != DeviceKind::Host);
        reverse_rows::launch(dev, 2, from, to.slice_mut(range.clone()).cast())?;
        assert_eq!(to.to_vec()?[range], [3, 2, 1, 0, 7, 6, 5, 4].map(|at| numbers[start + at]));
    }
    Ok(())
}

/// A build in which `by` is the constant 1 is much faster, so it wins.
#[kernel(local_size = 64)]
fn quotients(by: u32, #[each] x: &mut u32) {
    *x = (0..2000).fold(global_id(0) as u32, |x, step| x.wrapping_mul(x).wrapping_add(step) / by / by / by);
}

/// PoCL 3.1 aborts if it is asked for the binary of a running kernel that has a fixed size of group.
#[test]
fn a_winner_is_stored_while_it_runs() -> Result<()> {
    let Some(dev) = driver() else { return Ok(()) };
    if oxcl_tests::is_simulated() || std::env::var_os("OXCL_VERIFY").is_some() {
        oxcl_tests::not_on_this_device("a stored winner", "its launches are too long to simulate or to verify");
        return Ok(());
    }
    let (len, mut x, mut untuned) = (1024, dev.zeros(1024)?, dev.zeros(1024)?);
    Tuning::Off.run(|| quotients::launch(dev, len, 1, &mut untuned))?;
    Tuning::Eager.run(|| {
        while !quotients::explain(dev, len, 1, &mut x)?.is_settled {
            quotients::launch(dev, len, 1, &mut x)?;
        }
        // The binary is made in the background, which takes PoCL about a second.
        let start = std::time::Instant::now();
        while start.elapsed().as_secs() < 3 {
            (0..10).try_for_each(|_| quotients::launch(dev, len, 1, &mut x))?;
            dev.finish()?;
        }
        Ok::<_, oxcl::Error>(())
    })?;
    assert_eq!(x.to_vec()?, untuned.to_vec()?);
    Ok(())
}
