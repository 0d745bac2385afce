//! One total for each chunk. The library's reductions and those of parallel functions both come here.

use oxcl::prelude::*;

use crate::library::algorithms::tile::{RUN, Sizes, across_subgroups_if, part, put};

/// A row of numbered slots, each of which adds something to a total.
pub trait Slots {
    type Total: Copy;
    /// Whether `join` must be given the earlier total first.
    const IN_ORDER: bool;

    fn identity(&self) -> Self::Total;
    fn join(&self, a: Self::Total, b: Self::Total) -> Self::Total;

    fn count(&self) -> usize;
    /// Adds a slot to the total of earlier ones.
    fn step(&self, total: Self::Total, slot: usize) -> Self::Total;

    /// How many slots, from the first on, are whole.
    fn full_count(&self) -> usize;
    /// Does what `step` does, without testing for an end. So the loads of several slots can be under way at once.
    ///
    /// # Safety
    ///
    /// `slot` is less than `full_count`.
    unsafe fn full_step(&self, total: Self::Total, slot: usize) -> Self::Total;
}

/// Reduces the slots of this group's chunk, whose length is a power of two or a multiple of four for each work-item.
/// The chunks start after `skipped` slots. Any group can run this, and one of `ITEMS` is the fastest.
#[track_caller]
pub fn reduce_slots<S: Slots, const ITEMS: usize>(slots: &S, skipped: usize, chunk: usize, totals: &mut [S::Total]) {
    let (start, join) = (skipped + group_id(0) * chunk, |a, b| slots.join(a, b));
    let (end, mut total) = (slots.count().min(start + chunk), slots.identity());
    if Sizes::<S::Total, ()>::ARE_LARGE {
        // Each copy of a large total takes private memory, so this loop is as plain as can be.
        for slot in start..end {
            total = slots.step(total, slot);
        }
    } else if ITEMS == 1 {
        // One work-item has the whole chunk, so accurate floats need one more level of parts.
        let mut first = start;
        while first < end {
            total = join(total, total_of::<S, 8, 1>(slots, first, end.min(first + 8 * PART), 1));
            first += 8 * PART;
        }
    } else if S::IN_ORDER {
        // A sub-group's lanes cover a row of runs, and its rows follow each other.
        let (own, width) = (chunk / local_size(0).max(1), subgroup::size());
        let (run, mut done) = (if local_size(0) == 1 { own } else { own.min(RUN) }, 0);
        while done < own {
            let first = start + (subgroup::id() * own + done) * width + subgroup::lane() * run;
            total = join(total, subgroup::reduce(total_of::<S, RUN, 1>(slots, first, end.min(first + run), 1), join));
            done += run;
        }
    } else {
        total = subgroup::reduce(total_of::<S, 8, ITEMS>(slots, start + local_id(0), end, local_size(0)), join);
    }
    if !Sizes::<S::Total, ()>::ARE_LARGE && ITEMS > 1 {
        total = across_subgroups_if(local_id(0) == 0, total, slots.identity(), &join).1;
    }
    if local_id(0) == 0 {
        put(totals, group_id(0), total);
    }
}

/// The slots that are added up from nothing before they join a total. Floats stay accurate if no chain of additions is long.
const PART: usize = 32;

/// The total of the slots from `first` to `end` that are `stride` apart.
///
/// If the stride is `STRIDE`, the slots are taken `BLOCK` at a time, since their addresses then cost nothing.
#[track_caller]
fn total_of<S: Slots, const BLOCK: usize, const STRIDE: usize>(
    slots: &S,
    first: usize,
    end: usize,
    stride: usize,
) -> S::Total {
    let (mut slot, mut total) = (first, slots.identity());
    while slot < end {
        let (stop, mut own) = (slot + (end - slot).min(PART * stride), slots.identity());
        let full = stop.min(slots.full_count());
        while stride == STRIDE && slot < full.saturating_sub((BLOCK - 1) * STRIDE) {
            for at in 0..BLOCK {
                // SAFETY: the block's last slot is below `full`.
                own = unsafe { slots.full_step(own, slot + at * STRIDE) };
            }
            slot += BLOCK * STRIDE;
        }
        while slot < stop {
            own = slots.step(own, slot);
            slot += stride;
        }
        total = slots.join(total, own);
    }
    total
}

/// Combines what `map` makes of the elements of this group's chunks. The groups share the chunks evenly.
pub fn reduce_chunk<T: Copy, U: Copy, const ITEMS: usize, const IN_ORDER: bool>(
    x: &[T],
    totals: &mut [U],
    identity: U,
    map: impl Fn(T) -> U,
    op: impl Fn(U, U) -> U,
) {
    let chunk = x.len().div_ceil(Sizes::<T, U>::CHUNK).div_ceil(num_groups(0).max(1)) * Sizes::<T, U>::CHUNK;
    if Sizes::<T, U>::ARE_LARGE {
        // `Runs` would copy each element several times, and each copy of a large one takes private memory.
        let mut total = identity;
        for &element in part(x, group_id(0) * chunk, chunk) {
            total = op(total, map(element));
        }
        if local_id(0) == 0 {
            put(totals, group_id(0), total);
        }
    } else {
        reduce_slots::<_, ITEMS>(&Runs::<_, _, _, _, IN_ORDER> { x, identity, map, op }, 0, chunk / RUN, totals);
    }
}

/// A slice whose slots are runs of `RUN` neighbours, which are loaded at once.
struct Runs<'x, T, U, M, O, const IN_ORDER: bool> {
    x: &'x [T],
    identity: U,
    map: M,
    op: O,
}

impl<T: Copy, U: Copy, M: Fn(T) -> U, O: Fn(U, U) -> U, const ORDER: bool> Slots for Runs<'_, T, U, M, O, ORDER> {
    type Total = U;
    const IN_ORDER: bool = ORDER;

    fn identity(&self) -> U {
        self.identity
    }

    fn join(&self, a: U, b: U) -> U {
        (self.op)(a, b)
    }

    fn count(&self) -> usize {
        self.x.len().div_ceil(RUN)
    }

    fn step(&self, total: U, slot: usize) -> U {
        part(self.x, slot * RUN, RUN).iter().fold(total, |total, &element| self.join(total, (self.map)(element)))
    }

    fn full_count(&self) -> usize {
        self.x.len() / RUN
    }

    unsafe fn full_step(&self, total: U, slot: usize) -> U {
        // SAFETY: there are `full_count` whole runs.
        let run = unsafe { *self.x.as_chunks::<RUN>().0.get_unchecked(slot) };
        let mut own = (self.map)(run[0]);
        for at in 1..RUN {
            own = self.join(own, (self.map)(run[at]));
        }
        self.join(total, own)
    }
}
