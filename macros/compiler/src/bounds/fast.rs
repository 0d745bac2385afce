//! Makes the programs that a proof lets a launch run, and the proof.

use std::collections::HashMap;

use oxcl_proof::{Goal, Input, Interval};

use super::analysis::{At, Fate, Findings};
use super::knowledge::Origin;
use super::launch::{Range, Ranges};
use super::rewrite::{Claims, rewrite};
use super::{Check, Fast, list_checks, remove_hints};
use crate::ir::{self, ExprKind, Extent, Function, Module, ParamKind, Program, Ty};
use crate::simplify;

/// With the checks of those programs. There are none if they would gain nothing.
pub fn derive(program: &Program, findings: &mut Findings) -> Option<(Fast, Vec<Check>)> {
    let entry = program.kernel.entry;
    let checks =
        list_checks(program, |id, stmt| if id == entry { findings.fate(stmt) } else { Fate::Kept(Origin::Unknown) });
    let claims = checks.iter().filter(|check| check.claims != u64::MAX).count();

    let (function, small) = (&program.module.functions[entry], expected_to_fit(findings));
    let fast = rewrite(function, findings, &small, Claims::Dropped);
    if claims == 0 && !fast.narrows {
        return None;
    }
    // With one claim, what it leaves unproved is the checked program, but for the width of its indices.
    let partial = (claims > 1).then(|| rewrite(function, findings, &small, Claims::Conditional));

    let mut ranges = std::mem::take(&mut findings.ranges);
    let lengths = excess_lengths(program, &mut ranges)?;
    for (rewritten, goal) in [(Some(&fast), Goal::FastFits), (partial.as_ref(), Goal::PartialFits)] {
        rewritten
            .iter()
            .flat_map(|rewritten| rewritten.excesses.iter().chain(&lengths))
            .for_each(|&excess| ranges.refute(excess, goal));
    }
    let proof = ranges.encode()?;
    let (mut fast, partial) =
        (with_entry(program, fast.function), partial.map(|partial| with_entry(program, partial.function)));
    simplify::tidy(&mut fast);
    Some((Fast { program: fast, partial, proof }, checks))
}

/// The expressions that fit in 32 bits in an ordinary launch.
///
/// Asking that of a seed, a hash or a difference that wraps on purpose would be sound, but would fail at every launch.
fn expected_to_fit(findings: &Findings) -> HashMap<At, Range> {
    let is_empty = findings.ranges.try_out(|input| match input {
        Input::Offset(_) => 0,
        Input::WorkSize(_) | Input::GlobalSize(_) => 64,
        Input::LocalSize(_) | Input::NumGroups(_) => 8,
        Input::Length { .. } => 1 << 14,
        Input::Value { .. } if findings.sizes.contains(&input) => 64,
        Input::Value { bytes, signed, .. } => (1 << (8 * bytes - u8::from(signed))) - 1,
    });
    findings.excess.iter().filter(|&(_, &excess)| is_empty(excess)).map(|(&at, &excess)| (at, excess)).collect()
}

/// Ranges that are all empty if 32 bits can count the elements of every parameter. `None` if they never can.
fn excess_lengths(program: &Program, ranges: &mut Ranges) -> Option<Vec<Range>> {
    let mut flattens = false;
    for id in program.module.reachable(program.kernel.entry) {
        ir::walk_exprs(&program.module.functions[id].body, &mut |expr| {
            flattens |= matches!(expr.kind, ExprKind::PointerCast(_))
        });
    }
    let mut excesses = Vec::new();
    for (parameter, param) in (0..).zip(&program.kernel.params) {
        let ParamKind::Memory { extent, .. } = param.kind else { continue };
        if param.ty.host_layout().is_none_or(|(size, _)| size > u32::MAX.into()) {
            return None;
        }
        if extent == Extent::Slice {
            let most = u64::from(u32::MAX) / if flattens { flat_length(&param.ty) } else { 1 };
            let length = ranges.input(Input::Length { parameter }, Interval::new(0, u64::MAX.into()));
            excesses.push(ranges.beyond(length, Interval::new(0, most.into())));
        }
    }
    Some(excesses)
}

/// How many elements one becomes when all its arrays are flattened, or 1 if none.
fn flat_length(ty: &Ty) -> u64 {
    if let Ty::Array(element, len) = ty { len.saturating_mul(flat_length(element)).max(1) } else { 1 }
}

fn with_entry(program: &Program, entry: Function) -> Program {
    let Program { kernel, module } = program;
    let mut entry = Some(entry);
    let functions = module
        .functions
        .iter()
        .map(|(id, function)| entry.take_if(|_| id == kernel.entry).unwrap_or_else(|| function.clone()));
    let module = Module {
        functions: functions.collect(),
        tables: module.tables.clone(),
        local_memory: module.local_memory.clone(),
    };
    let mut program = Program { kernel: kernel.clone(), module };
    remove_hints(&mut program);
    program
}
