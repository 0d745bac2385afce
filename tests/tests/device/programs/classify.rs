//! Classes of unknown size without a heap: count, scan and scatter into one array, or link indices with atomics.

use oxcl::prelude::*;

const CLASSES: usize = 4;
/// Ends a linked list.
const END: u32 = u32::MAX;

#[device]
enum Class {
    Freezing,
    Cold,
    Mild,
    Hot,
}

#[device]
fn class_of(degrees: f32) -> Class {
    match degrees {
        ..0.0 => Class::Freezing,
        ..10.0 => Class::Cold,
        ..25.0 => Class::Mild,
        _ => Class::Hot,
    }
}

#[kernel]
fn count(values: &[f32], sizes: &[Atomic<u32>]) {
    sizes[class_of(values[global_id(0)]) as usize].fetch_add(1);
}

/// One work-item for each class, all in one group. A class starts where those before it end.
#[kernel(local_size = 32)]
fn scan(sizes: &[u32], starts: &mut [u32]) {
    let class = global_id(0);
    let start = group::scan_exclusive(if in_range() { sizes[class] } else { 0 });
    if in_range() {
        starts[class] = start;
    }
}

/// Each value claims the next free place of its class, in no particular order.
#[kernel]
fn scatter(values: &[f32], cursors: &[Atomic<u32>], grouped: &mut [f32]) {
    let value = values[global_id(0)];
    let place = cursors[class_of(value) as usize].fetch_add(1);
    grouped[place as usize] = value;
}

/// The other way moves nothing: each index becomes the head of its class's list, and points at the old head.
#[kernel]
fn link(values: &[f32], heads: &[Atomic<u32>], next: &mut [u32]) {
    let i = global_id(0);
    next[i] = heads[class_of(values[i]) as usize].swap(i as u32);
}

fn sorted(values: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values
}

#[test]
fn agrees_with_the_host() -> oxcl::Result<()> {
    let n = 1000;
    let readings: Vec<f32> = (0..n).map(|i| 12.0 + 20.0 * (i as f32).sin()).collect();
    let dev = Device::best()?;
    let values = dev.upload(&readings)?;

    let mut sizes = dev.zeros::<u32>(CLASSES)?;
    let mut cursors = dev.zeros::<u32>(CLASSES)?;
    let mut grouped = dev.zeros::<f32>(n)?;
    count::launch(&dev, n, &values, &mut sizes)?;
    scan::launch(&dev, CLASSES, &sizes, &mut cursors)?;
    let starts = cursors.to_vec()?;
    scatter::launch(&dev, n, &values, &mut cursors, &mut grouped)?;
    let (ends, grouped) = (cursors.to_vec()?, grouped.to_vec()?);

    let mut heads = dev.upload(&[END; CLASSES])?;
    let mut next = dev.zeros::<u32>(n)?;
    link::launch(&dev, n, &values, &mut heads, &mut next)?;
    let (heads, next) = (heads.to_vec()?, next.to_vec()?);

    let follow = |i: u32| (i != END).then_some(i as usize);
    for class in 0..CLASSES {
        let expected = sorted(readings.iter().copied().filter(|&x| class_of(x) as usize == class));
        let part = &grouped[starts[class] as usize..ends[class] as usize];
        let list = std::iter::successors(follow(heads[class]), |&i| follow(next[i]));
        assert_eq!(sorted(part.iter().copied()), expected);
        assert_eq!(sorted(list.map(|i| readings[i])), expected);
    }
    println!("the classes hold {:?} values", sizes.to_vec()?);
    Ok(())
}
