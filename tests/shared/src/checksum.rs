use gpu::prelude::*;

/// Not marked: rustc runs it, not the device.
const fn remainders() -> [u32; 256] {
    let mut table = [0; 256];
    let mut step = 0;
    while step < 256 * 8 {
        let value = if step % 8 == 0 { step as u32 / 8 } else { table[step / 8] };
        table[step / 8] = (value >> 1) ^ ((value & 1) * 0xedb8_8320);
        step += 1;
    }
    table
}

#[device]
static REMAINDERS: [u32; 256] = remainders();

#[device]
fn absorb(state: u32, byte: u8) -> u32 {
    REMAINDERS[usize::from(state as u8 ^ byte)] ^ (state >> 8)
}

/// CRC-32.
#[device]
pub fn checksum(bytes: &[u8]) -> u32 {
    !bytes.iter().copied().fold(u32::MAX, absorb)
}
