//! Large private arrays build quickly, and run or are refused. They never overflow a driver's stack.

use oxcl::prelude::*;
use oxcl::{DeviceKind, Error, Kernel, Result};
use oxcl_tests::device;

/// Rusticl 25 would take half a minute over `= {0}`.
#[kernel]
fn tally(keys: &[u32], #[each] out: &mut u32) {
    let mut counts = [0u32; 8192];
    keys.iter().for_each(|&key| counts[key as usize] += 1);
    *out = counts[8191 - global_id(0)];
}

#[test]
fn a_zeroed_array_starts_as_zeros() -> Result<()> {
    let (dev, mut out) = (device(), device().zeros(3)?);
    tally::launch(dev, 3, &dev.upload(&[8191, 5, 8189, 8191])?, &mut out)?;
    assert_eq!(out.to_vec()?, [2, 0, 1]);
    assert!(!tally::SOURCE.contains("= {0}"), "{}", tally::SOURCE);
    Ok(())
}

#[kernel(N = [200, 2040, 100_000], padded)]
fn relay<const N: usize>(input: &[u32], out: &mut [u32]) {
    let i = global_id(0);
    let mut own = [0u32; N];
    for (k, slot) in own.iter_mut().enumerate() {
        *slot = input[(i + k) % input.len()];
    }
    barrier();
    if i < out.len() {
        out[i] = own[input[i] as usize % N];
    }
}

fn attempt<const N: usize>(items: usize, work: Work) -> Result<()>
where
    relay<N>: Kernel,
{
    let input: Vec<u32> = (0..items as u32).map(|i| i * 7).collect();
    let mut out = device().zeros(items)?;
    relay::<N>::launch(device(), work, &device().upload(&input)?, &mut out)?;
    assert_eq!(out.to_vec()?, (0..items).map(|i| input[(i + input[i] as usize % N) % items]).collect::<Vec<_>>());
    Ok(())
}

#[test]
fn an_array_lives_across_a_barrier() -> Result<()> {
    // The simulator would take minutes, and has no stack to overflow.
    if oxcl_tests::is_simulated() {
        return attempt::<200>(8, 8.into());
    }
    attempt::<2040>(1024, 1024.into())?;
    // A GPU may want that much for each item that it could run, and not only for these.
    match attempt::<100_000>(16, 16.into()) {
        Err(Error::Work { reason, .. }) if device().kind() == DeviceKind::Gpu => {
            assert!(reason.contains("no room for 400"), "{reason}");
        }
        outcome => outcome?,
    }
    for outcome in [attempt::<200>(4096, Work::new(4096).local(4096)), attempt::<2040>(512, Work::new(512).local(512))]
    {
        match outcome {
            Err(Error::Work { reason, .. }) => assert!(reason.contains("is past the limit"), "{reason}"),
            outcome => outcome?,
        }
    }
    Ok(())
}

/// glibc then gives each new thread 2 MiB, and not 8.
#[test]
#[cfg(target_os = "linux")]
fn also_where_the_stack_is_unlimited() {
    // While a loader starts, the variable that lists its drivers is cut up, and a child would inherit that.
    oxcl_tests::device();
    let mut command = std::process::Command::new("sh");
    command.args(["-c", r#"ulimit -s "$(ulimit -H -s)" && exec "$0" an_array_lives_across_a_barrier"#]);
    let output = command.arg(std::env::current_exe().expect("this program has a path")).output().expect("`sh` starts");
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && printed.contains("1 passed"), "{}\n{printed}", output.status);
}
