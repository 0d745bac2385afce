//! Infers the address space of every pointer.

use crate::diagnostic::Diagnostic;
use crate::ir::Program;

/// Gives every pointer its space, copying each helper for each combination of spaces that it is called with.
pub fn infer(program: Program) -> Result<Program, Vec<Diagnostic>> {
    unimplemented!("{program:?}")
}
