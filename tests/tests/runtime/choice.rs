//! Choosing a device, and leaving the process.

use oxcl::prelude::*;
use oxcl::{Error, Feature, Result};
use oxcl_tests::device;

use crate::support::{add, child, driver, folder, log_of, role};

#[test]
fn a_device_is_found_by_kind_index_or_name() -> Result<()> {
    assert_eq!((Device::find("HOST")?.name(), Device::find("Host-Checked")?.name()), ("host", "host-checked"));
    for (index, dev) in Device::all().into_iter().enumerate() {
        assert_eq!(Device::find(&index.to_string())?, dev);
        assert_eq!(Device::find(&dev.kind().to_string())?.kind(), dev.kind());
        assert_eq!(Device::find(&dev.name()[1..].to_uppercase())?.name(), dev.name());
        assert_eq!(Device::find(&dev.properties().platform)?.properties().platform, dev.properties().platform);
    }
    for wanted in ["abacus", &Device::all().len().to_string()] {
        let error = Device::find(wanted).unwrap_err().to_string();
        assert!(error.contains(wanted) && Device::all().iter().all(|dev| error.contains(dev.name())), "{error}");
    }
    assert!(matches!(Device::host_with_subgroups(65), Err(Error::Setting { .. })));
    assert!(
        Device::host_with_subgroups(64)?.supports(Feature::Subgroups) && !Device::host().supports(Feature::Subgroups)
    );
    Ok(())
}

#[test]
fn the_environment_picks_the_device() {
    if role().is_some() {
        return eprintln!("picked {:?}", Device::best());
    }
    let run = |settings: &[(&str, &str)]| {
        let mut command = child(module_path!(), "the_environment_picks_the_device", "pick");
        log_of(command.env_remove("OXCL_DEVICE").envs(settings.iter().copied()).output())
    };
    assert!(run(&[("OXCL_DEVICE", "host-checked")]).contains("Ok(Device(\"host-checked\"))"));
    assert!(run(&[("OXCL_DEVICE", "abacus")]).contains("no device matches `abacus`"));
    assert!(run(&[("OXCL_DEVICE", "host"), ("OXCL_HOST_SUBGROUP", "0")]).contains("must be a number from 1 to 64"));
    if cfg!(target_os = "linux") {
        let no_drivers = folder();
        let log = run(&[("OCL_ICD_VENDORS", no_drivers.path().to_str().unwrap()), ("OCL_ICD_FILENAMES", "")]);
        assert!(log.contains("kernels run on the host") && log.contains("Ok(Device(\"host\"))"), "{log}");
    }
}

#[test]
fn a_process_can_end_with_launches_in_flight() -> Result<()> {
    let Some(way) = role() else {
        for way in driver("ending with launches in flight").map_or(&[][..], |_| &["return", "exit"]) {
            let mut command = child(module_path!(), "a_process_can_end_with_launches_in_flight", way);
            // So that PoCL is still compiling for this group size when the process ends.
            log_of(command.env("POCL_KERNEL_CACHE", "0").env("OXCL_CACHE_DIR", "off").output());
        }
        return Ok(());
    };
    let mut x = device().zeros(1 << 16)?;
    (0..20).try_for_each(|_| add::launch(device(), x.len(), 1, &mut x))?;
    if way == "exit" {
        std::process::exit(0);
    }
    Ok(())
}
