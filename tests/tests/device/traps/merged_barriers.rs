//! Paths that each end in a barrier. If PoCL's optimiser makes one barrier of them, all items take the first item's last branch.

use oxcl::Result;
use oxcl::prelude::*;
use oxcl_tests::device;

#[device]
const GROUP: usize = 8;

#[device]
fn mirrored(value: u32) -> u32 {
    #[local]
    let mut tile: [u32; GROUP] = uninit();
    tile[local_id(0)] = value;
    barrier();
    tile[GROUP - 1 - local_id(0)]
}

/// Only the first items store, and each stores another number of times.
fn store(value: u32, row: &mut [u32; 4]) {
    for slot in row.iter_mut().take(3usize.saturating_sub(local_id(0))) {
        *slot += value;
    }
}

#[kernel(local_size = GROUP)]
fn at_the_end(is_mirrored: bool, rows: &mut [[u32; 4]; GROUP]) {
    let (own, row) = (10 + local_id(0) as u32, &mut rows[local_id(0)]);
    if is_mirrored { store(mirrored(own), row) } else { store(own, row) }
}

#[kernel(local_size = GROUP)]
fn with_a_return(is_mirrored: bool, rows: &mut [[u32; 4]; GROUP]) {
    let (own, row) = (10 + local_id(0) as u32, &mut rows[local_id(0)]);
    if is_mirrored {
        return store(mirrored(own), row);
    }
    store(own, row);
}

#[kernel(local_size = GROUP)]
fn with_own_barriers(is_mirrored: bool, rows: &mut [[u32; 4]; GROUP]) {
    let (own, row) = (10 + local_id(0) as u32, &mut rows[local_id(0)]);
    if is_mirrored {
        store(mirrored(own), row);
        barrier();
    } else {
        store(own, row);
        barrier();
    }
    row[3] = 0;
}

#[kernel(local_size = GROUP)]
fn with_a_break(is_mirrored: bool, rows: &mut [[u32; 4]; GROUP]) {
    let (own, row) = (10 + local_id(0) as u32, &mut rows[local_id(0)]);
    'stored: {
        if is_mirrored {
            store(mirrored(own), row);
            break 'stored;
        }
        store(own, row);
    }
    row[3] = 0;
}

macro_rules! each_item_takes_its_own_branch {
    ($($test:ident: $kernel:ident,)*) => {$(
        #[test]
        fn $test() -> Result<()> {
            for (is_mirrored, [a, b, c]) in [(false, [10, 11, 12]), (true, [17, 16, 15])] {
                let mut rows = device().zeros(GROUP)?;
                $kernel::launch(device(), GROUP, is_mirrored, &mut rows)?;
                let mut expected = [[0; 4]; GROUP];
                expected[..3].copy_from_slice(&[[a, a, a, 0], [b, b, 0, 0], [c, 0, 0, 0]]);
                assert_eq!(rows.to_vec()?, expected);
            }
            Ok(())
        }
    )*};
}

each_item_takes_its_own_branch! {
    where_the_kernel_ends: at_the_end,
    before_a_return: with_a_return,
    before_barriers_of_the_user: with_own_barriers,
    before_a_break: with_a_break,
}
