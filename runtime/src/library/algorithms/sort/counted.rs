//! A pass in three steps: count each chunk's digits, scan the counts, and move the keys.

use oxcl::prelude::*;

use super::digit::{Digit, RADIX, Values, carry};
use super::tile::{Places, scatter_tile, tile_len};
use crate::library::algorithms::tile::{GROUP, part, put};

/// The next free place of this item's digit.
pub struct Known(pub usize);

impl Places for Known {
    type Index = usize;
    const TILE_BYTES: usize = 16 << 10;

    fn announce(&mut self, _: u32) {}

    fn claim(&mut self, count: u32) -> usize {
        self.0 += count as usize;
        self.0 - count as usize
    }
}

/// `counts` goes by digit and then by chunk, so that its scan is where each chunk's keys of each digit go.
#[kernel(K = [u8, u16, u32, u64, u128], ITEMS = [1, 256], local_size = ITEMS)]
pub fn count_digits<K: oxcl::Integer, const ITEMS: usize>(
    keys: &[K],
    chunk: usize,
    digit: Digit<K>,
    counts: &mut [u64],
) {
    let keys = part(keys, group_id(0) * chunk, chunk);
    if ITEMS == 1 {
        let mut own = [0u64; RADIX];
        for &key in keys {
            own[digit.of(key)] += 1;
        }
        for value in 0..RADIX {
            put(counts, value * num_groups(0) + group_id(0), own[value]);
        }
    } else {
        #[local]
        let own: [Atomic<u32>; RADIX];
        let mut at = local_id(0);
        while at < keys.len() {
            own[digit.of(keys[at])].fetch_add(1);
            at += GROUP;
        }
        barrier();
        put(counts, local_id(0) * num_groups(0) + group_id(0), own[local_id(0)].load().into());
    }
}

#[kernel(K = [u8, u16, u32, u64, u128], ITEMS = [1, 256], local_size = ITEMS)]
pub fn scatter_chunks<K: oxcl::Integer, const ITEMS: usize>(
    keys: &[K],
    chunk: usize,
    digit: Digit<K>,
    starts: &[u64],
    out: &mut [K],
    mut values: Values<'_>,
) {
    let first = group_id(0) * chunk;
    let start_of = |value: usize| starts.get(value * num_groups(0) + group_id(0)).map_or(0, |&start| start as usize);
    if ITEMS == 1 {
        let mut next: [usize; RADIX] = core::array::from_fn(start_of);
        for (at, &key) in part(keys, first, chunk).iter().enumerate() {
            let to = next[digit.of(key)];
            next[digit.of(key)] += 1;
            put(out, to, key);
            if values.width > 0 {
                carry(values.words, first + at, values.words_out, to, values.width);
                carry(values.bytes, first + at, values.bytes_out, to, values.width);
            }
        }
    } else {
        let (mut places, mut start) = (Known(start_of(local_id(0))), first);
        while start < keys.len().min(first + chunk) {
            scatter_tile(keys, start, digit, out, &mut values, &mut places);
            start += const { tile_len::<K, Known>() };
        }
    }
}
