//! Lists each device with its limits and features, and tries a kernel on it.

use std::process::ExitCode;

use oxcl::Feature;
use oxcl::prelude::*;

#[kernel]
fn number(#[each] id: &mut usize) {
    *id = global_id(0);
}

fn try_kernel(dev: &Device) -> oxcl::Result<()> {
    let mut ids = dev.zeros::<usize>(100)?;
    number::launch(dev, 100, &mut ids)?;
    assert!(ids.to_vec()?.into_iter().eq(0..100), "{} gives a wrong answer", dev.name());
    Ok(())
}

fn describe(dev: &Device) {
    let limits = dev.properties();
    let features = |wanted: bool| {
        let features = Feature::ALL.iter().filter(|&&feature| dev.supports(feature) == wanted);
        features.map(Feature::to_string).reduce(|list, name| list + ", " + &name).unwrap_or("nothing".into())
    };
    println!("  kind           {}", limits.kind);
    println!("  platform       {}", limits.platform);
    println!("  version        {}", limits.version);
    println!("  compute units  {}", limits.compute_units);
    println!("  largest group  {} items, within {:?}", limits.max_group_items, limits.max_group_size);
    println!("  local memory   {} KiB", limits.local_memory >> 10);
    if let Some(bytes) = limits.global_memory {
        println!("  global memory  {} MiB, and {} MiB in one buffer", bytes >> 20, limits.max_buffer >> 20);
    }
    println!("  has            {}", features(true));
    println!("  lacks          {}", features(false));
}

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    let mut report = |error: oxcl::Error| {
        eprintln!("devices: {error}");
        status = ExitCode::FAILURE;
    };
    for (index, dev) in Device::all().iter().enumerate() {
        println!("{index}: {}", dev.name());
        describe(dev);
        try_kernel(dev).unwrap_or_else(&mut report);
    }
    match Device::best() {
        Ok(dev) => {
            println!("\nPrograms use {}. Set OXCL_DEVICE to a number above, or to `host`, for another.", dev.name())
        }
        Err(error) => report(error),
    }
    status
}
