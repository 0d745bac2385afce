//! What one pass of the radix sort looks at, and what it moves.

pub use shared::*;

#[oxcl::device]
mod shared {
    use oxcl::Integer;

    use crate::algorithms::bits::Order;

    /// How many values a digit has. A group has one work-item for each.
    pub const RADIX: usize = 256;

    /// One byte of the keys.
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
    pub struct Values<'a> {
        pub words: &'a [u32],
        pub bytes: &'a [u8],
        pub words_out: &'a mut [u32],
        pub bytes_out: &'a mut [u8],
        pub width: usize,
    }

    impl Values<'_> {
        pub fn carry(&mut self, from: usize, to: usize) {
            for within in 0..self.width {
                let (from, to) = (from * self.width + within, to * self.width + within);
                if from < self.words.len() && to < self.words_out.len() {
                    self.words_out[to] = self.words[from];
                } else if from < self.bytes.len() && to < self.bytes_out.len() {
                    self.bytes_out[to] = self.bytes[from];
                }
            }
        }
    }
}
