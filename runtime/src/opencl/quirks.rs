//! All that differs between drivers. This is the only file that knows one from another.

use super::report::{Report, version_after};

use crate::properties::DeviceKind;
use crate::{os, settings};

const AMD: u32 = 0x1002;
const INTEL: u32 = 0x8086;
/// The stack of a thread of Intel's CPU runtime, and the most that is counted on elsewhere.
const LARGE_STACK: usize = 8 << 20;
/// The stack of a thread that Rust starts.
const SMALL_STACK: usize = 2 << 20;

/// The limits, faults and habits of one driver on one device, beyond what users see in its `Properties`.
#[derive(Clone, Copy, Debug)]
pub struct Quirks {
    pub subgroups: Subgroups,
    pub matrix_units: MatrixUnits,
    /// Whether the driver's compiler repeats a load after a barrier, though the memory may have changed. PoCL 7's does.
    pub repeats_loads: bool,
    /// The most regions between barriers that the driver's optimiser survives.
    ///
    /// The pass `ReduceCrossBarrierValues` of Intel's CPU compiler holds a reference into a table of regions while it adds to that
    /// table, which first moves at its 48th entry. The optimiser makes a few regions of its own, and unrolling multiplies them.
    pub max_regions: Option<usize>,
    /// Whether the driver fails on branches that are nested deeply, as early exits make them. llvmpipe does.
    pub limits_nesting: bool,
    /// Whether the driver spoils a constant that is the alternative to a converted small integer. Rusticl does, on any device.
    pub moves_conversions: bool,
    /// Whether the driver's exponential functions have undefined behaviour for a NaN that its optimiser can see. PoCL 3.1's do.
    pub loses_constant_nan: bool,
    /// Whether the driver's assembler gets some tests of a clamped integer wrong. NVIDIA's does for an H100 and a B200.
    pub miscompares_clamps: bool,
    /// Whether `printf` rounds a `double` to `float` unless its conversion has an `l`. PoCL 3.1's does.
    pub printf_needs_l: bool,
    /// Whether a loop over a slice is faster if the compiler knows that the slice starts its buffer.
    pub offsets_are_slow: bool,
    /// Whether the driver's optimiser keeps the branches by which clang ends variables' lives on the way out of nested loops.
    pub lifetimes_slow_exits: bool,
    /// Whether work-items run one after another on a processor for which a branch that is never taken is almost free.
    pub serial_items: bool,
    /// Whether a volatile load or store is atomic and reaches every work-item, as on a CPU of 64 bits.
    pub has_plain_atomics: bool,
    /// Whether `fmin`, `fmax` and the functions that round take many instructions where the processor needs one or two.
    pub has_slow_library: bool,
    /// Whether a kernel's largest group is the same for all of its texts.
    pub limits_ignore_code: bool,
    /// The registers of a compute unit, if the driver understates a kernel's largest group.
    ///
    /// NVIDIA's says 256 of every kernel, runs as many items as the registers allow, and refuses the rest.
    pub registers: Option<usize>,
    /// Whether the driver's compiler shares the processor with its kernels, or runs again in the first launch with each size
    /// of group.
    pub builds_slow_kernels: bool,
    /// Whether the device is a simulator, whose times say nothing.
    pub is_simulated: bool,

    /// The largest id that a work-item can have.
    pub max_id: usize,
    pub max_offset: usize,
    /// The most that a kernel's arguments may take together.
    pub max_argument_bytes: usize,
    /// The most local memory that a kernel may declare, if the driver understates it. NVIDIA's reports 48 KiB for an H100.
    pub max_declared_local_kib: Option<u8>,
    pub max_constant_bytes: usize,
    pub max_constant_arguments: usize,
    /// The stack that holds the private memory of a whole group, where a CPU thread runs it. Overflowing it kills the process.
    pub stack_bytes: Option<usize>,
    /// The most private memory that a work-item can have.
    ///
    /// NVIDIA's driver sets it aside for as many as the GPU can run at once. If a launch that has had to wait finds no room, it is
    /// a later command that fails.
    pub max_private_bytes: usize,

    /// Whether a fill keeps its place in the queue only if it is asked for an event, as on Apple's driver.
    pub fill_needs_event: bool,
    /// The unit of an event's times. On Apple silicon they are in the system's ticks.
    pub nanoseconds_per_tick: f64,
    /// Whether this is Oclgrind, with its check for uninitialised values on.
    pub tracks_uninitialised: bool,
    /// Roughly how many `float`s a compute unit works on at once. Vendors mean different things by such a unit.
    pub lanes_per_unit: usize,
}

/// Where a device's sub-groups come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subgroups {
    /// Each work-item is one.
    None,
    /// NVIDIA's warps, through inline assembly.
    Ptx,
    /// OpenCL's functions, which need this version of its C.
    BuiltIn { language: &'static str },
    /// OpenCL's functions, but for a shuffle through AMD's instruction `ds_bpermute`, which reaches this many lanes.
    Bpermute { language: &'static str, lanes: usize },
}

/// Which instructions reach a device's matrix units. Only NVIDIA's are used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatrixUnits {
    None,
    /// `mma.sync`, with `ldmatrix` and `cp.async`.
    Warps,
    /// The instructions of `Warps`, and `wgmma`.
    Warpgroups,
}

impl Quirks {
    pub fn of(device: &Report) -> Self {
        let (is_cpu, is_gpu) = (device.kind() == DeviceKind::Cpu, device.kind() == DeviceKind::Gpu);
        // The vendor alone does not tell, since other drivers also run each vendor's hardware.
        let is_nvidia = device.compute_capability.is_some();
        let is_intel = device.platform.starts_with("Intel");
        let is_apple = device.platform == "Apple";
        // llvmpipe runs on the CPU, whatever it has been told to call itself.
        let is_llvmpipe = device.name.starts_with("llvmpipe");
        // PoCL's name can be changed by the user, and its version cannot.
        let pocl = version_after("PoCL ", &device.platform_version).map(|(major, _)| major);
        // Intel's GPUs get their offsets and global sizes cut to 32 bits, with no error.
        let has_small_ids = device.address_bits < 64 || is_gpu && device.vendor_id == INTEL;
        let max_id = if has_small_ids { u32::MAX as usize } else { usize::MAX };
        Self {
            subgroups: if pocl.is_some() { Subgroups::None } else { Subgroups::of(device) },
            matrix_units: MatrixUnits::of(device).min(MatrixUnits::allowed()),
            repeats_loads: is_cpu && pocl == Some(7),
            max_regions: (is_cpu && is_intel).then_some(40),
            limits_nesting: is_llvmpipe,
            moves_conversions: device.platform == "rusticl",
            loses_constant_nan: is_cpu && pocl.is_some_and(|major| major < 7),
            miscompares_clamps: device.compute_capability >= Some(9),
            printf_needs_l: pocl.is_some_and(|major| major < 7),
            offsets_are_slow: is_nvidia,
            lifetimes_slow_exits: is_nvidia,
            serial_items: is_cpu && pocl.is_some(),
            has_plain_atomics: is_cpu && pocl.is_some() && device.address_bits == 64,
            has_slow_library: is_cpu && pocl.is_some(),
            limits_ignore_code: is_nvidia || is_cpu,
            registers: is_nvidia.then_some(65_536),
            builds_slow_kernels: is_cpu || is_llvmpipe || pocl.is_some(),
            is_simulated: device.name.starts_with("Oclgrind"),

            max_id,
            // NVIDIA's kernels get the offset in a signed register of 32 bits.
            max_offset: if is_nvidia { i32::MAX as usize } else { max_id },
            max_argument_bytes: device.max_argument_bytes,
            max_declared_local_kib: (device.compute_capability == Some(9)).then_some(227),
            max_constant_bytes: device.max_constant_bytes,
            max_constant_arguments: device.max_constant_arguments,
            stack_bytes: match &*device.name {
                _ if is_cpu && is_intel => Some(LARGE_STACK),
                // These two devices of PoCL run a kernel on the thread that launches it.
                name if name.starts_with("basic") || name.starts_with("cpu-minimal") => Some(SMALL_STACK),
                _ if is_cpu || is_llvmpipe => Some(os::default_stack().min(LARGE_STACK)),
                _ => None,
            },
            max_private_bytes: device.compute_capability.map_or(usize::MAX, |generation| {
                // Where the GPUs of a generation differ this is the least, so that nothing is refused that would run.
                let items_per_unit = match generation {
                    7 => 1024,
                    8 | 11.. => 1536,
                    _ => 2048,
                };
                (device.global_memory / (device.compute_units.max(1) as u64 * items_per_unit)).min(512 << 10) as usize
            }),

            fill_needs_event: is_apple,
            nanoseconds_per_tick: if is_apple && is_gpu { os::nanoseconds_per_tick() } else { 1.0 },
            tracks_uninitialised: device.name.starts_with("Oclgrind")
                && settings::value("OCLGRIND_UNINITIALIZED").is_some_and(|value| value == "1"),
            lanes_per_unit: match device.vendor_id {
                _ if !is_gpu => 1,
                _ if is_nvidia => 128,
                AMD => 64,
                INTEL => 8,
                _ => 32,
            },
        }
    }
}

impl MatrixUnits {
    fn of(device: &Report) -> Self {
        match device.compute_capability {
            Some(9) => Self::Warpgroups,
            Some(8..) => Self::Warps,
            _ => Self::None,
        }
    }

    fn allowed() -> Self {
        match settings::value("OXCL_MATRIX_UNITS").as_deref() {
            Some("off") => Self::None,
            Some("warps") => Self::Warps,
            Some(value) => {
                log::warn!("ignoring OXCL_MATRIX_UNITS={value}, which is neither `off` nor `warps`");
                Self::Warpgroups
            }
            None => Self::Warpgroups,
        }
    }
}

impl Subgroups {
    /// This is not called for PoCL, which emulates each shuffle with barriers. That is slower than doing without.
    fn of(device: &Report) -> Self {
        let language = match version_after("OpenCL ", &device.version) {
            Some((2, _)) => Some("CL2.0"),
            Some((3.., _)) => Some("CL3.0"),
            _ => None,
        };
        // AMD's older compiler, for HSAIL, has no way to name the instruction.
        let is_amd_clang = device.vendor_id == AMD && device.driver_version.contains(",LC)");
        match language {
            _ if device.compute_capability >= Some(7) => Self::Ptx,
            _ if device.has("cl_intel_subgroups") => Self::BuiltIn { language: "CL1.2" },
            Some(language) if device.has("cl_khr_subgroup_shuffle") => Self::BuiltIn { language },
            Some(language) if is_amd_clang && device.has("cl_khr_subgroups") => match &*device.name {
                name if name.starts_with("gfx8") || name.starts_with("gfx9") => Self::Bpermute { language, lanes: 64 },
                // From gfx10 on, the instruction stays within each half of a sub-group of 64.
                name if name.starts_with("gfx1") => Self::Bpermute { language, lanes: 32 },
                _ => Self::None,
            },
            _ => Self::None,
        }
    }
}
