//! A fault ends its work-item before the access, and in a cooperative kernel takes the group with it.

use oxcl::prelude::*;
use oxcl::{Error, Fault, FaultKind, Result};
use oxcl_tests::device;

fn fault_of(result: Result<()>) -> Fault {
    match result {
        Err(Error::Fault(fault)) => *fault,
        other => panic!("expected a fault, got {other:?}"),
    }
}

#[device]
mod chain {
    fn hop(links: &[u32], mut at: u32, hops: u32) -> u32 {
        for _ in 0..hops {
            at = links[at as usize];
        }
        at
    }

    fn ends(links: &[u32], at: u32) -> [u32; 2] {
        let near = hop(links, at, 1);
        [near, hop(links, near, 2)]
    }

    pub fn mark(links: &[u32], at: u32, marks: &mut [u32]) -> u32 {
        let [near, far] = ends(links, at);
        marks[0] = 1;
        let (step, scale) = (far as i8 - 5, near as f32 / 2.0);
        assert!(far != 2, "from {near} by {step} at {scale}: {}", near > 1);
        marks[1] = 1;
        100 / far
    }
}

#[kernel]
fn walk(links: &[u32], start: u32, marks: &mut [u32]) {
    marks[2] = chain::mark(links, start, marks);
}

#[test]
fn a_fault_in_a_helper_ends_every_caller() -> Result<()> {
    let dev = device();
    let links = dev.upload(&[0, 1, 2, 2, 3, 9])?;
    let run = |start| -> Result<_> {
        let mut marks = dev.zeros::<u32>(3)?;
        Ok((walk::launch(dev, 1, &links, start, &mut marks), marks.to_vec()?))
    };
    let (result, marks) = run(1)?;
    assert!(result.is_ok() && marks == [1, 1, 100]);

    let (result, marks) = run(5)?;
    let fault = fault_of(result);
    assert_eq!((fault.kind, marks), (FaultKind::Index { index: 9, len: 6 }, vec![0, 0, 0]));
    let line = include_str!("faults.rs").lines().nth(fault.location.line as usize - 1);
    assert_eq!(line.map(str::trim), Some("at = links[at as usize];"));

    let (result, marks) = run(4)?;
    assert_eq!((fault_of(result).message.as_str(), marks), ("from 3 by -3 at 1.5: true", vec![1, 0, 0]));
    let (result, marks) = run(0)?;
    assert_eq!((fault_of(result).kind, marks), (FaultKind::Division, vec![1, 1, 0]));
    Ok(())
}

#[device]
const GROUP: usize = 6;

/// The stage after the last barrier.
#[device]
const LAST: u32 = 60;

/// A place where the launch can choose to have one item fault.
#[device]
fn pass(stage: u32, traps: &[u32]) -> u32 {
    for trap in traps.chunks_exact(2) {
        assert!(trap[0] != stage || trap[1] != global_id(0) as u32, "stage {stage}");
    }
    stage
}

/// Half of the items leave this early, after its last barrier.
#[device]
fn exchange(x: u32, wanted: bool, traps: &[u32]) -> u32 {
    #[local]
    let mut tile: [u32; GROUP] = uninit();
    let mut theirs = x;
    if wanted {
        tile[local_id(0)] = x + pass(1, traps);
        barrier();
        theirs = tile[GROUP - 1 - local_id(0)];
        if local_id(0) % 2 == 0 {
            return theirs;
        }
    }
    theirs + pass(2, traps)
}

#[kernel(local_size = GROUP)]
fn branches(wanted: bool, traps: &[u32], out: &mut [u32]) {
    let mut x = exchange(pass(0, traps), wanted, traps);
    if group_id(0) == 0 {
        x = group::broadcast(x + pass(50, traps), 1);
    }
    out[global_id(0)] = x + pass(LAST, traps);
}

#[kernel(local_size = GROUP)]
fn loops(rounds: u32, traps: &[u32], out: &mut [u32]) {
    let mut x = 0;
    for round in 0..rounds {
        x += pass(10 + round, traps);
        if round == 3 {
            break;
        }
        x += pass(20 + round, traps);
        barrier();
        if local_id(0) == 0 {
            continue;
        }
        x += pass(30 + round, traps);
    }
    let mut left = 2;
    // SAFETY: `pass` returns its first argument, which is uniform.
    while unsafe { assume_uniform(pass(40 + left, traps)) } > 40 {
        barrier();
        left -= 1;
    }
    out[global_id(0)] = x + pass(LAST, traps);
}

/// Checks a launch without a fault, then has an item of the first group fault at each stage.
fn stops_at(
    stages: &[u32],
    expected: [u32; 2 * GROUP],
    launch: impl Fn(&Buffer<u32>, &mut Buffer<u32>) -> Result<()>,
) -> Result<()> {
    let dev = device();
    let mut out = dev.zeros::<u32>(2 * GROUP)?;
    launch(&dev.upload(&[99, 0])?, &mut out)?;
    assert_eq!(out.to_vec()?, expected);
    for &stage in stages {
        for item in [1, 5] {
            out.fill(0)?;
            let fault = fault_of(launch(&dev.upload(&[stage, item as u32])?, &mut out));
            assert_eq!((fault.message, fault.item[0]), (format!("stage {stage}"), item));
            // No barrier follows these two, so the other items may finish.
            let stopped = if matches!(stage, 40 | LAST) { item..item + 1 } else { 0..GROUP };
            assert!(out.slice(stopped).to_vec()?.iter().all(|&x| x == 0), "an item ran on after stage {stage}");
        }
    }
    Ok(())
}

#[test]
fn a_group_leaves_its_branches_together() -> Result<()> {
    let expected = [113, 113, 113, 113, 113, 113, 61, 63, 61, 63, 61, 63];
    stops_at(&[0, 1, 2, 50, LAST], expected, |traps, out| branches::launch(device(), 2 * GROUP, true, traps, out))
}

#[test]
fn a_group_leaves_its_loops_together() -> Result<()> {
    let expected = std::array::from_fn(|item| 46 + 63 + if item % GROUP == 0 { 0 } else { 93 } + LAST);
    let stages = [10, 13, 20, 22, 30, 32, 42, 40, LAST];
    stops_at(&stages, expected, |traps, out| loops::launch(device(), 2 * GROUP, 9, traps, out))
}

/// All the items leave, or none does. After that they part ways.
#[kernel(local_size = GROUP)]
fn leaves_early(stop_at: u32, out: &mut [u32]) {
    let i = local_id(0);
    if group::broadcast(i as u32, 2) == stop_at {
        return;
    }
    barrier();
    if i % 2 == 0 {
        if i >= out.len() {
            return;
        }
        out[i] = 7;
    }
}

#[test]
fn items_part_ways_after_a_barrier_that_may_be_skipped() -> Result<()> {
    let mut out = device().zeros::<u32>(4)?;
    leaves_early::launch(device(), GROUP, 2, &mut out)?;
    assert_eq!(out.to_vec()?, [0; 4]);
    leaves_early::launch(device(), GROUP, 9, &mut out)?;
    assert_eq!(out.to_vec()?, [7, 0, 7, 0]);
    Ok(())
}

/// Counts the items that have something, but reads before it asks.
#[kernel]
fn careless(values: &[u32], counts: &mut [u32]) {
    let has_value = values[global_id(0)] > 0;
    let mut count = subgroup::sum(u32::from(in_range() && has_value));
    count = group::sum(if subgroup::lane() == 0 { count } else { 0 });
    if local_id(0) == 0 {
        counts[group_id(0)] = count;
    }
}

#[test]
fn a_fault_in_padding_says_so() -> Result<()> {
    let dev = device();
    let (values, mut counts) = (dev.filled(10, 1)?, dev.zeros::<u32>(2)?);
    let fault = fault_of(careless::launch(dev, Work::new(9).local(5), values.slice(..9), &mut counts));
    assert!(fault.padding && fault.item[0] == 9 && fault.to_string().contains("in_range()"), "{fault}");
    careless::launch(dev, Work::new(9).local(5), &values, &mut counts)?;
    assert_eq!(counts.to_vec()?, [5, 4]);
    Ok(())
}
