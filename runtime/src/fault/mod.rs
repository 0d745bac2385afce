//! A panic on the device.

mod message;

use std::fmt;

use crate::description::{Description, Location, SiteKind};
use crate::error::Error;
use crate::work::Plan;

/// What a work-item did that would panic in Rust, and where. It prints like a panic.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The kernel's name.
    pub kernel: &'static str,
    /// The line of Rust that failed.
    pub location: Location,
    /// What sort of fault it is.
    pub kind: FaultKind,
    /// What Rust's panic would say.
    pub message: String,
    /// The work-item's `global_id`. If several failed, it is any one of them.
    pub item: [usize; 3],
    /// Whether the work-item lies outside the work, and ran only to fill its group.
    pub padding: bool,
    /// How many later launches faulted at the same place, unobserved, and are reported with this one.
    pub repeats: usize,
    dimensions: usize,
}

/// What sort of [`Fault`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// An index past the end of an array or slice.
    Index {
        /// The index.
        index: usize,
        /// The length.
        len: usize,
    },
    /// Division by zero, or `MIN / -1`.
    Division,
    /// Anything else: a bad range, a failed assertion, `unwrap` on `None`, `panic!`.
    Panic,
}

/// What a faulting work-item leaves behind.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    /// An index into the kernel's sites.
    pub site: usize,
    pub item: [usize; 3],
    /// The zero-extended bits of the message's values.
    pub values: [u64; 4],
}

impl Record {
    /// The size of `oxcl_fault` in C.
    pub const BYTES: usize = 64;

    /// Reads an `oxcl_fault`, unless it is still blank.
    pub fn decode(bytes: &[u8; Self::BYTES]) -> Option<Self> {
        let [site, _, ..] = bytes.as_chunks().0 else { return None };
        let site = u32::from_ne_bytes(*site).checked_sub(1)? as usize;
        let word = |index: usize| u64::from_ne_bytes(bytes.as_chunks().0[index]);
        Some(Self { site, item: [1, 2, 3].map(|index| word(index) as usize), values: [4, 5, 6, 7].map(word) })
    }

    pub fn into_error(self, kernel: &Description, plan: &Plan) -> Error {
        let Some(site) = kernel.sites.get(self.site) else {
            return Error::Interop("other OpenCL code has overwritten a launch's fault record");
        };
        let [len, index, ..] = self.values.map(|value| value as usize);
        Error::Fault(Box::new(Fault {
            kernel: kernel.name,
            location: site.location,
            kind: match site.kind {
                SiteKind::Index => FaultKind::Index { index, len },
                SiteKind::Division => FaultKind::Division,
                SiteKind::Panic => FaultKind::Panic,
            },
            message: message::render(site.message, &self.values),
            item: self.item,
            padding: (0..3).any(|axis| self.item[axis] >= plan.offset[axis] + plan.size[axis]),
            repeats: 0,
            dimensions: plan.dimensions(),
        }))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "kernel `{}` panicked at {} in work-item ", self.kernel, self.location)?;
        match (self.dimensions, self.item) {
            (1, [x, ..]) => write!(f, "{x}")?,
            (2, [x, y, _]) => write!(f, "({x}, {y})")?,
            (_, [x, y, z]) => write!(f, "({x}, {y}, {z})")?,
        }
        write!(f, ":\n{}", self.message)?;
        if self.padding {
            f.write_str(
                "\nnote: this work-item is padding, added to fill its group; ask `in_range()` before this line",
            )?;
        }
        if self.repeats > 0 {
            write!(f, "\nnote: {} later launches also panicked there", self.repeats)?;
        }
        Ok(())
    }
}

impl std::error::Error for Fault {}
