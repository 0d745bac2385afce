//! What the expansions of `#[kernel]` and `#[device]` call.

mod gather;
mod identity;
mod kernel;
mod splice;

pub use identity::*;
pub use kernel::*;
pub use oxcl_macros::step;
pub use splice::*;

pub use crate::{
    __first as first, __identify as identify, __resume as resume, __second as second, __unmarked as unmarked,
};
