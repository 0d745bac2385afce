//! Running totals within a chunk.

pub use shared::{scan_chunk, scan_tile};

#[oxcl::device]
mod shared {
    use oxcl::prelude::*;

    use crate::algorithms::tile::{CHUNK, ROWS, RUN, SHARE, across_subgroups, load_runs, part, part_mut, put, scan_lanes};

    /// `starts` has the total before each chunk, unless there is only one.
    pub fn scan_chunk<T: Copy + 'static, const ITEMS: usize>(
        x: &[T],
        starts: &[T],
        inclusive: bool,
        out: &mut [T],
        identity: T,
        op: impl Fn(T, T) -> T,
    ) {
        let mut total = starts.get(group_id(0)).map_or(identity, |&start| start);
        if ITEMS == 1 {
            let start = group_id(0) * CHUNK;
            for (&element, out) in part(x, start, CHUNK).iter().zip(part_mut(out, start, CHUNK)) {
                let next = op(total, element);
                *out = if inclusive { next } else { total };
                total = next;
            }
        } else {
            scan_tile(x, inclusive, out, identity, op, |_| total);
        }
    }

    /// Given the total of this group's chunk, `start_of` finds the total before it.
    pub fn scan_tile<T: Copy + 'static>(
        x: &[T],
        inclusive: bool,
        out: &mut [T],
        identity: T,
        op: impl Fn(T, T) -> T,
        start_of: impl FnOnce(T) -> T,
    ) {
        let (width, lane) = (subgroup::size(), subgroup::lane());
        let first = group_id(0) * CHUNK + subgroup::id() * SHARE * width + lane * RUN;
        let mut runs = load_runs(x, first, identity, |element| element);

        let mut total = identity;
        for row in 0..ROWS {
            let mut own = runs[row][0];
            for at in 1..RUN {
                own = op(own, runs[row][at]);
            }
            let so_far = scan_lanes(own, &op);
            let previous = subgroup::shuffle(so_far, lane.wrapping_sub(1) % width);
            let mut before = if lane == 0 { total } else { op(total, previous) };
            for at in 0..RUN {
                let next = op(before, runs[row][at]);
                runs[row][at] = if inclusive { next } else { before };
                before = next;
            }
            total = op(total, subgroup::broadcast(so_far, width - 1));
        }

        let (before, all) = across_subgroups(total, identity, &op);
        let before = op(start_of(all), before);
        for row in 0..ROWS {
            for at in 0..RUN {
                runs[row][at] = op(before, runs[row][at]);
            }
        }
        let out = part_mut(out, first, SHARE * width);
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
}
