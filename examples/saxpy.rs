//! `y = a * x + y`, for a prime number of elements.

use oxcl::prelude::*;

#[kernel]
fn saxpy(a: f32, x: &[f32], y: &mut [f32]) {
    let i = global_id(0);
    y[i] += a * x[i];
}

fn main() -> oxcl::Result<()> {
    let n = 100_003;
    let ramp: Vec<f32> = (0..n).map(|i| i as f32).collect();

    let dev = Device::best()?;
    let x = dev.upload(&ramp)?;
    let mut y = dev.filled(n, 0.5f32)?;
    saxpy::launch(&dev, n, 2.0, &x, &mut y)?;

    let plan = saxpy::plan(&dev, n)?;
    println!("device: {}", dev.name());
    println!("plan:   {n} items run as {} groups of {}", plan.groups[0], plan.local[0]);

    assert!(y.to_vec()?.into_iter().eq(ramp.iter().map(|x| 0.5 + 2.0 * x)), "the device and the host disagree");
    println!("result: y[{}] = {}, and all {n} values equal the host's", n - 1, y.get(n - 1)?);
    Ok(())
}
