//! Many threads on one device, from a cold start.

use std::sync::Barrier;
use std::thread;

use oxcl::prelude::*;
use oxcl::{DeviceKind, Result};
use oxcl_tests::device;

use crate::support::{add, bad_index, block_on, child, folder, gather, log_of, role};

const THREADS: u32 = 16;

fn work(me: u32) -> Result<()> {
    let dev = Device::best()?;
    let (mut table, mut out) = (dev.filled(8, me)?, dev.zeros(8)?);
    let mut expected = me;
    for round in 0..40 {
        let mix = (me * 40 + round).wrapping_mul(0x9e37_79b9) >> 16;
        if (me + round).is_multiple_of(2) {
            add::launch(&dev, 8, mix, &mut table)?;
            expected += mix;
        }
        let bad = mix.is_multiple_of(3).then_some(1000 * (me + 1) + round);
        let indices = dev.upload(&[0, 1, 2, bad.unwrap_or(3), 4, 5, 6, 7])?;
        let outcome = match mix / 3 % 5 {
            0 => gather::launch(&dev, 8, &table, &indices, &mut out),
            way => {
                let pending = gather::enqueue(&dev, 8, &table, &indices, &mut out)?;
                match way {
                    1 => pending.wait().map(drop),
                    2 => block_on(pending).map(drop),
                    3 => out.get(0).map(drop),
                    _ => dev.finish(),
                }
            }
        };
        match bad {
            Some(index) => assert_eq!(bad_index(outcome), index as usize),
            None => assert_eq!(outcome.and_then(|()| out.to_vec())?, [expected; 8]),
        }
    }
    dev.finish()
}

#[test]
fn each_thread_gets_its_own_result_or_fault_and_each_program_is_built_once() {
    if role().is_some() {
        let start = Barrier::new(THREADS as usize);
        return thread::scope(|scope| {
            for me in 0..THREADS {
                let start = &start;
                scope.spawn(move || {
                    start.wait();
                    work(me).unwrap();
                });
            }
        });
    }
    let (name, cache) = ("each_thread_gets_its_own_result_or_fault_and_each_program_is_built_once", folder());
    let log = log_of(child(module_path!(), name, "work").env("OXCL_CACHE_DIR", cache.path()).output());
    let builds = ["built `add`", "built `gather`", "loaded"].map(|line| log.matches(line).count());
    assert_eq!(builds, if device().kind() == DeviceKind::Host { [0, 0, 0] } else { [1, 1, 0] }, "{log}");
}
