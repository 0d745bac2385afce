//! Moves the chosen elements of a chunk to their places.

pub use shared::{select_chunk, select_tile};

#[oxcl::device]
mod shared {
    use oxcl::prelude::*;

    use crate::algorithms::tile::{CHUNK, SHARE, across_subgroups, column, part, part_mut, put};

    /// `ends` has, for each chunk, where its elements end in `out`. `keep` takes an index and the element there.
    pub fn select_chunk<T: Copy, const ITEMS: usize>(
        x: &[T],
        ends: &[u64],
        out: &mut [T],
        keep: impl Fn(usize, T) -> bool,
    ) {
        let end_of = |chunk: usize| ends.get(chunk).map_or(0, |&end| end as usize);
        let start = end_of(group_id(0).wrapping_sub(1));
        if ITEMS == 1 {
            let (first, out) = (group_id(0) * CHUNK, part_mut(out, start, end_of(group_id(0)) - start));
            let mut to = 0;
            // An element that is not kept is overwritten, which costs less than a branch that cannot be predicted.
            for (at, &element) in part(x, first, CHUNK).iter().enumerate() {
                put(out, to, element);
                to += usize::from(keep(first + at, element));
            }
        } else {
            select_tile(x, out, keep, |_| start);
        }
    }

    /// Given how many this group keeps, `start_of` finds how many those before it do.
    pub fn select_tile<T: Copy>(
        x: &[T],
        out: &mut [T],
        keep: impl Fn(usize, T) -> bool,
        start_of: impl FnOnce(u32) -> usize,
    ) {
        let (first, lane) = (group_id(0) * CHUNK, subgroup::lane());
        let x = part(x, first, CHUNK);
        let Some(&any) = x.first() else { return };
        let place = |row: usize| (subgroup::id() * SHARE + row) * subgroup::size() + lane;

        let elements: [T; SHARE] = column(x, place(0), subgroup::size(), any);
        let rows = (x.len().saturating_sub(place(0)) as u32).div_ceil(subgroup::size() as u32);
        let mut kept = 0u32;
        for row in 0..SHARE {
            kept |= u32::from((row as u32) < rows && keep(first + place(row), elements[row])) << row;
        }

        let (mut to, all) = across_subgroups(subgroup::sum(kept.count_ones()), 0, &|a, b| a + b);
        let out = part_mut(out, start_of(all), CHUNK);
        for row in 0..SHARE {
            let keeps = kept & 1 << row != 0;
            let votes = subgroup::ballot(keeps);
            let at = to + (votes & ((1 << lane) - 1)).count_ones();
            put(out, if keeps { at } else { u32::MAX } as usize, elements[row]);
            to += votes.count_ones();
        }
    }
}
