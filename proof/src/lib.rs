//! Interval arithmetic over the sizes and arguments of a launch. It is no public interface: depend on `oxcl`.
//!
//! The compiler writes what it could not prove about a kernel as a list of [`Step`]s, and the runtime evaluates them
//! before each launch. Both use this crate, so they cannot disagree on what a step means.

#![forbid(unsafe_code)]

mod evaluate;
mod interval;
mod step;

pub use evaluate::{Launch, Proof};
pub use interval::{Interval, Op};
pub use step::{Goal, Input, Register, SMALL, Step};
