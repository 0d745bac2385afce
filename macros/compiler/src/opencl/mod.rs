//! Writes a program as OpenCL C 1.2.

mod output;

pub use output::*;

use crate::ir::Program;

/// Writes `checked`, and `fast` if there is one: the same kernel with fewer checks. Address spaces are known in both.
pub fn emit(checked: &Program, fast: Option<&Program>, partial: Option<&Program>) -> Output {
    unimplemented!("{checked:?} {fast:?} {partial:?}")
}
