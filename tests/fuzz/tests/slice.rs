//! The first programs of a campaign, on the device that `OXCL_DEVICE` picks.

#[allow(warnings, arithmetic_overflow, unconditional_panic, clippy::all)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/slice.rs"));
}

#[test]
fn random_programs_mean_what_rust_means() -> oxcl::Result<()> {
    let report = oxcl_fuzz::compare(&oxcl::Device::best()?, generated::BATCHES)?;
    assert!(report.mismatches.is_empty(), "{report}");
    assert!(report.faults > 0 && report.faults < report.cases / 2, "{report}");
    Ok(())
}
