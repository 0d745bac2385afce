//! The first programs of a campaign, on the device that `OXCL_DEVICE` picks.

#[allow(warnings, arithmetic_overflow, unconditional_panic, clippy::all)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/slice.rs"));
}

#[allow(warnings, clippy::all)]
mod cooperative {
    include!(concat!(env!("OUT_DIR"), "/cooperative.rs"));
}

/// PoCL takes several seconds to build each of these, so they run on Oclgrind where that is the driver, and otherwise
/// on the host device with another width of sub-group.
#[test]
fn accepted_cooperative_kernels_do_not_diverge() -> oxcl::Result<()> {
    let dev = oxcl::Device::find("oclgrind").unwrap_or_else(|_| oxcl::Device::host());
    assert!(cooperative::KERNELS.len() >= 8);
    assert_eq!(oxcl_fuzz::cooperative::compare(&dev, cooperative::KERNELS)?, [""; 0]);
    Ok(())
}

#[test]
fn random_programs_mean_what_rust_means() -> oxcl::Result<()> {
    let report = oxcl_fuzz::compare(&oxcl::Device::best()?, generated::BATCHES)?;
    assert!(report.mismatches.is_empty(), "{report}");
    assert!(report.faults > 0 && report.faults < report.cases / 2, "{report}");
    Ok(())
}
