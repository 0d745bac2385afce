//! Seeded random numbers, the same on every machine.

pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Self(seed).bits())
    }

    /// SplitMix64.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let x = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ (x >> 31)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.bits() % limit as u64) as usize
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn weighted<T>(&mut self, items: impl Iterator<Item = (usize, T)>) -> Option<T> {
        let (mut total, mut chosen) = (0, None);
        for (weight, item) in items {
            total += weight;
            if self.below(total) < weight {
                chosen = Some(item);
            }
        }
        chosen
    }

    /// The bits of an integer, most often near zero or near where some type ends.
    pub fn edgy(&mut self) -> u64 {
        let near = self.below(5) as u64;
        match self.below(8) {
            0 | 1 => self.below(10) as u64,
            2 => near.wrapping_neg(),
            3 | 4 => (1u64 << self.pick(&[7, 8, 15, 16, 24, 31, 32, 53, 63])).wrapping_add(near).wrapping_sub(2),
            5 => (1u64 << self.pick(&[7, 15, 31, 63])).wrapping_neg(),
            _ => self.bits() >> (self.below(3) * self.below(32)),
        }
    }
}
