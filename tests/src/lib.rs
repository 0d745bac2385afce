//! What the tests have in common.

use std::sync::LazyLock;

use oxcl::Device;

/// The device that `OXCL_DEVICE` picks, or else the best one.
pub fn device() -> &'static Device {
    static DEVICE: LazyLock<Device> = LazyLock::new(|| Device::best().expect("a device to test on"));
    &DEVICE
}
