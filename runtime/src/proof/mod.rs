//! What must be true of a launch for a kernel's fast text to be right.

use crate::backend::Argument;
use crate::work::Plan;

#[derive(Clone, Copy)]
pub struct Proof;

impl Proof {
    pub const fn new(_: &'static [u8]) -> Self {
        Self
    }
}

/// The mask of the claims that this launch does not prove, or `None` if only the checked text may run.
pub fn unproved(_: Proof, _: &Plan, _guarded: bool, _: &[Argument]) -> Option<u64> {
    None
}
