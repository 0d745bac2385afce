//! Finding the devices, and asking what they are.

use cl3::device::*;
use cl3::platform::{CL_PLATFORM_NAME, CL_PLATFORM_VERSION, get_platform_ids, get_platform_info};

use super::call::{Raw, attempt};
use crate::error::{Error, Result};
use crate::properties::{DeviceKind, Feature, Properties, Subgroups};

const NVIDIA: u32 = 0x10de;
const DOING: &str = "asking about a device";

/// Kept as an address, so that threads can share it. A platform's devices live as long as the process.
#[derive(Clone, Copy)]
pub struct DeviceId(pub(super) usize);

/// Every device that can run kernels. PoCL loses devices if two threads make the first call at once, so make it once.
pub fn discover() -> Vec<(DeviceId, Properties)> {
    let skip = |what: &str, error: &Error| log::info!("found no {what}: {error}");
    let platforms = attempt("listing the platforms", get_platform_ids).inspect_err(|error| skip("OpenCL", error));
    let mut found = Vec::new();
    // Platform by platform, so that a broken one does not hide the others.
    for platform in platforms.unwrap_or_default() {
        let devices = attempt("listing the devices", || get_device_ids(platform, CL_DEVICE_TYPE_ALL));
        for device in devices.inspect_err(|error| skip("device on a platform", error)).unwrap_or_default() {
            let id = DeviceId(device as usize);
            match id.properties() {
                Ok(properties) => found.push((id, properties)),
                Err(error) => log::warn!("skipping a device: {error}"),
            }
        }
    }
    found
}

impl DeviceId {
    pub(super) fn raw(self) -> Raw {
        self.0 as Raw
    }

    fn get<T: From<cl3::info_type::InfoType>>(self, name: u32) -> Result<T> {
        attempt(DOING, || get_device_info(self.raw(), name)).map(T::from)
    }

    fn text(self, name: u32) -> Result<String> {
        Ok(self.get::<String>(name)?.trim().into())
    }

    pub fn properties(self) -> Result<Properties> {
        if self.get::<u32>(CL_DEVICE_AVAILABLE)? == 0 || self.get::<u32>(CL_DEVICE_COMPILER_AVAILABLE)? == 0 {
            return Err(Error::Interop("the device is unavailable, or has no compiler"));
        }
        if (self.get::<u32>(CL_DEVICE_ENDIAN_LITTLE)? != 0) != cfg!(target_endian = "little") {
            return Err(Error::Interop("the device's byte order is not the host's"));
        }
        let platform = self.get::<isize>(CL_DEVICE_PLATFORM)? as Raw;
        let of_platform = |name| attempt(DOING, || get_platform_info(platform, name)).map(String::from);
        let (version, extensions) = (self.text(CL_DEVICE_VERSION)?, self.text(CL_DEVICE_EXTENSIONS)?);
        let has = |wanted: &str| extensions.split_whitespace().any(|extension| extension == wanted);

        // The vendor alone does not tell, since other drivers also run NVIDIA's hardware.
        let nvidia = self.get::<u32>(CL_DEVICE_VENDOR_ID)? == NVIDIA && has("cl_nv_compiler_options");
        let subgroups = if nvidia && self.get::<u32>(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV)? >= 7 {
            Subgroups::Ptx
        } else if of_platform(CL_PLATFORM_NAME)? == "Portable Computing Language" {
            // It emulates each shuffle with barriers, which is slower than doing without.
            Subgroups::None
        } else if has("cl_intel_subgroups") {
            Subgroups::BuiltIn("CL1.2")
        } else if has("cl_khr_subgroup_shuffle") && version.starts_with("OpenCL 2") {
            Subgroups::BuiltIn("CL2.0")
        } else if has("cl_khr_subgroup_shuffle") && !version.starts_with("OpenCL 1") {
            Subgroups::BuiltIn("CL3.0")
        } else {
            Subgroups::None
        };
        let floats = self.get::<u64>(CL_DEVICE_SINGLE_FP_CONFIG)?;
        let features = [
            (Feature::F64, has("cl_khr_fp64")),
            (Feature::Atomics64, has("cl_khr_int64_base_atomics") && has("cl_khr_int64_extended_atomics")),
            (Feature::Subgroups, subgroups != Subgroups::None),
            (Feature::F32Denormals, floats & CL_FP_DENORM != 0),
            (Feature::F32ExactDivision, floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0),
        ];
        let axes = self.get::<Vec<usize>>(CL_DEVICE_MAX_WORK_ITEM_SIZES)?;

        Ok(Properties {
            name: self.text(CL_DEVICE_NAME)?,
            platform: of_platform(CL_PLATFORM_NAME)?,
            version: [of_platform(CL_PLATFORM_VERSION)?, version, self.text(CL_DRIVER_VERSION)?].join(", "),
            kind: match self.get::<u64>(CL_DEVICE_TYPE)? {
                // First, because a simulator claims to be everything.
                types if types & CL_DEVICE_TYPE_CPU != 0 => DeviceKind::Cpu,
                types if types & CL_DEVICE_TYPE_GPU != 0 => DeviceKind::Gpu,
                _ => DeviceKind::Accelerator,
            },
            compute_units: self.get::<u32>(CL_DEVICE_MAX_COMPUTE_UNITS)? as usize,
            max_group_items: self.get(CL_DEVICE_MAX_WORK_GROUP_SIZE)?,
            max_group_size: [0, 1, 2].map(|axis| axes.get(axis).copied().unwrap_or(1)),
            local_memory: self.get::<u64>(CL_DEVICE_LOCAL_MEM_SIZE)? as usize,
            max_buffer: self.get::<u64>(CL_DEVICE_MAX_MEM_ALLOC_SIZE)? as usize,
            global_memory: Some(self.get(CL_DEVICE_GLOBAL_MEM_SIZE)?),
            features: features.into_iter().filter_map(|(feature, present)| present.then_some(feature)).collect(),
            max_id: if self.get::<u32>(CL_DEVICE_ADDRESS_BITS)? < 64 { u32::MAX as usize } else { usize::MAX },
            max_constant_bytes: self.get::<u64>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)? as usize,
            max_constant_arguments: self.get::<u32>(CL_DEVICE_MAX_CONSTANT_ARGS)? as usize,
            subgroups,
            nvidia,
        })
    }
}
