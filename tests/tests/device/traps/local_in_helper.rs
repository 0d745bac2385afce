//! Guards against a helper's local memory being left in the helper, or merged with the kernel's own of the same name.

use oxcl::prelude::*;

#[device]
const GROUP: usize = 32;

/// The value that the item at the other end of the group passed.
#[device]
fn mirrored(mine: u32) -> u32 {
    #[local]
    let mut tile: [u32; GROUP] = uninit();
    tile[local_id(0)] = mine;
    barrier();
    let theirs = tile[GROUP - 1 - local_id(0)];
    barrier();
    theirs
}

#[device]
fn mirrored_square(mine: u32) -> u32 {
    mirrored(mine * mine)
}

#[kernel(local_size = GROUP)]
fn neighbours(x: &[u32], out: &mut [[u32; 3]]) {
    #[local]
    let mut tile: [u32; GROUP] = uninit();
    let mine = if in_range() { x[global_id(0)] } else { 0 };
    tile[local_id(0)] = mine;
    barrier();
    let plus_one = mirrored(mine + 1);
    let square = mirrored_square(mine);
    if in_range() {
        out[global_id(0)] = [plus_one, square, tile[(local_id(0) + 1) % GROUP]];
    }
}

#[test]
fn agrees_with_the_host() -> oxcl::Result<()> {
    let values: Vec<u32> = (0..150).map(|i| 7 * i + 3).collect();
    let dev = Device::best()?;
    let x = dev.upload(&values)?;
    let mut out = dev.zeros::<[u32; 3]>(values.len())?;
    neighbours::launch(&dev, values.len(), &x, &mut out)?;

    for (i, found) in out.to_vec()?.into_iter().enumerate() {
        let of_item = |l: usize| values.get(i / GROUP * GROUP + l).copied().unwrap_or(0);
        let (far, next) = (of_item(GROUP - 1 - i % GROUP), of_item((i + 1) % GROUP));
        assert_eq!(found, [far + 1, far * far, next], "item {i}");
    }
    Ok(())
}
