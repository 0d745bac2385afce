//! Scan and scatter across a work-group, in a helper with local memory of its own: a radix sort of each tile.

use oxcl::prelude::*;

#[device]
const TILE: usize = 256;

/// Every work-item hands in a key and gets one back: first those with `goes_first`, then the rest, each in order.
#[device]
fn split(key: u32, goes_first: bool) -> u32 {
    #[local]
    let mut scratch: [u32; TILE] = uninit();

    let me = local_id(0);
    let firsts_before_me = group::scan_exclusive(usize::from(goes_first));
    let firsts = group::sum(usize::from(goes_first));
    let to = if goes_first { firsts_before_me } else { firsts + me - firsts_before_me };
    group::scatter(&mut scratch, to, key);
    group::gather(&scratch, me)
}

#[kernel(local_size = 256)]
fn sort_tiles(keys: &mut [u32]) {
    let i = global_id(0);
    // Padding holds the largest key, so it stays at the end of the last tile.
    let mut key = if in_range() { keys[i] } else { u32::MAX };
    for bit in 0..u32::BITS {
        key = split(key, key & (1 << bit) == 0);
    }
    if in_range() {
        keys[i] = key;
    }
}

#[test]
fn agrees_with_the_host() -> oxcl::Result<()> {
    let mut expected: Vec<u32> = (0..1000u32).map(|i| (i * i).wrapping_mul(2_654_435_761)).collect();

    let dev = Device::best()?;
    let mut keys = dev.upload(&expected)?;
    sort_tiles::launch(&dev, keys.len(), &mut keys)?;

    expected.chunks_mut(TILE).for_each(<[u32]>::sort);
    assert_eq!(keys.to_vec()?, expected);
    println!("sorted {} keys in tiles of {TILE}", keys.len());
    Ok(())
}
