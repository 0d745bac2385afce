//! Where the fault of a launch that nobody waits for comes out.

use std::sync::Barrier;
use std::thread;

use oxcl::prelude::*;
use oxcl::{AsSliceMut, Error, Pending, Result};

use crate::support::{add, bad_index, block_on, gather, private_device};

/// Queues a launch that writes one element, and faults unless `index` is 0.
fn spoil(index: u32, mut out: impl AsSliceMut<u32>) -> Result<Pending> {
    let out = out.as_slice_mut();
    let dev = out.device().clone();
    gather::enqueue(&dev, 1, &dev.upload(&[42])?, &dev.upload(&[index])?, out)
}

#[test]
fn a_fault_prints_like_a_panic() -> Result<()> {
    let dev = private_device()?;
    let error =
        gather::launch(&dev, 3, &dev.upload(&[1, 2])?, &dev.upload(&[0, 1, 7])?, &mut dev.zeros(3)?).unwrap_err();
    let Error::Fault(fault) = &error else { panic!("{error}") };
    let line = include_str!("support.rs").lines().nth(fault.location.line as usize - 1);
    assert!(fault.location.file.ends_with("support.rs") && line.is_some_and(|line| line.contains("table[*index")));
    let message = "index out of bounds: the len is 2 but the index is 7";
    assert_eq!(
        format!("{error:?}"),
        format!("kernel `gather` panicked at {} in work-item 2:\n{message}", fault.location)
    );
    dev.finish()
}

#[test]
fn it_comes_out_once_from_a_read_that_depends_on_it() -> Result<()> {
    let dev = private_device()?;
    let (mut first, mut copy, mut derived) = (dev.zeros(2)?, dev.zeros(2)?, dev.zeros(1)?);
    spoil(7, first.slice_mut(1..))?;
    copy.copy_from(&first)?;
    first.fill(0)?;
    gather::launch(&dev, 1, &copy, first.slice(..1), &mut derived)?;
    add::launch(&dev, 1, 1, &mut derived)?;
    assert_eq!(first.to_vec()?, [0, 0]);
    assert_eq!(bad_index(derived.get(0)), 7);
    derived.get(0)?;
    copy.to_vec()?;
    dev.finish()
}

#[test]
fn the_rest_of_the_buffer_is_not_blamed() -> Result<()> {
    let dev = private_device()?;
    let mut buffer = dev.zeros(3)?;
    for (at, index) in [5, 0, 6].into_iter().enumerate() {
        spoil(index, buffer.slice_mut(at..=at))?;
    }
    assert_eq!(buffer.get(1)?, 42);
    assert_eq!(bad_index(buffer.slice(2..).start_read(dev.pinned(1)?)?.wait()), 6);
    assert_eq!(bad_index(Device::host().zeros(3)?.copy_from(&buffer)), 5);
    dev.finish()
}

#[test]
fn otherwise_it_comes_out_of_finish() -> Result<()> {
    let dev = private_device()?;
    let (mut overwritten, mut unread) = (dev.zeros(1)?, dev.zeros(1)?);
    spoil(1, &mut dev.zeros(1)?)?;
    spoil(2, &mut overwritten)?;
    std::mem::forget(spoil(3, &mut unread)?);
    overwritten.write(&[9])?;
    assert_eq!(overwritten.get(0)?, 9);
    assert_eq!([(); 3].map(|()| bad_index(dev.finish())), [1, 2, 3]);
    unread.get(0)?;
    dev.finish()
}

#[test]
fn a_pending_launch_always_tells_its_own_outcome() -> Result<()> {
    let dev = private_device()?;
    let mut out = dev.zeros(1)?;
    let (read, awaited, good) = (spoil(4, &mut out)?, spoil(5, &mut dev.zeros(1)?)?, spoil(0, &mut dev.zeros(1)?)?);
    assert_eq!(bad_index(out.get(0)), 4);
    // These launches reuse what the earlier ones have finished with.
    let later = (10..100).map(|index| spoil(index, &mut out)).collect::<Result<Vec<_>>>()?;
    assert!(later.into_iter().rev().map(|pending| bad_index(pending.wait())).eq((10..100).rev()));
    assert_eq!((bad_index(read.wait()), bad_index(block_on(awaited))), (4, 5));
    thread::spawn(|| block_on(good)).join().unwrap()?;
    out.get(0)?;
    dev.finish()
}

#[test]
fn another_thread_hears_of_it_only_once_its_own_has_ended() -> Result<()> {
    let (dev, turn) = (private_device()?, Barrier::new(2));
    thread::scope(|scope| {
        let worker = scope.spawn(|| {
            let launched = dev.zeros(1).and_then(|mut out| spoil(8, &mut out));
            turn.wait();
            turn.wait();
            launched.map(drop)
        });
        turn.wait();
        let meanwhile = dev.finish();
        turn.wait();
        worker.join().unwrap().and(meanwhile)
    })?;
    assert_eq!(bad_index(dev.finish()), 8);
    Ok(())
}

#[test]
fn a_flood_of_faults_is_counted() -> Result<()> {
    let dev = private_device()?;
    let (mut out, mut own) = (dev.zeros(1)?, dev.zeros(1)?);
    for launch in 0..1500 {
        if launch == 700 { spoil(2, &mut own) } else { spoil(1, &mut out) }?;
    }
    assert_eq!(bad_index(own.get(0)), 2);
    let counts: Vec<_> = std::iter::from_fn(|| match dev.finish().err()? {
        Error::Fault(fault) => Some(1 + fault.repeats),
        other => panic!("{other}"),
    })
    .collect();
    assert!(counts.len() < 500 && counts.iter().sum::<usize>() == 1499, "{counts:?}");
    Ok(())
}
