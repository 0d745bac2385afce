//! A pass in one launch, in which each tile looks back for the keys before it: the Onesweep of Adinets and Merrill.

use oxcl::prelude::*;

use super::digit::{Digit, RADIX, Values};
use super::tile::{Places, scatter_tile, tile_len};
use crate::library::algorithms::bits::Order;
use crate::library::algorithms::tile::{GROUP, part, put};

/// As in `look_back.rs`, but each item goes back over its own digit's states, which have 32 bits to save memory.
const OWN: u32 = 1 << 30;
const SO_FAR: u32 = 1 << 31;
const NUMBER: u32 = OWN - 1;
/// The states that are loaded at once. Some twenty tiles start while one load is under way.
const WINDOW: usize = 4;
/// Leaves room for the last tile's padding.
pub const MAX_KEYS: usize = NUMBER as usize - (1 << 16);

pub struct LookBack<'a> {
    pub states: &'a [Atomic<u32>],
    /// Where this item's digit starts in the output.
    pub start: u32,
}

impl LookBack<'_> {
    fn publish(&self, state: u32) {
        if let Some(own) = self.states.get(global_id(0)) {
            own.store(state);
        }
    }
}

impl Places for LookBack<'_> {
    type Index = u32;
    /// Every device that can look back has 48 KiB.
    const TILE_BYTES: usize = 32 << 10;

    fn announce(&mut self, count: u32) {
        self.publish(OWN | count);
    }

    fn claim(&mut self, count: u32) -> u32 {
        let (mut before, mut at) = (0, global_id(0).wrapping_sub(RADIX));
        'back: loop {
            let state_of = |back: usize| self.states.get(at.wrapping_sub(back * RADIX)).map_or(SO_FAR, Atomic::load);
            let mut states = [0; WINDOW];
            for back in 0..WINDOW {
                states[back] = state_of(back);
            }
            for back in 0..WINDOW {
                before += states[back] & NUMBER;
                if states[back] >= SO_FAR {
                    break 'back;
                } else if states[back] < OWN {
                    break;
                }
                at = at.wrapping_sub(RADIX);
            }
        }
        self.publish(SO_FAR | (before + count));
        self.start + before
    }
}

/// The keys that a group counts.
pub const COUNTED: usize = 1 << 15;

/// Counts the digits of all the passes at once: moving the keys does not change them.
#[kernel(K = [u32, u64], local_size = GROUP)]
pub fn count_all_digits<K: oxcl::Integer>(keys: &[K], order: Order<K>, counts: &[Atomic<u32>]) {
    const RUN: usize = 4;
    #[local]
    let own: [[Atomic<u32>; RADIX]; 8];
    let passes = K::BITS as usize / 8;
    let count = |key: K| {
        for pass in 0..passes {
            own[pass % 8][Digit { order, shift: pass as u32 * 8 }.of(key) % RADIX].fetch_add(1);
        }
    };
    let (runs, rest) = part(keys, group_id(0) * COUNTED, COUNTED).as_chunks::<RUN>();
    let mut at = local_id(0);
    while at < runs.len() {
        let run = runs[at];
        for within in 0..RUN {
            count(run[within]);
        }
        at += GROUP;
    }
    if let Some(&key) = rest.get(local_id(0)) {
        count(key);
    }
    barrier();
    for pass in 0..passes {
        if let Some(total) = counts.get(pass * RADIX + local_id(0)) {
            total.fetch_add(own[pass % 8][local_id(0)].load());
        }
    }
}

/// Turns each pass's counts into where each digit starts.
#[kernel(local_size = GROUP)]
pub fn start_digits(counts: &mut [u32]) {
    let start = group::scan_exclusive(counts.get(global_id(0)).map_or(0, |&count| count));
    put(counts, global_id(0), start);
}

#[kernel(K = [u32, u64], local_size = GROUP)]
pub fn sweep_tiles<K: oxcl::Integer>(
    keys: &[K],
    states: &[Atomic<u32>],
    digit: Digit<K>,
    starts: &[u32],
    out: &mut [K],
    mut values: Values<'_>,
) {
    let start = starts.get(digit.shift as usize / 8 * RADIX + local_id(0)).map_or(0, |&start| start);
    let mut places = LookBack { states, start };
    scatter_tile(keys, group_id(0) * const { tile_len::<K, LookBack>() }, digit, out, &mut values, &mut places);
}
