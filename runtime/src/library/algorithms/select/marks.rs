//! Keeps a predicate's answers between two passes, as one bit for each element, so that it runs only once.
//!
//! A chunk has one word of marks for each item of a full group. A group of one item fills them in order. In a full group each
//! item marks the runs that it loads. Two kernels may have sub-groups of different widths, so those runs go by `LANES`.

use oxcl::prelude::*;

use super::kernel::{first_place, select_chunk};
use crate::library::algorithms::tile::{
    CHUNK, GROUP, ROWS, RUN, SHARE, across_subgroups, load_runs, part, part_mut, put,
};

/// The items that cover a row of runs.
const LANES: usize = 32;

/// Marks the elements of this group's chunk that `keep` accepts, and counts them.
pub fn mark_chunk<T: Copy, const ITEMS: usize>(
    x: &[T],
    marks: &mut [u32],
    counts: &mut [u64],
    keep: impl Fn(T) -> bool,
) {
    let (x, marks) = (part(x, group_id(0) * CHUNK, CHUNK), part_mut(marks, group_id(0) * GROUP, GROUP));
    let mut count = 0;
    if ITEMS == 1 {
        for (elements, word) in x.chunks(SHARE).zip(marks) {
            let mut bits = 0;
            for (at, &element) in elements.iter().enumerate() {
                bits |= u32::from(keep(element)) << at;
            }
            *word = bits;
            count += bits.count_ones();
        }
    } else {
        let item = local_id(0);
        let runs: [_; ROWS] = load_runs(x, item / LANES * LANES * SHARE + item % LANES * RUN, || LANES, false, keep);
        let mut bits = 0;
        for row in 0..ROWS {
            for at in 0..RUN {
                bits |= u32::from(runs[row][at]) << (row * RUN + at);
            }
        }
        put(marks, item, bits);
        count = across_subgroups(subgroup::sum(bits.count_ones()), 0, &|a, b| a + b).1;
    }
    if local_id(0) == 0 {
        put(counts, group_id(0), count.into());
    }
}

/// Moves the marked elements of this group's chunk. `ends` has, for each chunk, where its elements end in `out`.
pub fn select_marked<T: Copy, const ITEMS: usize>(x: &[T], marks: &[u32], ends: &[u64], out: &mut [T]) {
    if ITEMS == 1 {
        select_chunk::<T, ITEMS>(x, ends, out, |at, _| word(marks, at / SHARE) >> (at % SHARE) & 1 != 0);
    } else {
        let own = own_marks(part(marks, group_id(0) * GROUP, GROUP));
        let first = group_id(0) * CHUNK + first_place();
        select_chunk::<T, ITEMS>(x, ends, out, |at, _| own >> ((at - first) / subgroup::size()) & 1 != 0);
    }
}

/// A bit for each element that `select_chunk` gives to this item.
fn own_marks(marks: &[u32]) -> u32 {
    const ROW: usize = LANES * RUN;
    let from = |place: usize| word(marks, place / (ROW * ROWS) * LANES + place % ROW / RUN) >> (place % RUN);
    let mut own = 0;
    if subgroup::size() == LANES {
        // The elements that lie a whole row apart have their marks in one word, at every fourth bit.
        for at in 0..RUN {
            own |= (from(first_place() + at * LANES) & 0x1111_1111) << at;
        }
    } else {
        for at in 0..SHARE {
            let place = first_place() + at * subgroup::size();
            own |= (from(place) >> (place / ROW % ROWS * RUN) & 1) << at;
        }
    }
    own
}

fn word(marks: &[u32], at: usize) -> u32 {
    marks.get(at).map_or(0, |&word| word)
}
