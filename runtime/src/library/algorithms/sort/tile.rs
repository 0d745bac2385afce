//! A group sorts a tile of keys by one digit in local memory, so that it can write each digit's run in one piece.

use oxcl::prelude::*;
use oxcl::{Integer, Number};

use super::digit::{Digit, RADIX, Values, carry};
use crate::library::algorithms::tile::{GROUP, column, part, put};

/// The items that rank keys together, a row at a time. On NVIDIA's devices they are a sub-group.
const TEAM: usize = 32;
const TEAMS: usize = GROUP / TEAM;
/// The rows that are ranked at once.
const LAG: usize = 2;
/// The rows that leave together. Loads that decide where a store goes stay in order, so those of several rows must come first.
const BATCH: usize = 4;

/// A counter for each digit in each team.
type Counters = [Atomic<u32>; TEAMS * RADIX];

/// Finds where a tile's keys of one digit go. Each item asks for the digit with its own number.
pub trait Places {
    /// The type of a place. The narrower it is, the faster.
    type Index: Integer;
    /// The local memory that a tile's keys may take: 16 or 32 KiB. The larger tile has longer runs, which are faster to write.
    const TILE_BYTES: usize;

    /// Tells how many keys of the digit this tile has. It is called as early as it can be.
    fn announce(&mut self, count: u32);
    fn claim(&mut self, count: u32) -> Self::Index;
}

/// The keys in a tile. Each has room for a word, since its value passes through the same memory.
pub const fn tile_len<K: Integer, P: Places>() -> usize {
    P::TILE_BYTES / if K::BITS < 32 { 4 } else { K::BITS as usize / 8 }
}

/// Moves the tile of `keys` that begins at `start`.
pub fn scatter_tile<K: Integer, P: Places>(
    keys: &[K],
    start: usize,
    digit: Digit<K>,
    out: &mut [K],
    values: &mut Values,
    places: &mut P,
) {
    if const { tile_len::<K, P>() == 32 * GROUP } {
        scatter::<K, P, 32, { 32 * GROUP }>(keys, start, digit, out, values, places);
    } else if const { tile_len::<K, P>() == 16 * GROUP } {
        scatter::<K, P, 16, { 16 * GROUP }>(keys, start, digit, out, values, places);
    } else if const { tile_len::<K, P>() == 8 * GROUP } {
        scatter::<K, P, 8, { 8 * GROUP }>(keys, start, digit, out, values, places);
    } else {
        scatter::<K, P, 4, { 4 * GROUP }>(keys, start, digit, out, values, places);
    }
}

#[device]
fn scatter<K: Integer, P: Places, const ROWS: usize, const TILE: usize>(
    keys: &[K],
    start: usize,
    Digit { order, shift }: Digit<K>,
    out: &mut [K],
    values: &mut Values,
    places: &mut P,
) {
    let (me, digit_of) = (local_id(0), |key: K| usize::from((key >> shift).cast::<u8>()));
    let first = me / TEAM * ROWS * TEAM + me % TEAM;
    // The last tile is padded with the greatest key, which lands past the end of `out` and is not written.
    let mut own: [K; ROWS] = column(part(keys, start, TILE), first, TEAM, order.bits(K::MAX));

    // The keys are counted before they are ranked, so that later tiles do not wait for the ranking.
    #[local]
    let counters: Counters;
    for row in 0..ROWS {
        own[row] = order.key(own[row]);
        counters[me / TEAM * RADIX + digit_of(own[row])].fetch_add(1);
    }
    barrier();
    let mut count = 0;
    for team in 0..TEAMS {
        count += counters[team * RADIX + me].load();
    }
    places.announce(count);
    let first_slot = group::scan_exclusive(count);
    let mut next = first_slot;
    for team in 0..TEAMS {
        let of_team = counters[team * RADIX + me].load();
        counters[team * RADIX + me].store(next);
        next += of_team;
    }
    barrier();

    let mut slots = [0u32; ROWS];
    if subgroup::size() == TEAM {
        for row in 0..ROWS {
            // This is 0. Without the dependence, NVIDIA's compiler takes all the votes first, and runs out of registers.
            let zero = if row < LAG { next } else { slots[(row - LAG) % ROWS] } >> 16;
            slots[row] = rank_by_votes(&counters, digit_of(own[row]) as u32 | zero);
        }
    } else {
        #[local]
        let marks: Counters;
        for row in 0..ROWS {
            slots[row] = rank_by_marks(&counters, &marks, digit_of(own[row]));
        }
    }
    #[local]
    let mut sorted: [K; TILE] = uninit();
    for row in 0..ROWS {
        sorted[slots[row] as usize % TILE] = own[row];
    }
    // From a slot to its place in the output.
    #[local]
    let mut shifts: [P::Index; RADIX] = uninit();
    shifts[me] = places.claim(count).wrapping_sub(first_slot.cast());
    barrier();

    let target = |slot: usize, digit: usize| shifts[digit % RADIX].wrapping_add(slot.cast());
    let mut targets = [P::Index::ZERO; ROWS];
    for batch in 0..ROWS / BATCH {
        let keys: [K; BATCH] = std::array::from_fn(|at| sorted[(batch * BATCH + at) * GROUP + me]);
        for at in 0..BATCH {
            targets[batch * BATCH + at] = target((batch * BATCH + at) * GROUP + me, digit_of(keys[at]));
        }
        for at in 0..BATCH {
            put(out, targets[batch * BATCH + at].cast(), order.bits(keys[at]));
        }
    }

    let Values { words, bytes, width, .. } = *values;
    if width > 1 || !bytes.is_empty() {
        // Such values would take too many registers, so each slot learns where its own is, and fetches it.
        #[local]
        let mut digits: [u8; TILE] = uninit();
        for slot in (me..TILE).step_by(GROUP) {
            digits[slot] = digit_of(sorted[slot]) as u8;
        }
        #[local]
        let mut sources: [u16; TILE] = uninit();
        for row in 0..ROWS {
            sources[slots[row] as usize % TILE] = (first + row * TEAM) as u16;
        }
        barrier();
        for slot in (me..TILE).step_by(GROUP) {
            let (from, to) = (start + usize::from(sources[slot]), target(slot, digits[slot].into()).cast());
            carry(words, from, values.words_out, to, width);
            carry(bytes, from, values.bytes_out, to, width);
        }
    } else if width == 1 {
        // Words take the same way as their keys.
        let own: [u32; ROWS] = column(part(words, start, TILE), first, TEAM, 0);
        #[local]
        let mut staged: [u32; TILE] = uninit();
        for row in 0..ROWS {
            staged[slots[row] as usize % TILE] = own[row];
        }
        barrier();
        for row in 0..ROWS {
            put(values.words_out, targets[row].cast(), staged[row * GROUP + me]);
        }
    }
}

/// The slot of a key, which follows those of the team's earlier keys with the same digit.
fn rank_by_votes(counters: &Counters, digit: u32) -> u32 {
    let agreeing =
        |bit: u32| subgroup::ballot(digit & 1 << bit != 0) as u32 ^ if digit & 1 << bit == 0 { u32::MAX } else { 0 };
    // The votes keep the lanes in step: all load the counter after the last row's stores, and before this row's.
    let mut peers = agreeing(0);
    let counter = &counters[local_id(0) / TEAM * RADIX + digit as usize % RADIX];
    let earlier = counter.load();
    for bit in 1..8 {
        peers &= agreeing(bit);
    }
    counter.store(earlier + peers.count_ones());
    earlier + (peers & ((1 << (local_id(0) % TEAM)) - 1)).count_ones()
}

/// Ranks a key as `rank_by_votes` does, without sub-groups: each item sets its own bit in its digit's mark.
fn rank_by_marks(counters: &Counters, marks: &Counters, digit: usize) -> u32 {
    let (own, at) = (1u32 << (local_id(0) % TEAM), local_id(0) / TEAM * RADIX + digit % RADIX);
    marks[at].fetch_or(own);
    barrier();
    let (peers, earlier) = (marks[at].load(), counters[at].load());
    barrier();
    let before = (peers & (own - 1)).count_ones();
    if before == 0 {
        counters[at].store(earlier + peers.count_ones());
        marks[at].store(0);
    }
    barrier();
    earlier + before
}
