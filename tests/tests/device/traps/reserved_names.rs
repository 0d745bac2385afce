//! Guards against everyday Rust names reaching OpenCL C, where they are keywords, types or built-ins.

use oxcl::prelude::*;

#[device]
#[repr(C)]
#[derive(Clone, Copy)]
struct Bias {
    global: i32,
    constant: i32,
    signed: i32,
}

#[device]
fn dot(kernel: &[i32], private: &[i32]) -> i32 {
    let mut int = 0;
    for register in 0..kernel.len() {
        int += kernel[register] * private[register];
    }
    int
}

#[kernel]
fn step(default: Bias, kernel: &[i32], read_only: &[i32], write_only: &mut [i32]) {
    let get_global_id = global_id(0);
    let half = kernel.len() / 2;
    let local = &read_only[get_global_id..get_global_id + kernel.len()];
    let (short, long) = (local[half], dot(kernel, local));
    let float4 = default.global * long + default.constant * short;
    write_only[global_id(0)] = float4 + default.signed;
}

#[test]
fn agrees_with_the_host() -> oxcl::Result<()> {
    let signal: Vec<i32> = (0..50).map(|i| i * i % 23 - 11).collect();
    let dev = Device::best()?;
    let (taps, input) = (dev.upload(&[1, -2, 5])?, dev.upload(&signal)?);
    let mut output = dev.zeros::<i32>(48)?;
    let bias = Bias { global: 3, constant: 1000, signed: -7 };
    step::launch(&dev, 48, bias, &taps, &input, &mut output)?;
    let filtered = |w: &[i32]| 3 * (w[0] - 2 * w[1] + 5 * w[2]) + 1000 * w[1] - 7;
    assert_eq!(output.to_vec()?, signal.windows(3).map(filtered).collect::<Vec<_>>());
    Ok(())
}
