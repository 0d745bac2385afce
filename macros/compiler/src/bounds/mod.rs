//! Removes the checks that cannot fail.

use crate::ir::{Fault, Program};
use crate::span::Span;

pub struct Output {
    /// Right for any arguments.
    pub checked: Program,
    pub fast: Option<Fast>,
    /// Every check that is left in `checked`.
    pub checks: Vec<Check>,
}

/// What can run instead of the checked program, if the proof allows it.
pub struct Fast {
    /// For launches that prove every claim.
    pub program: Program,
    /// For those that prove only some: each claimed check is here, unless `Query::Proved` of its claim.
    pub partial: Option<Program>,
    /// For `oxcl_proof::Proof::new`.
    pub proof: Vec<u8>,
}

/// A check in the checked program. Inlining may give several the same span and message.
pub struct Check {
    pub span: Span,
    pub fault: Fault,
    /// The fast program keeps it if this is `u64::MAX`. Otherwise it is needed only if one of these claims is unproved.
    pub claims: u64,
    /// Why it is there, when it is.
    pub why: &'static str,
}

/// Address spaces are known.
pub fn run(program: Program) -> Output {
    let mut checks = Vec::new();
    for id in program.module.reachable(program.kernel.entry) {
        crate::ir::walk(&program.module.functions[id].body, &mut |stmt| {
            if let crate::ir::StmtKind::Check(_, fault) | crate::ir::StmtKind::Fault(fault) = &stmt.kind {
                checks.push(Check { span: stmt.span, fault: fault.clone(), claims: u64::MAX, why: "it is not proved" });
            }
        });
    }
    Output { checked: program, fast: None, checks }
}
