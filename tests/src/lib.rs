//! What the tests have in common.

mod manual;

use std::io::Write;
use std::sync::LazyLock;

use oxcl::Device;

/// The device that `OXCL_DEVICE` picks, or else the best one.
pub fn device() -> &'static Device {
    static DEVICE: LazyLock<Device> = LazyLock::new(|| Device::best().expect("a device to test on"));
    &DEVICE
}

/// Whether the device is Oclgrind, which is slow and takes only one thread at a time.
pub fn is_simulated() -> bool {
    device().name().contains("Oclgrind")
}

/// Says that this machine lacks what a test needs, past the capture of a test's output. In CI that is a failure.
pub fn not_run(what: &str, why: &str) {
    assert!(std::env::var_os("OXCL_TEST_EVERYTHING").is_none(), "cannot run {what}: {why}");
    not_on_this_device(what, why);
}

/// Says that a test cannot apply to the device, even in CI, which runs it on another.
pub fn not_on_this_device(what: &str, why: &str) {
    writeln!(std::io::stderr(), "NOT RUN: {what} ({why})").expect("standard error is open");
}
