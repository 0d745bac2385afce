//! Awkward sizes need no arithmetic: buffers are exactly as long as the data, and the runtime rounds the work up.

use oxcl::prelude::*;

/// Independent work-items need no guard: those added as padding never run.
#[kernel]
fn squares(out: &mut [u32]) {
    let i = global_id(0);
    out[i] = (i * i) as u32;
}

#[kernel]
fn transpose(from: &[u32], to: &mut [u32]) {
    let (x, y) = (global_id(0), global_id(1));
    let (width, height) = (work_size(0), work_size(1));
    to[x * height + y] = from[y * width + x];
}

/// Work-items that cooperate all run, padding included, so they ask `in_range()` before touching a buffer.
#[kernel]
fn group_totals(values: &[u32], totals: &mut [u64]) {
    let mine = if in_range() { values[global_id(0)] } else { 0 };
    let ours = group::sum(u64::from(mine));
    if local_id(0) == 0 {
        totals[group_id(0)] = ours;
    }
}

#[test]
fn agrees_with_the_host() -> oxcl::Result<()> {
    let dev = Device::best()?;
    let (width, height) = (101, 67);
    let n = width * height;

    let mut values = dev.zeros::<u32>(n)?;
    squares::launch(&dev, n, &mut values)?;
    let expected: Vec<u32> = (0..n as u32).map(|i| i * i).collect();
    assert_eq!(values.to_vec()?, expected);

    let mut turned = dev.zeros::<u32>(n)?;
    transpose::launch(&dev, (width, height), &values, &mut turned)?;
    let column = |x: usize| expected[x..].iter().step_by(width).copied();
    assert_eq!(turned.to_vec()?, (0..width).flat_map(column).collect::<Vec<_>>());

    // `plan` tells what a launch would do: each axis is padded to a whole number of groups.
    let plan = transpose::plan(&dev, (width, height))?;
    let (global, local) = (plan.global, plan.local);
    assert_eq!(global[0], width.next_multiple_of(local[0]));
    assert_eq!(global[1], height.next_multiple_of(local[1]));
    println!("{width} x {height} runs as {global:?}, in groups of {local:?}");

    // That is also how to size a buffer with one element for each group.
    let per_group = group_totals::plan(&dev, n)?.local[0];
    let mut totals = dev.zeros::<u64>(n.div_ceil(per_group))?;
    group_totals::launch(&dev, n, &values, &mut totals)?;
    let sum = |part: &[u32]| part.iter().copied().map(u64::from).sum();
    let sums: Vec<u64> = expected.chunks(per_group).map(sum).collect();
    assert_eq!(totals.to_vec()?, sums);
    Ok(())
}
