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
fn stages(rounds: u32, traps: &[u32], out: &mut [u32]) {
    let mut x = exchange(pass(0, traps), rounds > 0, traps);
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
    while unsafe { assume_uniform(pass(40 + left, traps)) } > 40 {
        barrier();
        left -= 1;
    }
    if group_id(0) == 0 {
        x = group::sum(x + pass(50, traps));
    }
    out[global_id(0)] = x + pass(60, traps);
}

#[test]
fn a_group_leaves_together_from_anywhere() -> Result<()> {
    let dev = device();
    let mut out = dev.zeros::<u32>(2 * GROUP)?;
    stages::launch(dev, 2 * GROUP, 9, &dev.upload(&[])?, &mut out)?;
    let own = |item: u32| 1 + item % 2 * 2 + 46 + 63 + if item == 0 { 0 } else { 93 };
    let first_group = (0..6).map(|item| own(item) + 50).sum::<u32>() + 60;
    assert_eq!(out.to_vec()?, (0..12).map(|i| if i < 6 { first_group } else { own(i - 6) + 60 }).collect::<Vec<_>>());

    for stage in [0, 1, 2, 10, 13, 20, 22, 30, 32, 42, 40, 50, 60] {
        for item in [1, 5] {
            out.fill(0)?;
            let fault = fault_of(stages::launch(dev, 2 * GROUP, 9, &dev.upload(&[stage, item])?, &mut out));
            assert_eq!((fault.message, fault.item[0]), (format!("stage {stage}"), item as usize));
            let stopped = if stage == 60 { item as usize..item as usize + 1 } else { 0..GROUP };
            assert!(out.slice(stopped).to_vec()?.iter().all(|&x| x == 0), "an item ran on after stage {stage}");
        }
    }

    // The item that would fault later never gets there.
    let fault = fault_of(stages::launch(dev, GROUP, 9, &dev.upload(&[11, 0, 20, 4])?, &mut out));
    assert_eq!((fault.message.as_str(), fault.item[0]), ("stage 20", 4));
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
