//! Rounding, and what a launch checks before it starts.

use std::sync::atomic::{AtomicBool, Ordering};

use oxcl::prelude::*;
use oxcl::{Error, Result};
use oxcl_tests::device;

/// The first three are the item's id, and the last counts its visits.
#[kernel]
fn visit(#[each] cell: &mut [usize; 4]) {
    *cell = [global_id(0), global_id(1), global_id(2), cell[3] + 1];
}

#[test]
fn each_item_runs_once_at_any_size_and_offset() -> Result<()> {
    for (size, offset) in
        [([997, 1, 1], [0, 0, 0]), ([1, 131, 1], [5, 7, 0]), ([13, 7, 5], [1, 2, 300]), ([4, 0, 4], [0; 3])]
    {
        let (work, count) = (Work::new(size).offset(offset), size.iter().product());
        let mut cells = device().zeros(count)?;
        visit::launch(device(), work, &mut cells)?;
        let id = |at: usize| {
            [at % size[0] + offset[0], at / size[0] % size[1] + offset[1], at / size[0] / size[1] + offset[2], 1]
        };
        assert_eq!(cells.to_vec()?, (0..count).map(id).collect::<Vec<_>>());
    }
    Ok(())
}

#[kernel]
fn reverse_groups(x: &mut [u32], #[local] tile: &mut [u32], sizes: &mut [usize; 3]) {
    tile[local_id(0)] = x[global_id(0)];
    barrier();
    x[global_id(0)] = tile[local_size(0) - 1 - local_id(0)];
    if global_id(0) == 0 {
        *sizes = [local_size(0), num_groups(0), tile.len()];
    }
}

#[test]
fn a_cooperative_kernel_runs_as_planned_and_only_in_whole_groups() -> Result<()> {
    let dev = device();
    let (mut x, mut sizes) = (dev.upload(&Vec::from_iter(0..24))?, dev.zeros::<usize>(5)?);
    let plan = reverse_groups::plan(dev, 24, Local::per_item(3))?;
    assert_eq!((plan.local, plan.groups, plan.global), ([8, 1, 1], [3, 1, 1], [24, 1, 1]));
    reverse_groups::launch(dev, 24, &mut x, Local::per_item(3), sizes.slice_mut(2..))?;
    assert_eq!(sizes.to_vec()?, [0, 0, 8, 3, 24]);
    assert_eq!(x.to_vec()?, Vec::from_iter((0..24).map(|at| at ^ 7)));
    reverse_groups::launch(dev, Work::groups(2).local(8), &mut x, Local::new(9), sizes.slice_mut(1..4))?;
    assert_eq!(sizes.to_vec()?, [0, 8, 2, 9, 24]);

    // Whether the driver keeps a little for itself or not, asking for all of it must not crash.
    let all = Local::new(dev.properties().local_memory / 4);
    let exact = reverse_groups::launch(dev, 24, &mut x, all, sizes.slice_mut(..3)).and_then(|()| x.get(0));
    assert!(matches!(exact, Ok(_) | Err(Error::LocalMemory { .. })), "{exact:?}");

    let mut refusal =
        |work: Work, tile, len| reverse_groups::launch(dev, work, &mut x, tile, sizes.slice_mut(..len)).unwrap_err();
    let padded = refusal(23.into(), Local::per_item(1), 3).to_string();
    assert!(padded.contains("`in_range()`") && padded.contains("`#[kernel(padded)]`"), "{padded}");
    assert!(matches!(refusal(Work::new(24).local(1 << 20), Local::new(1), 3), Error::Work { .. }));
    assert!(matches!(refusal(24.into(), Local::new(1 << 30), 3), Error::LocalMemory { .. }));
    assert!(matches!(refusal(24.into(), Local::per_item(usize::MAX), 3), Error::LocalMemory { .. }));
    assert!(matches!(refusal(24.into(), Local::new(0), 3), Error::Fault(_)));
    let short = refusal(24.into(), Local::new(8), 2).to_string();
    assert!(short.ends_with("argument `sizes` must have a length of exactly 3, not 2"), "{short}");
    Ok(())
}

#[test]
fn a_buffer_must_suit_its_parameter() -> Result<()> {
    let short = visit::launch(device(), (2, 2), &mut device().zeros(3)?).unwrap_err().to_string();
    assert!(short.ends_with("`cell` must have one element for each of the 4 work-items, not 3"), "{short}");
    let foreign = visit::launch(device(), 3, &mut Device::host_with_subgroups(63)?.zeros(3)?).unwrap_err().to_string();
    assert!(foreign.ends_with("`cell` is a buffer of another device, host"), "{foreign}");
    Ok(())
}

#[kernel]
fn pick(#[constant] table: &[u8], #[each] out: &mut u8) {
    *out = table[table.len() - 1 - global_id(0)];
}

#[test]
fn a_constant_argument_may_be_larger_than_constant_memory() -> Result<()> {
    for len in [3, 9 << 20] {
        let (mut table, mut out) = (device().filled(len, 0)?, device().zeros(3)?);
        table.slice_mut(len - 3..).write(&[1, 2, 3])?;
        pick::launch(device(), 3, &table, &mut out)?;
        assert_eq!(out.to_vec()?, [3, 2, 1]);
    }
    Ok(())
}

#[kernel]
fn window_sums(width: usize, x: &[u32], sums: &mut [u32]) {
    sums[global_id(0)] = x[global_id(0)..][..width].iter().sum();
}

/// Some drivers get another text for such a kernel when no slice has an offset.
#[test]
fn a_loop_over_a_buffer_follows_each_slice() -> Result<()> {
    let dev = device();
    let (x, mut sums) = (dev.upload(&Vec::from_iter(0..20))?, dev.zeros(5)?);
    for (from, to, expected) in [(0, 0, [3, 6, 9, 12, 0]), (2, 0, [9, 12, 15, 18, 0]), (0, 1, [9, 3, 6, 9, 12])] {
        window_sums::launch(dev, 4, 3, x.slice(from..), sums.slice_mut(to..))?;
        assert_eq!(sums.to_vec()?, expected);
    }
    Ok(())
}

#[device]
fn stirred(seed: u64, rounds: u32) -> u64 {
    let (mut a, mut b) = ([seed; 48], [!seed; 48]);
    for _ in 0..rounds {
        for at in 0..48 {
            a[at] = a[at].wrapping_mul(b[(at + 7) % 48] | 1) ^ at as u64;
            b[at] = b[at].rotate_left(5).wrapping_add(a[(at + 47) % 48]);
        }
    }
    (0..48).fold(0, |all, at| all ^ a[at] ^ b[at])
}

#[kernel]
fn stir(rounds: u32, #[each] x: &mut u64) {
    *x = stirred(global_id(0) as u64, rounds);
}

/// NVIDIA's compiler gives this kernel more registers than such a group can have, unless it is told not to. Its driver says so
/// too late if the launch has to wait, as it does behind another thread's read.
#[test]
fn a_kernel_with_many_live_values_runs_in_a_large_group() -> Result<()> {
    let items = device().properties().max_group_size[0].min(512);
    let mut x = device().zeros(items)?;
    let (large, is_done) = (device().filled(1 << 16, 7u64)?, AtomicBool::new(false));
    std::thread::scope(|scope| {
        let read = || -> Result<()> {
            for _ in (0..20_000).take_while(|_| !is_done.load(Ordering::Relaxed)) {
                assert_eq!(large.to_vec()?.last(), Some(&7));
            }
            Ok(())
        };
        // Oclgrind crashes if two threads use it at once.
        let readers = Vec::from_iter((0..if oxcl_tests::is_simulated() { 0 } else { 2 }).map(|_| scope.spawn(read)));
        let launched = stir::launch(device(), Work::new(items).local(items), 2, &mut x);
        is_done.store(true, Ordering::Relaxed);
        readers.into_iter().try_for_each(|reader| reader.join().unwrap()).and(launched)
    })?;
    assert_eq!(x.to_vec()?, Vec::from_iter((0..items as u64).map(|seed| stirred(seed, 2))));
    Ok(())
}

trait Tiling {
    const ITEMS: usize;
}

struct Narrow;

impl Tiling for Narrow {
    const ITEMS: usize = 3;
}

#[kernel(local_size = C::ITEMS * N / 2, C = [Narrow], N = [2, 4])]
fn sized_by_parameters<C: Tiling, const N: usize>(#[each] size: &mut usize) {
    *size = local_size(0);
}

#[test]
fn a_local_size_is_any_constant_expression() -> Result<()> {
    let mut sizes = device().zeros::<usize>(12)?;
    sized_by_parameters::<Narrow, 4>::launch(device(), 12, &mut sizes)?;
    assert_eq!(sizes.to_vec()?, [6; 12]);
    assert_eq!(sized_by_parameters::<Narrow, 2>::INFO.local_size(), Some([3, 1, 1]));
    Ok(())
}
