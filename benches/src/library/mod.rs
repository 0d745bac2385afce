//! `oxcl::algorithms` on `u32`, beside CUB and Boost.Compute. oxcl's times are by the clock, with the wait for the result.

mod peers;

use oxcl::algorithms::__private::Strategy;
use oxcl::algorithms::{
    group_by_into, histogram, link, map, map_reduce, scan_exclusive, select_into, sort, sort_pairs, sum,
};
use oxcl::prelude::*;
use oxcl::{DeviceKind, Slice};

use crate::harness::{self, Bench, Result, timed};

const JOBS: [&str; 8] = ["sum", "scan", "select", "histogram", "sort", "sort_pairs", "group_by", "link"];
const RUNS: usize = 11;

/// Random numbers, of which `mask` keeps some bits.
#[kernel]
fn generate(mask: u32, #[each] x: &mut u32) {
    let mut z = (global_id(0) as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    *x = (z >> 32) as u32 & mask | !mask;
}

#[kernel]
fn check_scan(x: &[u32], out: &[u32]) {
    let i = global_id(0);
    assert_eq!(out[i], if i == 0 { 0 } else { out[i - 1].wrapping_add(x[i - 1]) });
}

#[kernel]
fn check_sorted(x: &[u32]) {
    assert!(x[global_id(0).saturating_sub(1)] <= x[global_id(0)]);
}

#[kernel]
fn check_links(classes: &[u32], #[each] next: &u32) {
    assert!(*next == u32::MAX || classes[*next as usize] == classes[global_id(0)]);
}

/// Stands for the multiset of the elements that have all these bits.
fn fingerprint(x: Slice<u32>, bits: u32) -> oxcl::Result<u64> {
    map_reduce!(x, 0, [bits: u32], |v: u32| u64::from(v & bits == bits) * u64::from(v).pow(2), |a: u64, b: u64| a.wrapping_add(b))
}

pub fn run(bench: &Bench) -> Result {
    let dev = &bench.dev;
    let is_gpu = dev.kind() == DeviceKind::Gpu;
    let lengths: &[usize] = if is_gpu { &[1 << 28, 1 << 20, 1 << 10] } else { &[1 << 24] };
    let peers = peers::measure(bench, lengths)?;
    println!(
        "{:<10} {:>6} {:>9} {:>9} {:>6} {:>9} {:>6} {:>9} {:>9} {:>8}",
        "ms", "length", "oxcl", "CUB", "ratio", "Boost", "ratio", "all equal", "portable", "scratch"
    );
    for &len in lengths {
        let (random, equal) = (measure(dev, len, u32::MAX)?, measure(dev, len, 0)?);
        let portable = if is_gpu { Strategy::Tiled.force(|| measure(dev, len, u32::MAX))? } else { random };
        for (at, job) in JOBS.into_iter().enumerate() {
            let beside = peers.each_ref().map(|times| match times.get(&(job.into(), len)) {
                Some(peer) => format!("{peer:>9.3} {:>6.2}", random[at].ms / peer),
                None => format!("{:>9} {:>6}", "-", "-"),
            });
            let length = format!("2^{}", len.ilog2());
            println!(
                "{job:<10} {length:>6} {:>9.3} {} {:>9.3} {:>9.3} {:>7.2}%",
                random[at].ms,
                beside.join(" "),
                equal[at].ms,
                portable[at].ms,
                random[at].scratch.max(portable[at].scratch) as f64 / (4 * len) as f64 * 100.0
            );
        }
    }
    if is_gpu && dev.properties().max_buffer >= 12 << 30 {
        let len = (1 << 31) + 12_345;
        println!("{len} elements, checked: {:.1?} ms", measure(dev, len, u32::MAX)?.map(|cost| cost.ms));
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Cost {
    /// The median.
    ms: f64,
    /// The bytes that the device holds after all the runs.
    scratch: usize,
}

type Job<'a> = &'a mut dyn FnMut(&mut Buffer<u32>) -> oxcl::Result<()>;

/// Runs each job, and checks its result.
fn measure(dev: &Device, len: usize, mask: u32) -> Result<[Cost; JOBS.len()]> {
    let (mut x, mut out, mut counts) = (dev.zeros::<u32>(len)?, dev.zeros::<u32>(len)?, dev.zeros::<u32>(256)?);
    generate::launch(dev, len, mask, &mut x)?;
    let x = x.slice(..);
    // Only a sort needs its input afresh. A copy leaves lines in the cache that the next job has to write back.
    let cost = |is_in_place: bool, out: &mut Buffer<u32>, job: Job| -> Result<Cost> {
        dev.release_scratch();
        let once = |_| {
            if is_in_place {
                out.copy_from(x)?;
            }
            dev.finish()?;
            timed(|| Ok(job(out).and_then(|()| dev.finish())?))
        };
        let ms = harness::median((0..RUNS).map(once).collect::<Result<_>>()?) * 1e3;
        Ok(Cost { ms, scratch: dev.release_scratch() })
    };
    let median = |out: &mut Buffer<u32>, job: Job| cost(false, out, job);
    let (mut total, mut kept) = (0, 0);

    let summing = median(&mut out, &mut |_| sum(x).map(|sum| total = sum))?;
    let scanning = median(&mut out, &mut |out| scan_exclusive(x, out))?;
    check_scan::launch(dev, len, x, &out)?;
    assert_eq!(total, out.get(len - 1)?.wrapping_add(x.get(len - 1)?), "the sum");

    let selecting =
        median(&mut out, &mut |out| select_into!(x, &mut *out, |v: u32| v % 2 == 1).map(|count| kept = count))?;
    assert_eq!(fingerprint(out.slice(..kept), 0)?, fingerprint(x, 1)?, "the selection");

    let counting = median(&mut out, &mut |_| histogram(x.cast::<u8>(), &mut counts))?;
    let weight = counts.to_vec()?.into_iter().zip(0..).map(|(count, byte)| u64::from(count) * byte).sum::<u64>();
    assert_eq!(
        weight,
        map_reduce!(x.cast::<u8>(), 0, |byte: u8| u64::from(byte), |a: u64, b: u64| a + b)?,
        "the histogram"
    );

    let sorting = cost(true, &mut out, &mut |out| sort(out))?;
    check_sorted::launch(dev, len, &out)?;
    assert_eq!(fingerprint(out.slice(..), 0)?, fingerprint(x, 0)?, "the sorted keys");

    // Each run moves the values once more, so they are checked after one of their own.
    let mut values = dev.zeros::<u32>(len)?;
    let pairing = cost(true, &mut out, &mut |out| sort_pairs(out, &mut values))?;
    out.copy_from(x)?;
    values.copy_from(x)?;
    sort_pairs(&mut out, &mut values)?;
    check_sorted::launch(dev, len, &values)?;
    assert_eq!(fingerprint(values.slice(..), 0)?, fingerprint(x, 0)?, "the sorted values");

    let classes = map!(x, |v: u32| -> u32 { v >> 24 })?;
    let grouping = median(&mut out, &mut |out| group_by_into(x, &classes, 256, out).map(drop))?;
    check_sorted::launch(dev, len, &map!(&out, |v: u32| -> u32 { v >> 24 })?)?;
    assert_eq!(fingerprint(out.slice(..), 0)?, fingerprint(x, 0)?, "the grouped values");

    let linking = median(&mut out, &mut |_| link(&classes, 256).map(drop))?;
    let links = link(&classes, 256)?;
    check_links::launch(dev, len, &classes, &links.next)?;
    let ends = |indices| map_reduce!(indices, 0, |at: u32| u32::from(at == u32::MAX), |a: u32, b: u32| a + b);
    assert_eq!(ends(&links.heads)? + ends(&links.next)?, 256, "the ends of the lists");
    Ok([summing, scanning, selecting, counting, sorting, pairing, grouping, linking])
}
