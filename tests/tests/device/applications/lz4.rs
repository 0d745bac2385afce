//! A decoder of LZ4 blocks, one block to a work-item.

use oxcl::prelude::*;
use oxcl_tests::device;

use format::{Corrupt, decode};

#[device]
const CAPACITY: usize = 320;

#[device]
mod format {
    const MIN_MATCH: usize = 4;

    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(i32)]
    pub enum Corrupt {
        Truncated = -1,
        BadOffset = -2,
        TooLong = -3,
    }

    type Result<T> = std::result::Result<T, Corrupt>;

    struct Reader<'a> {
        rest: &'a [u8],
    }

    impl<'a> Reader<'a> {
        fn take(&mut self, count: usize) -> Result<&'a [u8]> {
            let (taken, rest) = self.rest.split_at_checked(count).ok_or(Corrupt::Truncated)?;
            self.rest = rest;
            Ok(taken)
        }

        fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
            self.take(N)?.try_into().map_err(|_| Corrupt::Truncated)
        }

        fn length(&mut self, nibble: u8) -> Result<usize> {
            let mut length = usize::from(nibble);
            let mut more = nibble == 0xF;
            while more {
                let [byte] = self.array()?;
                length += usize::from(byte);
                more = byte == u8::MAX;
            }
            Ok(length)
        }
    }

    pub fn decode(block: &[u8], out: &mut [u8]) -> Result<usize> {
        let mut reader = Reader { rest: block };
        let mut end = 0;
        loop {
            let [token] = reader.array()?;
            let count = reader.length(token >> 4)?;
            let literals = reader.take(count)?;
            out.get_mut(end..end + count).ok_or(Corrupt::TooLong)?.copy_from_slice(literals);
            end += count;
            if reader.rest.is_empty() {
                break Ok(end);
            }

            let offset = u16::from_le_bytes(reader.array()?).into();
            let Some(start) = end.checked_sub(offset).filter(|&start| start < end) else {
                return Err(Corrupt::BadOffset);
            };
            match reader.length(token & 0xF)? + MIN_MATCH {
                count if end + count > out.len() => return Err(Corrupt::TooLong),
                count if count <= offset => {
                    out.copy_within(start..start + count, end);
                    end += count;
                }
                count => (start..start + count).for_each(|from| {
                    out[end] = out[from];
                    end += 1;
                }),
            }
        }
    }
}

#[kernel]
fn decode_blocks(
    packed: &[u8],
    #[each] &[start, end]: &[usize; 2],
    #[each] out: &mut [u8; CAPACITY],
    #[each] status: &mut i32,
) {
    *status = decode(&packed[start..end], out).map_or_else(|error| error as i32, |len| len as i32);
}

#[test]
fn blocks_decode_or_say_what_is_wrong() -> oxcl::Result<()> {
    type Decoded<'a> = Result<&'a [u8], Corrupt>;
    let run = [b'z'; 280];
    let cases: [(&[u8], Decoded); 9] = [
        (b"\x00", Ok(b"")),
        (b"\xF1\x01sixteen letters!\x10\x00\x10y", Ok(b"sixteen letters!sixtey")),
        (b"\x35abc\x03\x00\x10!", Ok(b"abcabcabcabc!")),
        (b"\x1Fz\x01\x00\xFF\x05\x00", Ok(&run)),
        (b"\x50abc", Err(Corrupt::Truncated)),
        (b"", Err(Corrupt::Truncated)),
        (b"\x10a\x02\x00\x00", Err(Corrupt::BadOffset)),
        (b"\x10a\x00\x00\x00", Err(Corrupt::BadOffset)),
        (b"\x1Fz\x01\x00\xFF\xFF\x00\x00", Err(Corrupt::TooLong)),
    ];
    let (mut packed, mut bounds) = (Vec::new(), Vec::new());
    for (block, _) in cases {
        bounds.push([packed.len(), packed.len() + block.len()]);
        packed.extend_from_slice(block);
    }

    let dev = device();
    let (packed, bounds) = (dev.upload(&packed)?, dev.upload(&bounds)?);
    let (mut out, mut status) = (dev.zeros(cases.len())?, dev.zeros(cases.len())?);
    decode_blocks::launch(dev, cases.len(), &packed, &bounds, &mut out, &mut status)?;

    for (i, (block, expected)) in cases.into_iter().enumerate() {
        let mut on_host = [0; CAPACITY];
        assert_eq!(decode(block, &mut on_host).map(|len| &on_host[..len]), expected);
        assert_eq!(out.get(i)?, on_host);
        assert_eq!(status.get(i)?, expected.map_or_else(|e| e as i32, |text| text.len() as i32));
    }
    Ok(())
}
