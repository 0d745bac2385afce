//! Writes tables that rustc has evaluated into OpenCL C, at compile time.

/// A stretch of a kernel's text.
pub enum Segment {
    C(&'static str),
    /// Numbers of `width` bytes each, as they lie in memory.
    Numbers {
        bytes: &'static [u8],
        width: usize,
    },
}

const INDENT: &[u8] = b"\n   ";

/// How many numbers fit a line.
const fn per_line(width: usize) -> usize {
    if width <= 2 { 16 / width } else { 32 / width }
}

/// The length of what [`splice`] writes.
pub const fn spliced_len(mut segments: &[Segment]) -> usize {
    let mut len = 0;
    while let [segment, rest @ ..] = segments {
        len += match *segment {
            Segment::C(text) => text.len(),
            Segment::Numbers { bytes, width } => {
                let count = bytes.len() / width;
                count * (" 0x,".len() + 2 * width) + (count.div_ceil(per_line(width)) * INDENT.len()).saturating_sub(1)
            }
        };
        segments = rest;
    }
    len
}

pub const fn splice<const LEN: usize>(mut segments: &[Segment]) -> [u8; LEN] {
    let mut text = [0; LEN];
    let mut free: &mut [u8] = &mut text;
    while let [segment, rest @ ..] = segments {
        free = match *segment {
            Segment::C(c) => put(free, c.as_bytes()),
            Segment::Numbers { bytes, width } => put_numbers(free, bytes, width),
        };
        segments = rest;
    }
    text
}

/// # Panics
/// If `text` is not from [`splice`].
pub const fn spliced_str(text: &[u8]) -> &str {
    match str::from_utf8(text) {
        Ok(text) => text,
        Err(_) => panic!("segments are text"),
    }
}

const fn put<'a>(free: &'a mut [u8], text: &[u8]) -> &'a mut [u8] {
    let (place, rest) = free.split_at_mut(text.len());
    place.copy_from_slice(text);
    rest
}

/// rustc interprets this, and counts calls and turns of loops, so the digits are written without any calls.
const fn put_numbers<'a>(mut free: &'a mut [u8], bytes: &[u8], width: usize) -> &'a mut [u8] {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    let (len, line) = (bytes.len(), per_line(width) * width);
    let (mut start, mut at) = (0, 0);
    while start < len {
        if start % line == 0 {
            free = put(free.split_at_mut(at).1, INDENT.split_at(if start == 0 { 1 } else { 0 }).1);
            at = 0;
        }
        (free[at], free[at + 1], free[at + 2]) = (b' ', b'0', b'x');
        at += 3;
        let mut done = 0;
        while done < width {
            let byte = bytes[start + if cfg!(target_endian = "little") { width - 1 - done } else { done }] as usize;
            (free[at], free[at + 1]) = (DIGITS[byte >> 4], DIGITS[byte & 15]);
            (at, done) = (at + 2, done + 1);
        }
        free[at] = b',';
        (at, start) = (at + 1, start + width);
    }
    free.split_at_mut(at).1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_fill_whole_lines() {
        const NUMBERS: &[u8] = crate::__private::bytes_of(&[1u64, 0xabc, u64::MAX, 4, 5]);
        const SEGMENTS: &[Segment] =
            &[Segment::C("{\n"), Segment::Numbers { bytes: NUMBERS, width: 8 }, Segment::C("\n}")];
        const TEXT: &str = spliced_str(&splice::<{ spliced_len(SEGMENTS) }>(SEGMENTS));
        let first = "    0x0000000000000001, 0x0000000000000abc, 0xffffffffffffffff, 0x0000000000000004,";
        assert_eq!(TEXT, format!("{{\n{first}\n    0x0000000000000005,\n}}"));
    }
}
