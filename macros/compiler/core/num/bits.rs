//! Integers as rows of bits.

impl<T: Integer> T {
    pub fn count_ones(self) -> u32 { intrinsics::count_ones(self) }
    pub fn count_zeros(self) -> u32 { intrinsics::count_ones(!self) }
    pub fn leading_zeros(self) -> u32 { intrinsics::leading_zeros(self) }
    pub fn leading_ones(self) -> u32 { intrinsics::leading_zeros(!self) }
    pub fn trailing_zeros(self) -> u32 { intrinsics::count_ones(!self & (self - 1)) }
    pub fn trailing_ones(self) -> u32 { intrinsics::count_ones(self & !(self + 1)) }
    pub fn rotate_left(self, n: u32) -> T { intrinsics::rotate_left(self, n) }
    pub fn rotate_right(self, n: u32) -> T { intrinsics::rotate_left(self, T::BITS - n) }

    pub fn swap_bytes(self) -> T {
        let mut x = self as T::AsUnsigned;
        if T::BITS > 16 { x = swap_runs(x, 8) }
        if T::BITS > 32 { x = swap_runs(x, 16) }
        if T::BITS > 64 { x = swap_runs(x, 32) }
        if T::BITS > 8 { x = intrinsics::rotate_left(x, T::BITS / 2) }
        x as T
    }

    pub fn reverse_bits(self) -> T { swap_runs(swap_runs(swap_runs(self.swap_bytes() as T::AsUnsigned, 4), 2), 1) as T }
    pub fn to_le(self) -> T { self }
    pub fn to_be(self) -> T { self.swap_bytes() }
    pub fn from_le(x: T) -> T { x }
    pub fn from_be(x: T) -> T { x.swap_bytes() }

    pub fn wrapping_shl(self, n: u32) -> T { self << n }
    pub fn wrapping_shr(self, n: u32) -> T { self >> n }
    pub fn unchecked_shl(self, n: u32) -> T { self << n }
    pub fn unchecked_shr(self, n: u32) -> T { self >> n }
    pub fn overflowing_shl(self, n: u32) -> (T, bool) { (self << n, n >= T::BITS) }
    pub fn overflowing_shr(self, n: u32) -> (T, bool) { (self >> n, n >= T::BITS) }
    pub fn checked_shl(self, n: u32) -> Option<T> { checked(self.overflowing_shl(n)) }
    pub fn checked_shr(self, n: u32) -> Option<T> { checked(self.overflowing_shr(n)) }
    pub fn strict_shl(self, n: u32) -> T { assert!(n < T::BITS, "attempt to shift left with overflow"); self << n }
    pub fn strict_shr(self, n: u32) -> T { assert!(n < T::BITS, "attempt to shift right with overflow"); self >> n }
    pub fn unbounded_shl(self, n: u32) -> T { if n < T::BITS { self << n } else { 0 } }

    pub fn unbounded_shr(self, n: u32) -> T {
        if T::__SIGNED { self >> intrinsics::min(n, T::BITS - 1) } else if n < T::BITS { self >> n } else { 0 }
    }
}

/// Exchanges each run of `width` bits with its neighbour.
fn swap_runs<T: Unsigned>(x: T, width: u32) -> T {
    let pattern = u64::MAX / ((1u64 << width) + 1);
    let mask = if T::BITS > 64 { intrinsics::join::<T>(pattern, pattern) } else { pattern as T };
    ((x >> width) & mask) | ((x & mask) << width)
}
