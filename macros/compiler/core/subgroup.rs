//! Collectives of a sub-group, made of shuffles. Where a sub-group is one item, their loops never run.

pub fn size() -> usize { intrinsics::subgroup_size() }
pub fn id() -> usize { intrinsics::subgroup_id() }
pub fn lane() -> usize { intrinsics::subgroup_lane() }
pub fn count() -> usize { intrinsics::subgroup_count() }

pub fn ballot(vote: bool) -> u64 { intrinsics::subgroup_ballot(vote) }
pub fn any(vote: bool) -> bool { intrinsics::subgroup_ballot(vote) != 0 }
pub fn all(vote: bool) -> bool { intrinsics::subgroup_ballot(!vote) == 0 }

pub fn broadcast<T>(x: T, from: usize) -> T { shuffle(x, from) }

pub fn shuffle<T>(x: T, from: usize) -> T {
    intrinsics::subgroup_shuffle(x, (if from < lanes() as usize { from } else { intrinsics::subgroup_lane() }) as u32)
}

pub fn sum<T: Number>(x: T) -> T { reduce(x, |a: T, b: T| a + b) }
pub fn min<T: Number>(x: T) -> T { reduce(x, |a: T, b: T| intrinsics::min(a, b)) }
pub fn max<T: Number>(x: T) -> T { reduce(x, |a: T, b: T| intrinsics::max(a, b)) }

pub fn reduce<T, F: Fn(T, T) -> T>(x: T, f: F) -> T { intrinsics::subgroup_shuffle(reduce_in_first_lane(x, &f), 0) }

pub fn scan_exclusive<T: Number>(x: T) -> T { from_previous_lane(scan_inclusive(x)) }

pub fn scan_inclusive<T: Number>(x: T) -> T {
    let lane = intrinsics::subgroup_lane() as u32;
    let (mut sum, mut step) = (x, 1u32);
    while step < intrinsics::subgroup_size() as u32 {
        let before = intrinsics::subgroup_shuffle(sum, if lane >= step { lane - step } else { lane });
        if lane >= step { sum = before + sum }
        step *= 2;
    }
    sum
}

/// How many items this sub-group has. Asking first whether all are full makes it a constant for a fixed group.
fn lanes() -> u32 {
    let (size, items) = (intrinsics::subgroup_size(), group_items());
    let all_full = intrinsics::subgroup_count() * size == items;
    (if all_full { size } else { intrinsics::min(size, items - intrinsics::subgroup_id() * size) }) as u32
}

/// Each step joins neighbouring runs of lanes, so `f` need not be commutative.
fn reduce_in_first_lane<T, F: Fn(T, T) -> T>(x: T, f: &F) -> T {
    let lane = intrinsics::subgroup_lane() as u32;
    let lanes = lanes();
    let mut run = x;
    let mut step = 1u32;
    while step < intrinsics::subgroup_size() as u32 {
        let from = if lane + step < lanes { lane + step } else { lane };
        let next = intrinsics::subgroup_shuffle(run, from);
        if lane + step < lanes { run = (*f)(run, next) }
        step *= 2;
    }
    run
}

/// Zero in the first lane.
fn from_previous_lane<T: Number>(x: T) -> T {
    let lane = intrinsics::subgroup_lane() as u32;
    let previous = intrinsics::subgroup_shuffle(x, intrinsics::max(lane, 1) - 1);
    if lane == 0 { T::ZERO } else { previous }
}
