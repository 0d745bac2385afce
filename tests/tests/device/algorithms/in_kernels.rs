//! The part of the library that kernels call.

use oxcl::Result;
use oxcl::prelude::*;
use oxcl::random::{Cmwc, Philox, Random};
use oxcl::text::{self, count_patterns};
use oxcl_tests::device;

use super::{assert_same, random};

#[device]
fn draws(mut generator: impl Random) -> [u64; 5] {
    let (small, large) = (generator.range(10..3_000_000_000), generator.range_u64(7..1 << 40));
    let uniform = generator.uniform_f32().to_bits();
    [small.into(), large, uniform.into(), generator.next_u64(), (0..20).fold(0, |all, _| all ^ generator.next_u64())]
}

#[kernel]
fn draw(seed: u64, #[each] exact: &mut [[u64; 5]; 2], #[each] normal: &mut f32) {
    let stream = global_id(0) as u64;
    *exact = [draws(Philox::new(seed, stream)), draws(Cmwc::new(seed, stream))];
    *normal = Philox::new(seed, stream).normal_f32();
}

#[test]
fn random_numbers_are_the_hosts() -> Result<()> {
    let (mut exact, mut normal) = (device().zeros(50)?, device().zeros(50)?);
    draw::launch(device(), 50, 1 << 50, &mut exact, &mut normal)?;
    for (stream, (exact, normal)) in (0..).zip(exact.to_vec()?.into_iter().zip(normal.to_vec()?)) {
        assert_eq!(exact, [draws(Philox::new(1 << 50, stream)), draws(Cmwc::new(1 << 50, stream))]);
        assert!((normal - Philox::new(1 << 50, stream).normal_f32()).abs() < 1e-4);
    }
    Ok(())
}

/// Seeded strings of two letters, so that matches are frequent and overlap.
fn strings() -> Vec<String> {
    let letters = |bits: u32| (0..bits % 13).map(|at| if bits >> (8 + at) & 1 == 0 { 'a' } else { 'b' }).collect();
    random(60, 30).into_iter().map(letters).collect()
}

fn upload(strings: &[String]) -> Result<(Buffer<u8>, Buffer<usize>)> {
    let mut starts = vec![0];
    strings.iter().for_each(|string| starts.push(starts[starts.len() - 1] + string.len()));
    Ok((device().upload(strings.concat().as_bytes())?, device().upload(&starts)?))
}

#[kernel]
fn search(all: &[u8], starts: &[usize], #[each] found: &mut [usize; 6]) {
    let (string, private) = (&all[starts[global_id(0)]..starts[global_id(0) + 1]], [b'a', b'b', b'a']);
    *found = [
        text::find(string, b"ba").unwrap_or(99),
        text::rfind(string, &private).unwrap_or(99),
        usize::from(text::contains(&private, string)),
        (text::compare(string, &private) as i8 + 1) as usize,
        text::split_once(string, b"bb").map_or(99, |(_, after)| text::common_prefix(after, string)),
        text::find_any(string, b"cb").unwrap_or(99),
    ];
}

#[test]
fn searches_mean_what_strs_do() -> Result<()> {
    let ((all, starts), mut found) = (upload(&strings())?, device().zeros(60)?);
    search::launch(device(), 60, &all, &starts, &mut found)?;
    let expected = |string: &String| {
        let common = |after: &str| after.bytes().zip(string.bytes()).take_while(|(a, b)| a == b).count();
        [
            string.find("ba").unwrap_or(99),
            string.rfind("aba").unwrap_or(99),
            usize::from("aba".contains(string)),
            (string.as_str().cmp("aba") as i8 + 1) as usize,
            string.split_once("bb").map_or(99, |(_, after)| common(after)),
            string.find(['c', 'b']).unwrap_or(99),
        ]
    };
    assert_same(&found.to_vec()?, &strings().iter().map(expected).collect::<Vec<_>>());

    let patterns = ["aa", "", "b", "abab", "aaaaaaaaaaaaaaaaaaaa"];
    let expected = strings().into_iter().flat_map(|string| patterns.map(|pattern| string.matches(pattern).count()));
    assert_same(&count_patterns(&all, &starts, &patterns)?.to_vec()?, &expected.collect::<Vec<_>>());
    assert!(count_patterns(&all, starts.slice(..0), &patterns)?.is_empty());
    Ok(())
}
