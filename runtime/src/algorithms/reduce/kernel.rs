//! One total for each chunk.

pub use shared::reduce_chunk;

#[oxcl::device]
mod shared {
    use oxcl::prelude::*;

    use crate::algorithms::tile::{CHUNK, SHARE, across_subgroups, part, put};

    /// The elements that an item takes at once. Folding them apart from the running total also keeps a float sum accurate.
    const BLOCK: usize = 16;

    /// Combines what `map` makes of the elements of this group's chunk, in order.
    pub fn reduce_chunk<T: Copy, U: Copy + 'static, const ITEMS: usize>(
        x: &[T],
        totals: &mut [U],
        identity: U,
        map: impl Fn(T) -> U,
        op: impl Fn(U, U) -> U,
    ) {
        let chunk = part(x, group_id(0) * CHUNK, CHUNK);
        let fold_block = |block: usize| {
            let rest = part(chunk, block * BLOCK, BLOCK);
            let mut total = identity;
            if let Some(&whole) = rest.first_chunk::<BLOCK>() {
                total = map(whole[0]);
                for at in 1..BLOCK {
                    total = op(total, map(whole[at]));
                }
            } else {
                for &element in rest {
                    total = op(total, map(element));
                }
            }
            total
        };
        let mut total = identity;
        if ITEMS == 1 {
            for block in 0..chunk.len().div_ceil(BLOCK) {
                total = op(total, fold_block(block));
            }
        } else {
            let first = subgroup::id() * subgroup::size() * (SHARE / BLOCK) + subgroup::lane();
            let mut blocks = [identity; SHARE / BLOCK];
            for row in 0..SHARE / BLOCK {
                blocks[row] = fold_block(first + row * subgroup::size());
            }
            for row in 0..SHARE / BLOCK {
                total = op(total, subgroup::reduce(blocks[row], &op));
            }
            total = across_subgroups(total, identity, &op).1;
        }
        if local_id(0) == 0 {
            put(totals, group_id(0), total);
        }
    }
}
