//! A group sorts a tile of keys by one digit in local memory, so that it can write each digit's run in one piece.

pub use shared::{Places, scatter_tile, tile_len};

#[oxcl::device]
mod shared {
    use oxcl::Integer;
    use oxcl::prelude::*;

    use crate::algorithms::sort::digit::{Digit, RADIX, Values};
    use crate::algorithms::tile::{GROUP, part, put};

    /// The items that rank keys together, a row at a time. On NVIDIA's devices they are a sub-group.
    const TEAM: usize = 32;
    const TEAMS: usize = GROUP / TEAM;

    /// One for each digit in each team.
    type Counters = [Atomic<u32>; TEAMS * RADIX];

    /// Finds where a tile's keys of one digit go. Each item asks for the digit with its own number.
    pub trait Places {
        /// Comes as early as it can.
        fn announce(&mut self, count: u32);
        fn claim(&mut self, count: u32) -> usize;
    }

    /// The keys in a tile, which takes at most 16 KiB.
    pub const fn tile_len(key_bits: u32) -> usize {
        match key_bits {
            ..=32 => GROUP * 16,
            64 => GROUP * 8,
            _ => GROUP * 4,
        }
    }

    /// Moves the tile of `keys` that begins at `start`.
    pub fn scatter_tile<K: Integer>(
        keys: &[K],
        start: usize,
        digit: Digit<K>,
        out: &mut [K],
        values: &mut Values,
        places: &mut impl Places,
    ) {
        if K::BITS <= 32 {
            scatter::<K, { tile_len(32) / GROUP }>(keys, start, digit, out, values, places);
        } else if K::BITS == 64 {
            scatter::<K, { tile_len(64) / GROUP }>(keys, start, digit, out, values, places);
        } else {
            scatter::<K, { tile_len(128) / GROUP }>(keys, start, digit, out, values, places);
        }
    }

    fn scatter<K: Integer, const ROWS: usize>(
        keys: &[K],
        start: usize,
        digit: Digit<K>,
        out: &mut [K],
        values: &mut Values,
        places: &mut impl Places,
    ) {
        let (keys, me) = (part(keys, start, GROUP * ROWS), local_id(0));
        let place = |row: usize| (me / TEAM * ROWS + row) * TEAM + me % TEAM;
        // The last tile is padded with the greatest key, which stays at its end.
        let mut own = [digit.order.bits(K::MAX); ROWS];
        for row in 0..ROWS {
            if let Some(&key) = keys.get(place(row)) {
                own[row] = key;
            }
        }

        #[local]
        let counters: Counters;
        let mut slots = [0u32; ROWS];
        if subgroup::size() == TEAM {
            for row in 0..ROWS {
                slots[row] = rank_by_votes(&counters, digit.of(own[row]));
            }
            barrier();
        } else {
            #[local]
            let marks: Counters;
            for row in 0..ROWS {
                slots[row] = rank_by_marks(&counters, &marks, digit.of(own[row]));
            }
        }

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

        #[local]
        let mut sorted: [[K; GROUP]; ROWS] = uninit();
        for row in 0..ROWS {
            slots[row] += counters[me / TEAM * RADIX + digit.of(own[row])].load();
            sorted.as_flattened_mut()[slots[row] as usize % (GROUP * ROWS)] = own[row];
        }
        // From a slot to its place in the output.
        #[local]
        let mut shifts: [usize; RADIX] = uninit();
        shifts[me] = places.claim(count).wrapping_sub(first_slot as usize);
        barrier();

        let target = |row: usize| shifts[digit.of(sorted[row][me])].wrapping_add(row * GROUP + me);
        for row in 0..ROWS {
            if row * GROUP + me < keys.len() {
                put(out, target(row), sorted[row][me]);
            }
        }
        if values.width > 0 {
            #[local]
            let mut sources: [[u16; GROUP]; ROWS] = uninit();
            for row in 0..ROWS {
                sources.as_flattened_mut()[slots[row] as usize % (GROUP * ROWS)] = place(row) as u16;
            }
            barrier();
            for row in 0..ROWS.min(keys.len().saturating_sub(me).div_ceil(GROUP)) {
                values.carry(start + usize::from(sources[row][me]), target(row));
            }
        }
    }

    /// How many keys of this team came before this one with the same digit. The last of those in the row keeps count.
    fn rank_by_votes(counters: &Counters, digit: usize) -> u32 {
        let mut peers = u32::MAX;
        for bit in 0..RADIX.ilog2() {
            let is_set = digit as u32 & (1 << bit) != 0;
            peers &= subgroup::ballot(is_set) as u32 ^ if is_set { 0 } else { u32::MAX };
        }
        let (lane, last) = ((local_id(0) % TEAM) as u32, 31 - peers.leading_zeros());
        let before = (peers & ((1 << lane) - 1)).count_ones();
        let counter = &counters[local_id(0) / TEAM * RADIX + digit % RADIX];
        let earlier = if lane == last { counter.fetch_add(before + 1) } else { 0 };
        subgroup::shuffle(earlier, last as usize % TEAM) + before
    }

    /// Likewise without sub-groups: each item sets its own bit in its digit's mark.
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
}
