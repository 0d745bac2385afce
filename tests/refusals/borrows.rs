use oxcl::prelude::*;

#[kernel]
fn copy(from: &[u32], to: &mut [u32]) {
    to[global_id(0)] = from[global_id(0)];
}

fn aliased_arguments(dev: &Device, mut x: Buffer<u32>) -> oxcl::Result<()> {
    copy::launch(dev, 4, &x, &mut x)?;
    copy::launch(dev, 4, x.slice(..4), x.slice_mut(2..))?;
    x.copy_from(&x)
}

fn host_memory_used_during_a_transfer(dev: &Device, mut x: Buffer<u32>) -> oxcl::Result<()> {
    let (source, target) = (dev.pinned(4)?, dev.pinned(4)?);
    let upload = x.start_write(source)?;
    drop(source);
    let download = x.start_read(target)?;
    println!("{}", target[0]);
    upload.wait().and(download.wait()).map(drop)
}

fn slice_that_outlives_its_buffer(x: Buffer<u32>) -> oxcl::Result<u32> {
    let part = x.slice(1..);
    drop(x);
    part.get(0)
}

fn wrong_arguments(dev: &Device, x: Buffer<u32>, y: Buffer<u32>) -> oxcl::Result<()> {
    copy::launch(dev, 4, &x, &y)?;
    dev.upload(&[true]).map(drop)
}

fn main() {}
