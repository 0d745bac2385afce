//! A kernel's C, and the macros that adapt it to a driver and to a launch.

use std::fmt;

/// A *text*: one translation unit of a kernel's C. The runtime builds it as it is, and chooses only the options.
///
/// Every kernel has a *checked* text, which suits any launch. The *fast* one is for launches that prove every
/// [claim](crate::proof), the *partial* one for those that prove some, and the [coarse](crate::Coarse) one for tuning.
#[derive(Clone, Copy, Debug)]
pub struct Text<Source, Bytes> {
    pub source: Source,
    /// The switches that the text reads. Defining another would change nothing.
    pub switches: Switches,
    /// How many regions the text's barriers cut it into. One starts at each barrier, and wherever paths from two
    /// regions join.
    pub regions: usize,
    /// The [`Integer`](crate::Integer)s that the text can have as constants, encoded.
    pub integers: Bytes,
}

macro_rules! switches {
    ($($(#[$doc:meta])* $switch:ident = $name:literal,)*) => {
        /// A macro that the runtime may define with `-D`. It prints as its name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Switch {
            $($(#[$doc])* $switch,)*
        }

        impl Switch {
            pub const ALL: &[Self] = &[$(Self::$switch),*];
        }

        impl fmt::Display for Switch {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self {
                    $(Self::$switch => $name,)*
                })
            }
        }
    };
}

switches! {
    /// The mask of the claims that the launch has not proved. A partial text does not build without it.
    Unproved = "OXCL_UNPROVED",
    /// The address space of `#[constant]` parameters, if it is not `__constant`.
    Constant = "OXCL_CONSTANT",
    /// Every slice starts its buffer.
    NoOffsets = "OXCL_NO_OFFSETS",
    /// The launch is as most are. Every slice starts at a multiple of the widest vector that divides its elements. If there is an
    /// `#[each]`, the work has no offset, and only [`Facts::dimensions`](crate::Facts::dimensions).
    Regular = "OXCL_REGULAR",
    /// The mask of the text's integers that are constants. The bits of each are in a macro of this name, `_` and its number.
    /// Every buffer starts at a multiple of [`VECTOR_BYTES`](crate::VECTOR_BYTES).
    Known = "OXCL_KNOWN",
    /// How many of the kernel's items each work-item runs. A coarse text does not build without it.
    Items = "OXCL_ITEMS",
    /// The dimension along which a work-item's items lie, in a coarse text.
    Axis = "OXCL_AXIS",
    /// Each large value is passed in a buffer of its own.
    LargeInBuffers = "OXCL_LARGE_IN_BUFFERS",
    /// NVIDIA's assembly can be used, for sub-groups and for atomic loads and stores.
    Ptx = "OXCL_PTX",
    /// NVIDIA's matrix units can be used by single warps, and so can its asynchronous copies.
    MatrixUnits = "OXCL_MATRIX_UNITS",
    /// NVIDIA's matrix units can be used by groups of four warps. The program traps, unless each [`WARPGROUP_MARK`] is
    /// taken out of its PTX.
    Warpgroups = "OXCL_WARPGROUPS",
    /// OpenCL's functions for sub-groups can be used.
    Subgroups = "OXCL_SUBGROUPS",
    /// A shuffle is AMD's instruction, which reaches this many lanes.
    Bpermute = "OXCL_BPERMUTE",
    /// The device runs work-items one after another. So a loop tests an index that it has loaded by a branch, and not by
    /// clamping it. A fault leaves nested loops at once, and a short stack is filled at once.
    SerialItems = "OXCL_SERIAL_ITEMS",
    /// The kernel starts with a loop that keeps PoCL 7 from repeating loads.
    KeepLoads = "OXCL_KEEP_LOADS",
    /// Loops that hold a barrier are not unrolled.
    FewBarriers = "OXCL_FEW_BARRIERS",
    /// A body with many early exits is made a loop, so that they are not nested.
    FlatExits = "OXCL_FLAT_EXITS",
    /// The optimiser is kept from moving the conversion of a small integer.
    HideConversions = "OXCL_HIDE_CONVERSIONS",
    /// A function that jumps out of nested loops keeps clang from marking where its variables' lives end.
    NoLifetimes = "OXCL_NO_LIFETIMES",
    /// A volatile load or store of an integer is atomic, and all work-items see it.
    PlainAtomics = "OXCL_PLAIN_ATOMICS",
    /// The text has its own `fmin`, `fmax` and functions that round, since the driver's are slow.
    SlowLibrary = "OXCL_SLOW_LIBRARY",
    /// The optimiser is kept from seeing that the argument of an exponential function is a NaN.
    KeepNan = "OXCL_KEEP_NAN",
    /// `printf` gets an `l` for a `double`.
    PrintfL = "OXCL_PRINTF_L",
}

/// The text that stands before each instruction that NVIDIA's driver accepts in a binary, but not in a source.
pub const WARPGROUP_MARK: &str = "trap; // sm_90a: ";

/// A set of switches, with one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Switches(pub u32);

impl Switches {
    pub fn insert(&mut self, switch: Switch) {
        self.0 |= 1 << switch as u32;
    }

    pub fn contains(self, switch: Switch) -> bool {
        self.0 & 1 << switch as u32 != 0
    }
}
