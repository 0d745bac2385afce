//! `linalg` beside cuBLAS, and the example of attention beside PyTorch's fused kernel.
//!
//! Both sides multiply random numbers from -1 to 1, and are timed by the host's clock over a run of calls.

#[path = "../../../examples/matrices/attention/kernel.rs"]
mod attention;
mod weights;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use half::{bf16, f16};
use oxcl::linalg::{self, Real, Transpose};
use oxcl::prelude::*;
use oxcl::tile::Scalar;
use oxcl::{Kernel, Number};

use crate::harness::{Bench, Result, median, random, timed};

/// A batch of `count` products of a shape.
type Shape = (usize, (usize, usize, usize));

fn value<T: Scalar>(seed: u32, at: usize) -> T {
    let bits = (at as u32).wrapping_add(seed.wrapping_mul(0x9e37_79b9)).wrapping_mul(0x85eb_ca6b);
    let bits = (bits ^ bits >> 15).wrapping_mul(0xc2b2_ae35);
    T::from_sum((((bits ^ bits >> 13) >> 8) as f32 / (1 << 23) as f32 - 1.0).cast())
}

#[kernel(T = [f16, bf16, f32, f64])]
fn fill<T: Scalar>(seed: u32, #[each] x: &mut T) {
    *x = value(seed, global_id(0));
}

fn filled<T: Scalar>(dev: &Device, seed: u32, len: usize) -> Result<Buffer<T>>
where
    fill<T>: Kernel,
{
    let mut buffer = dev.uninit(len)?;
    fill::<T>::launch(dev, len, seed, &mut buffer)?;
    Ok(buffer)
}

fn exact<T: Scalar>(seed: u32, at: usize) -> f64 {
    value::<T>(seed, at).to_sum().cast()
}

/// The two sides of one table.
struct Comparison<'a> {
    bench: &'a Bench,
    peer: Option<Child>,
    /// How long each job runs before it is timed.
    settling: Duration,
}

impl Comparison<'_> {
    /// Prints one row. `job` and the numbers are a line for the peer.
    fn row(
        &mut self,
        job: &str,
        ty: &str,
        (count, (m, k, n)): Shape,
        flops: f64,
        mut call: impl FnMut() -> Result,
    ) -> Result {
        let dev = &self.bench.dev;
        let mut time = |calls: u32| {
            timed(|| (0..calls).try_for_each(|_| call()).and_then(|()| Ok(dev.finish()?))).map(|time| time / calls)
        };
        time(1)?;
        // The choice among shapes is made on these calls.
        let start = Instant::now();
        while start.elapsed() < self.settling {
            time(4)?;
        }
        // A GPU slows down under seconds of full load, which the peer has not had.
        std::thread::sleep(self.settling / 4);
        time(4)?;
        let calls = (0.008 / time(1)?.as_secs_f64()).clamp(2.0, 100.0) as u32;
        let ours = median((0..6).map(|_| time(calls)).collect::<Result<Vec<_>>>()?.split_off(1));
        let name = format!("{job}, {ty}, {count} of {m} × {k} × {n}");
        print!("{name:<48}{:>10.4}{:>10.1}", ours * 1e3, flops / ours / 1e12);
        match self.ask(&format!("{job} {ty} {calls} {count} {m} {k} {n}")) {
            Some(theirs) => println!("{:>10.4}{:>10.1}{:>8.2}", theirs * 1e3, flops / theirs / 1e12, theirs / ours),
            None => println!("{:>10}", "not run"),
        }
        Ok(())
    }

    fn ask(&mut self, job: &str) -> Option<f64> {
        let (peer, mut answer) = (self.peer.as_mut()?, String::new());
        writeln!(peer.stdin.as_mut()?, "{job}").ok()?;
        BufReader::new(peer.stdout.as_mut()?).read_line(&mut answer).ok()?;
        answer.trim().parse().ok()
    }

    fn product<T: Real>(&mut self, ty: &str, shape @ (count, (m, k, n)): Shape, transpose: Transpose) -> Result
    where
        fill<T>: Kernel,
    {
        let dev = &self.bench.dev;
        let (a, b) = (filled::<T>(dev, 1, count * m * k)?, filled::<T>(dev, 2, count * k * n)?);
        let mut c = dev.zeros(count * m * n)?;
        let job = if transpose == Transpose::B { "transposed" } else { "product" };
        let call = || Ok(linalg::matmul_batched(&a, &b, &mut c, count, (m, k, n), transpose)?);
        self.row(job, ty, shape, 2.0 * (count * m * k * n) as f64, call)?;

        for at in random(3).take(12).map(|bits| bits as usize % c.len()).chain([c.len() - 1]) {
            let (row, matrix, column) = (at / n, at / (m * n), at % n);
            let right =
                |i: usize| matrix * k * n + if transpose == Transpose::B { column * k + i } else { i * n + column };
            let expected: f64 = (0..k).map(|i| exact::<T>(1, row * k + i) * exact::<T>(2, right(i))).sum();
            let found: f64 = c.get(at)?.to_sum().cast();
            let tolerance = if size_of::<T>() == 2 { 4e-3 * expected.abs() } else { 0.0 } + 1e-6 * k as f64;
            if found.is_nan() || (found - expected).abs() > tolerance {
                return Err(format!("element {at} is {found}, and not {expected}").into());
            }
        }
        Ok(())
    }

    fn attention(&mut self, count: usize, length: usize) -> Result {
        use attention::HEAD;
        let (dev, len) = (&self.bench.dev, count * length * HEAD);
        let (queries, keys, values) = (&filled(dev, 1, len)?, &filled(dev, 2, len)?, &filled(dev, 3, len)?);
        let (heads, mut out) = (attention::Heads { queries, keys, values, length }, dev.zeros(len)?);
        let call = || Ok(attention::enqueue(dev, &heads, &mut out).map(drop)?);
        self.row("attention", "f16", (count, (length, HEAD, length)), 4.0 * (len * length) as f64, call)?;

        let (query, rows) = (len - HEAD, (len - length * HEAD..len).step_by(HEAD));
        let dot = |key: usize| (0..HEAD).map(|i| exact::<f16>(1, query + i) * exact::<f16>(2, key + i)).sum::<f64>();
        let weights: Vec<f64> = rows.clone().map(|key| (dot(key) / (HEAD as f64).sqrt()).exp()).collect();
        let mixed: f64 = rows.zip(&weights).map(|(row, weight)| weight * exact::<f16>(3, row)).sum();
        let (found, expected) = (out.get(query)?.to_f64(), mixed / weights.iter().sum::<f64>());
        if (found - expected).abs() < 2e-4 {
            Ok(())
        } else {
            Err(format!("attention gave {found}, and not {expected}").into())
        }
    }
}

pub fn run(bench: &Bench) -> Result {
    let mut python = Command::new("python3");
    python
        .args(["-c", include_str!("peer.py")])
        .envs(bench.environment.clone())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let peer = bench.dev.properties().platform.contains("NVIDIA").then(|| python.spawn().ok()).flatten();
    let is_tuned = std::env::var_os("OXCL_TUNE").is_none_or(|value| value != "off");
    let mut comparison = Comparison { bench, peer, settling: Duration::from_secs(if is_tuned { 4 } else { 0 }) };
    let cube = |side: usize| (1, (side, side, side));
    let (side, wide, neither) = (bench.size(4096, 256), bench.size(16384, 2048), Transpose::Neither);

    println!("{:<48}{:>10}{:>10}{:>10}{:>10}{:>8}", "", "oxcl, ms", "TFLOP/s", "peer, ms", "TFLOP/s", "share");
    for shape in [cube(side), cube(2 * side)] {
        comparison.product::<f16>("f16", shape, neither)?;
        comparison.product::<bf16>("bf16", shape, neither)?;
    }
    comparison.product::<f16>("f16", cube(side), Transpose::B)?;
    comparison.product::<f32>("f32", cube(side), neither)?;
    if bench.dev.supports(oxcl::Feature::F64) {
        comparison.product::<f64>("f64", cube(side), neither)?;
    }
    for shape in [cube(side + 1), (1, (wide, side, 64)), (1, (wide, 64, side)), (side / 4, (128, 128, 128))] {
        comparison.product::<f16>("f16", shape, neither)?;
    }
    comparison.product::<f32>("f32", (1, (wide, wide, 1)), neither)?;
    comparison.product::<f16>("f16", (1, (wide, wide, 1)), neither)?;
    comparison.attention(bench.size(32, 2), side)?;
    if let Some(mut peer) = comparison.peer {
        peer.wait()?;
    }
    weights::run(bench)
}
