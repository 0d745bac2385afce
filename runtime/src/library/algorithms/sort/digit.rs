//! What one pass of the radix sort looks at, and what it moves.

use oxcl::Integer;

use crate::library::algorithms::bits::Order;
use crate::library::algorithms::tile::{part, part_mut};

/// How many values a digit has. A group has one work-item for each.
pub const RADIX: usize = 256;

/// One byte of the keys.
#[oxcl::device]
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Digit<K> {
    pub order: Order<K>,
    pub shift: u32,
}

impl<K: Integer> Digit<K> {
    pub fn of(self, bits: K) -> usize {
        (self.order.key(bits) >> self.shift).cast::<u8>() as usize
    }
}

/// The values that go with the keys: `width` words each or, if there are no words, `width` bytes.
#[oxcl::device]
pub struct Values<'a> {
    pub words: &'a [u32],
    pub bytes: &'a [u8],
    pub words_out: &'a mut [u32],
    pub bytes_out: &'a mut [u8],
    pub width: usize,
}

/// Copies value number `from` to number `to`, if there is such a value.
pub fn carry<W: Copy>(parts: &[W], from: usize, out: &mut [W], to: usize, width: usize) {
    for (out, &part) in part_mut(out, to * width, width).iter_mut().zip(part(parts, from * width, width)) {
        *out = part;
    }
}
