//! GPU kernels as ordinary, safe Rust functions, on any OpenCL device.

#![deny(unsafe_code)]

#[cfg(not(target_pointer_width = "64"))]
compile_error!("oxcl needs a 64-bit host, since `usize` has 64 bits in a kernel");

mod backend;
mod buffer;
mod cache;
mod description;
mod device;
mod element;
mod error;
mod fault;
mod host;
#[allow(unsafe_code)]
pub mod interop;
mod launch;
mod ledger;
#[allow(unsafe_code)]
mod opencl;
#[allow(unsafe_code)]
mod os;
mod proof;
mod properties;
mod sync;
mod work;

pub use buffer::{AsSlice, AsSliceMut, Buffer, Pinned, Slice, SliceMut, Transfer};
pub use description::Location;
pub use device::Device;
pub use element::{Element, Value};
pub use error::{Error, Result};
pub use fault::{Fault, FaultKind};
pub use host::{Hazard, HazardAccess, HazardKind};
pub use launch::{Check, Explanation, KernelInfo, Pending};
pub use properties::{DeviceKind, Feature, Properties};
pub use work::{Local, Plan, Size, Work, round_up};

/// What nearly every program needs: `use oxcl::prelude::*;`.
pub mod prelude {
    pub use crate::{Buffer, Device, Local, Work};
}

/// For the code that the macros write. Any of it may change in any release, and using it by hand is not safe.
#[doc(hidden)]
pub mod __private {
    pub use crate::__element as element;
    pub use crate::backend::Argument;
    pub use crate::buffer::Scratch;
    pub use crate::description::*;
    pub use crate::element::bytes::{ByValue, bytes_of};
    pub use crate::launch::{enqueue, explain, info, launch, plan};
    pub use crate::proof::Proof;
    pub use crate::properties::Feature;

    pub mod host {
        pub use crate::host::{Code, generated};
    }
}
