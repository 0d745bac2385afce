//! What the kernels share: a group's chunk of the input, and sums across its sub-groups.
//!
//! Nothing here can fault, so that launches need not wait, and no group leaves another waiting.

#[cfg(oxcl_device)]
pub use core::mem::__size_on_device as size_on_device;
#[cfg(not(oxcl_device))]
pub use std::mem::size_of as size_on_device;

use oxcl::prelude::*;

/// The work-items in a group, unless it is one.
pub const GROUP: usize = 256;
/// The elements that each item of a full group takes.
pub const SHARE: usize = 32;
/// The elements that a group takes.
pub const CHUNK: usize = GROUP * SHARE;
/// The neighbours that a lane loads at once. A sub-group's lanes cover a row, and its rows follow each other.
pub const RUN: usize = 4;
pub const ROWS: usize = SHARE / RUN;
/// A full group could lack the local memory for a larger value from each item, where OpenCL promises only 32 KiB.
pub const LARGE_BYTES: usize = 96;

/// What follows from the sizes of a kernel's elements, `T`, and of its totals, `U`.
pub struct Sizes<T, U>(T, U);

impl<T, U> Sizes<T, U> {
    /// Whether either type is large. This is a constant, so that the code for small elements is never compiled for large ones.
    pub const ARE_LARGE: bool = size_on_device::<T>() > LARGE_BYTES || size_on_device::<U>() > LARGE_BYTES;
    /// The elements that a group reduces or scans. Large ones go to groups of one item, of which a GPU needs many.
    pub const CHUNK: usize = if Self::ARE_LARGE { SHARE } else { CHUNK };
}

/// `all[start..start + len]`, or as much of it as there is.
pub fn part<T>(all: &[T], start: usize, len: usize) -> &[T] {
    let rest = all.get(start.min(all.len())..).unwrap_or_default();
    rest.get(..len.min(rest.len())).unwrap_or_default()
}

/// The mutable form of `part`.
pub fn part_mut<T>(all: &mut [T], start: usize, len: usize) -> &mut [T] {
    let start = start.min(all.len());
    let rest = all.get_mut(start..).unwrap_or_default();
    let len = len.min(rest.len());
    rest.get_mut(..len).unwrap_or_default()
}

/// The elements of `tile` at `first` and every `stride` after it, and `pad` for those past its end.
pub fn column<T: Copy, const ROWS: usize>(tile: &[T], first: usize, stride: usize, pad: T) -> [T; ROWS] {
    let (rest, mut all) = (part(tile, first, ROWS * stride), [pad; ROWS]);
    let mut load = || {
        for row in 0..ROWS {
            if let Some(&element) = rest.get(row * stride) {
                all[row] = element;
            }
        }
    };
    #[expect(
        clippy::if_same_then_else,
        reason = "in the first copy, which all but the last tile run, a driver drops the tests"
    )]
    if rest.len() > (ROWS - 1) * stride {
        load()
    } else {
        load()
    }
    all
}

/// What `map` makes of this lane's run in each row of `width` runs, from `first` on, and `pad` for those past the end.
pub fn load_runs<T: Copy, U: Copy, const ROWS: usize>(
    x: &[T],
    first: usize,
    width: impl Fn() -> usize,
    pad: U,
    map: impl Fn(T) -> U,
) -> [[U; RUN]; ROWS] {
    let (width, mut runs) = (width(), [[pad; RUN]; ROWS]);
    let own = part(x, first, ROWS * RUN * width);
    let whole = own.as_chunks::<RUN>().0;
    if !Sizes::<T, U>::ARE_LARGE && whole.len() > (ROWS - 1) * width {
        for row in 0..ROWS {
            if let Some(&run) = whole.get(row * width) {
                runs[row] = [map(run[0]), map(run[1]), map(run[2]), map(run[3])];
            }
        }
    } else {
        for row in 0..ROWS {
            for at in 0..RUN {
                if let Some(&element) = own.get(row * width * RUN + at) {
                    runs[row][at] = map(element);
                }
            }
        }
    }
    runs
}

/// Writes an element, if there is one.
pub fn put<T>(all: &mut [T], at: usize, value: T) {
    if at < all.len() {
        all[at] = value;
    }
}

/// Combines the `x` of this lane and those before it.
pub fn scan_lanes<T: Copy>(mut x: T, op: &impl Fn(T, T) -> T) -> T {
    let (lane, mut step) = (subgroup::lane(), 1);
    while step < subgroup::size() {
        let before = subgroup::shuffle(x, lane.wrapping_sub(step) % subgroup::size());
        if lane >= step {
            x = op(before, x);
        }
        step *= 2;
    }
    x
}

/// Combines one `total` from each sub-group: those before this item's, and all of them.
#[device]
pub fn across_subgroups<T: Copy>(total: T, identity: T, op: &impl Fn(T, T) -> T) -> (T, T) {
    across_subgroups_if(true, total, identity, op)
}

/// Does the same, but gives the right result only to the items that want it. The others save the work.
#[device]
pub fn across_subgroups_if<T: Copy>(is_wanted: bool, total: T, identity: T, op: &impl Fn(T, T) -> T) -> (T, T) {
    /// With this few sub-groups, each item goes through their totals itself.
    const FEW: usize = 16;
    #[local]
    let mut totals: [T; GROUP] = uninit();
    let (id, count, leads) = (subgroup::id() % GROUP, subgroup::count().min(GROUP), subgroup::lane() == 0);
    if leads {
        totals[id] = total;
    }
    barrier();
    let (mut before, mut all) = (identity, identity);
    if count <= FEW {
        if is_wanted {
            for other in 0..count {
                if other == id {
                    before = all;
                }
                all = op(all, totals[other]);
            }
        }
    } else {
        let mut step = 1;
        while step < count {
            let sum = if id >= step { op(totals[(id - step) % GROUP], totals[id]) } else { totals[id] };
            barrier();
            if leads {
                totals[id] = sum;
            }
            barrier();
            step *= 2;
        }
        before = if id > 0 { totals[(id - 1) % GROUP] } else { identity };
        all = totals[(count - 1) % GROUP];
    }
    (before, all)
}
