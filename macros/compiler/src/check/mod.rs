//! Refuses barriers that not every work-item reaches, and races that are certain.
//!
//! Both follow from one question: which values, and which branches, can differ between the items of a group? An
//! abstract interpreter answers it. It runs a helper once for each different call, and a loop until nothing changes.

mod control;
mod expr;
mod report;
mod state;
mod value;

pub use report::Callees;

use crate::diagnostic::Diagnostic;
use crate::ir::Program;

/// Takes the simplified program, and the names that it had before.
pub fn run(program: &Program, callees: &Callees) -> Vec<Diagnostic> {
    report::diagnostics(program, callees, &control::analyse(program))
}
