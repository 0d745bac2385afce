//! Turns the naive IR into what a careful person would have written.
//!
//! Each function is finished before its callers, so that what is inlined is already small. Its calls are expanded, and
//! then a round of passes runs until nothing changes:
//!
//! | Pass | Before | After |
//! |---|---|---|
//! | `scalar_replacement` | `o = {1, x}` | `tag = 1; value = x` |
//! | `propagate` | `p = &a[i]; *p` | `a[i]` |
//! | `dead_code` | `t = f(); u = 0; x = t` | `x = f()` |
//! | `forward_substitution` | `t = a + b; x = t * 2` | `x = (a + b) * 2` |
//! | `structure` | `'l: { if c { A; break 'l } B }` | `if c { A } else { B }` |
//! | `jump_threading` | `if c { t = 1 } else { t = 0 }; if t == 1 { A }` | `if c { A }` |
//! | `guarded_loads` | `(c ? *p : 0) + (c ? *p : 0)` | `t = c ? *p : 0; t + t` |
//!
//! No pass repeats a load from memory, or moves one past a write. Nothing that is evaluated ever moves up, so each
//! expression keeps the checks that guard it. Arithmetic on floats is only ever folded, never rearranged.

mod algebra;
mod compare;
mod dead_code;
mod dependencies;
mod exits;
mod forward_substitution;
mod guarded_loads;
mod if_conversion;
mod inline;
mod jump_threading;
mod knowledge;
mod parameters;
mod polish;
mod propagate;
mod scalar_replacement;
mod structure;
mod vars;
mod zero_sized;

use la_arena::ArenaMap;

use self::inline::Callee;
use crate::diagnostic::Result;
use crate::ir::{self, Expr, ExprKind, Function, FunctionId, Module, Program, Query, Stmt, StmtKind, Summaries, Usage};

/// The most rounds for one function. Every round leaves a correct program, so this only bounds the time.
const MAX_ROUNDS: usize = 32;

/// Simplifies a program. Afterwards the entry calls only the user's own helpers, and none that the whole group must run
/// together.
///
/// # Errors
/// If a function grows too large.
pub fn run(program: &mut Program) -> Result<()> {
    inline(program, &[])
}

/// Like [`run`], and inlines every call of the `chosen` functions too.
///
/// # Errors
/// If a function grows too large. The program is then of no use.
pub fn inline(program: &mut Program, chosen: &[FunctionId]) -> Result<()> {
    let (module, entry) = (&mut program.module, program.kernel.entry);
    let mut summaries = Summaries::default();
    let mut callees = ArenaMap::new();
    for id in module.reachable(entry) {
        zero_sized::erase(&mut module.functions[id]);
        if let Some(size) = program.kernel.local_size {
            fix_group_size(&mut module.functions[id], size);
        }
        inline::expand_calls(module, id, &callees)?;
        ir::verify_function_after("inline", module, id);
        if module.functions[id].always_inline && id != entry {
            let usage = prepare(module, id, &summaries);
            callees.insert(id, Callee { sources: None, inlined: Some(usage) });
        } else if id == entry {
            finish(module, id, &summaries);
        } else {
            let mut sources = parameters::split_params(&mut module.functions[id]);
            ir::verify_function_after("parameters", module, id);
            let usage = finish(module, id, &summaries);
            let function = &mut module.functions[id];
            parameters::drop_unused_params(function, &usage, &mut sources);
            summaries.update(id, function);
            let inlined = chosen.contains(&id) || summaries.function(id).cooperates() || is_trivial(function, &usage);
            callees.insert(id, Callee { sources: Some(sources), inlined: inlined.then_some(usage) });
        }
    }
    Ok(())
}

/// Simplifies each function again, and leaves the calls and signatures as they are.
pub fn tidy(program: &mut Program) {
    let mut summaries = Summaries::default();
    for id in program.reachable() {
        finish(&mut program.module, id, &summaries);
        summaries.update(id, &program.module.functions[id]);
    }
}

/// The program as a device without matrix units runs it.
pub fn without_matrix_units(mut program: Program) -> Program {
    let mut asks = false;
    ir::walk_exprs_mut(&mut program.module.functions[program.kernel.entry].body, &mut |expr| {
        if matches!(expr.kind, ExprKind::Query(query, _) if query.is_about_matrix_units()) {
            (expr.kind, asks) = (ExprKind::Const(0, None), true);
        }
    });
    if asks {
        tidy(&mut program);
    }
    program
}

fn fix_group_size(function: &mut Function, size: [u64; 3]) {
    ir::walk_exprs_mut(&mut function.body, &mut |expr| match expr.kind {
        ExprKind::Query(Query::LocalSize, axis) => expr.kind = ExprKind::Const(size[axis], None),
        ExprKind::Query(Query::LocalId, axis) if size[axis] == 1 => expr.kind = ExprKind::Const(0, None),
        _ => {}
    });
}

/// Shrinks a function that is always inlined. Its callers will do the rest.
fn prepare(module: &mut Module, id: FunctionId, summaries: &Summaries) -> Usage {
    let function = &module.functions[id];
    let usage = Usage::of(function);
    if matches!(function.body[..], [] | [Stmt { kind: StmtKind::Return(_), .. }]) {
        return usage;
    }
    round(module, id, usage, summaries)
}

/// Simplifies a function as far as it goes.
fn finish(module: &mut Module, id: FunctionId, summaries: &Summaries) -> Usage {
    let mut usage = Usage::of(&module.functions[id]);
    for _ in 0..MAX_ROUNDS {
        let before = usage.fingerprint;
        usage = round(module, id, usage, summaries);
        if usage.fingerprint == before {
            if !pass("guarded_loads", module, id, |function| guarded_loads::run(function, &usage))
                && !pass("polish", module, id, |function| polish::run(function, &usage))
            {
                break;
            }
            usage = Usage::of(&module.functions[id]);
        }
    }
    pass("compact", module, id, vars::compact);
    Usage::of(&module.functions[id])
}

fn round(module: &mut Module, id: FunctionId, mut usage: Usage, summaries: &Summaries) -> Usage {
    if pass("scalar_replacement", module, id, |function| scalar_replacement::run(function, &usage)) {
        usage = Usage::of(&module.functions[id]);
    }
    pass("propagate", module, id, |function| propagate::run(function, &usage));
    pass("dead_code", module, id, |function| dead_code::run(function, &usage, summaries));
    usage = Usage::of(&module.functions[id]);
    pass("forward_substitution", module, id, |function| forward_substitution::run(function, &usage, summaries));
    pass("structure", module, id, |function| structure::run(function, &usage));
    if pass("jump_threading", module, id, |function| jump_threading::run(function, &usage, summaries)) {
        pass("structure", module, id, |function| structure::run(function, &usage));
    }
    Usage::of(&module.functions[id])
}

/// Runs one pass on one function, and has what it leaves verified.
fn pass<T>(name: &str, module: &mut Module, id: FunctionId, run: impl FnOnce(&mut Function) -> T) -> T {
    let result = run(&mut module.functions[id]);
    ir::verify_function_after(name, module, id);
    result
}

/// Whether a call would say less than the body does, as for an accessor or a constructor.
fn is_trivial(function: &Function, usage: &Usage) -> bool {
    let computes = |expr: &Expr| {
        matches!(expr.kind, ExprKind::Binary(..) | ExprKind::Builtin(..) | ExprKind::Select(..) | ExprKind::Repeat(_))
    };
    match &function.body[..] {
        [] => true,
        [Stmt { kind: StmtKind::Return(Some(value)) | StmtKind::Assign(_, value), .. }] => {
            usage.size <= 4 || usage.size <= 32 && !value.any(&mut |expr| computes(expr))
        }
        // What a reference points to is plain only in the caller.
        _ => function.result.as_ref().is_some_and(|ty| ty.holds_pointer()) && usage.size <= 48,
    }
}
