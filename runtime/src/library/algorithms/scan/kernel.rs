//! Running totals within a chunk.

use oxcl::prelude::*;

use crate::library::algorithms::look_back::{announce, sum_before};
use crate::library::algorithms::tile::{
    CHUNK, GROUP, ROWS, RUN, SHARE, Sizes, across_subgroups, load_runs, part, part_mut, put, scan_lanes,
};

/// Scans this group's chunk. `starts` has the total before each chunk, unless there is only one.
pub fn scan_chunk<T: Copy, const ITEMS: usize>(
    x: &[T],
    starts: &[T],
    inclusive: bool,
    out: &mut [T],
    identity: T,
    op: impl Fn(T, T) -> T,
) {
    let mut total = starts.get(group_id(0)).map_or(identity, |&start| start);
    if Sizes::<T, T>::ARE_LARGE {
        // Each copy of a large element takes private memory, so this is as plain as can be.
        let start = group_id(0) * SHARE;
        for (&element, out) in part(x, start, SHARE).iter().zip(part_mut(out, start, SHARE)) {
            if !inclusive {
                *out = total;
            }
            total = op(total, element);
            if inclusive {
                *out = total;
            }
        }
    } else if ITEMS == 1 {
        // One running total would round every float to the size of the whole sum. So each part is summed from nothing, in
        // parts of its own, and no chain of additions is long.
        let elements = |x: &[T], out: &mut [T], before: T| {
            let mut own = identity;
            for (&element, out) in x.iter().zip(out) {
                let next = op(own, element);
                *out = op(before, if inclusive { next } else { own });
                own = next;
            }
            own
        };
        let small = |x: &[T], out: &mut [T], before: T| scan_parts::<T, 16>(x, out, before, identity, &op, &elements);
        let large = |x: &[T], out: &mut [T], before: T| scan_parts::<T, 128>(x, out, before, identity, &op, &small);
        let start = group_id(0) * CHUNK;
        scan_parts::<T, 1024>(part(x, start, CHUNK), part_mut(out, start, CHUNK), total, identity, &op, &large);
    } else {
        let mut runs: [_; ROWS] = load_runs(x, first_place(ROWS), subgroup::size, identity, |element| element);
        let of_subgroup = scan_runs(&mut runs, inclusive, identity, &op);
        store_runs(runs, op(total, across_subgroups(of_subgroup, identity, &op).0), out, &op);
    }
}

/// A group loads nothing while it looks back, so a GPU is kept busy by as many elements as its registers can hold.
const ONE_PASS_ROWS: usize = 2 * ROWS;
pub const ONE_PASS_CHUNK: usize = GROUP * ONE_PASS_ROWS * RUN;

/// Scans with the look-back in `states`. The group announces its total first, and scans while earlier groups catch up.
pub fn scan_in_one_pass(x: &[u32], states: &[Atomic<u64>], inclusive: bool, out: &mut [u32]) {
    let add = |a: u32, b: u32| a.wrapping_add(b);
    let mut runs: [_; ONE_PASS_ROWS] = load_runs(x, first_place(ONE_PASS_ROWS), subgroup::size, 0, |element| element);
    let mut own = 0;
    for row in 0..ONE_PASS_ROWS {
        own = add(own, add(add(runs[row][0], runs[row][1]), add(runs[row][2], runs[row][3])));
    }
    let (before, total) = across_subgroups(subgroup::sum(own), 0, &add);
    announce(states, total.into());
    scan_runs(&mut runs, inclusive, 0, &add);
    store_runs(runs, add(sum_before(states, total.into()) as u32, before), out, &add);
}

/// Calls `scan` for each part of `LEN` elements, with the total before it. Both return the total of their own elements.
fn scan_parts<T: Copy, const LEN: usize>(
    x: &[T],
    out: &mut [T],
    before: T,
    identity: T,
    op: &impl Fn(T, T) -> T,
    scan: &impl Fn(&[T], &mut [T], T) -> T,
) -> T {
    let mut own = identity;
    for (x, out) in x.chunks(LEN).zip(out.chunks_mut(LEN)) {
        own = op(own, scan(x, out, op(before, own)));
    }
    own
}

/// The index of this item's first element, if each item has this many runs.
fn first_place(rows: usize) -> usize {
    (group_id(0) * GROUP + subgroup::id() * subgroup::size()) * rows * RUN + subgroup::lane() * RUN
}

/// Scans this sub-group's elements by themselves, and returns their total.
fn scan_runs<T: Copy, const ROWS: usize>(
    runs: &mut [[T; RUN]; ROWS],
    inclusive: bool,
    identity: T,
    op: &impl Fn(T, T) -> T,
) -> T {
    let (width, lane) = (subgroup::size(), subgroup::lane());
    let mut total = identity;
    for row in 0..ROWS {
        let mut own = runs[row][0];
        for at in 1..RUN {
            own = op(own, runs[row][at]);
        }
        let so_far = scan_lanes(own, op);
        let previous = subgroup::shuffle(so_far, lane.wrapping_sub(1) % width);
        let mut before = if lane == 0 { total } else { op(total, previous) };
        for at in 0..RUN {
            let next = op(before, runs[row][at]);
            runs[row][at] = if inclusive { next } else { before };
            before = next;
        }
        total = op(total, subgroup::broadcast(so_far, width - 1));
    }
    total
}

/// Writes the scanned runs. `before` is the total of all that comes before this sub-group.
fn store_runs<T: Copy, const ROWS: usize>(
    mut runs: [[T; RUN]; ROWS],
    before: T,
    out: &mut [T],
    op: &impl Fn(T, T) -> T,
) {
    let width = subgroup::size();
    for row in 0..ROWS {
        for at in 0..RUN {
            runs[row][at] = op(before, runs[row][at]);
        }
    }
    let out = part_mut(out, first_place(ROWS), ROWS * RUN * width);
    let whole = out.as_chunks_mut::<RUN>().0;
    if whole.len() > (ROWS - 1) * width {
        for row in 0..ROWS {
            if let Some(run) = whole.get_mut(row * width) {
                *run = runs[row];
            }
        }
    } else {
        for row in 0..ROWS {
            for at in 0..RUN {
                put(out, row * width * RUN + at, runs[row][at]);
            }
        }
    }
}
