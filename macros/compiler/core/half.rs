//! The 16-bit floats of the crate `half`, for storage. They convert by their bits, which any device can do exactly.

#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct f16 {
    bits: u16,
}

impl f16 {
    pub fn from_bits(bits: u16) -> Self { Self { bits } }
    pub fn to_bits(self) -> u16 { self.bits }

    pub fn to_f32(self) -> f32 {
        let (sign, size) = ((self.bits as u32 & 0x8000) << 16u32, self.bits as u32 & 0x7fff);
        let bits = match size {
            // A subnormal number counts units of 2⁻²⁴.
            ..0x400 => (size as f32 * 5.9604645e-8).to_bits(),
            ..0x7c00 => (size << 13u32) + 0x3800_0000,
            0x7c00 => 0x7f80_0000,
            _ => (size << 13u32) | 0x7fc0_0000,
        };
        f32::from_bits(sign | bits)
    }

    pub fn from_f32(x: f32) -> Self {
        let (sign, size) = ((x.to_bits() >> 16u32) & 0x8000, x.to_bits() & 0x7fff_ffff);
        let bits = match size {
            // Next to 0.5 an `f32` counts units of 2⁻²⁴ too, so the addition rounds.
            ..0x3880_0000 => (f32::from_bits(size) + 0.5).to_bits() - 0x3f00_0000,
            ..0x4780_0000 => shift_to_nearest(size - 0x3800_0000, 13),
            ..=0x7f80_0000 => 0x7c00,
            _ => 0x7e00 | ((size >> 13u32) & 0x3ff),
        };
        Self { bits: (sign | bits) as u16 }
    }
}

impl From<f16> for f32 {
    fn from(x: f16) -> f32 { x.to_f32() }
}

#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct bf16 {
    bits: u16,
}

impl bf16 {
    pub fn from_bits(bits: u16) -> Self { Self { bits } }
    pub fn to_bits(self) -> u16 { self.bits }

    pub fn to_f32(self) -> f32 {
        let quiet = if self.bits & 0x7fff > 0x7f80 { 0x40 } else { 0 };
        f32::from_bits((self.bits as u32 | quiet) << 16u32)
    }

    pub fn from_f32(x: f32) -> Self {
        let bits = if x.is_nan() { (x.to_bits() >> 16u32) | 0x40 } else { shift_to_nearest(x.to_bits(), 16) };
        Self { bits: bits as u16 }
    }
}

impl From<bf16> for f32 {
    fn from(x: bf16) -> f32 { x.to_f32() }
}

/// Ties go to the even number.
fn shift_to_nearest(x: u32, n: u32) -> u32 { (x + (1u32 << (n - 1)) - 1 + ((x >> n) & 1)) >> n }
