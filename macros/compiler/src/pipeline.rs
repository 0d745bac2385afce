//! The stages in order, from a kernel's item to OpenCL C.

use crate::ast::DefId;
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Program};
use crate::latitude::Latitude;
use crate::parallel::Role;
use crate::syntax::tree::ItemKind;
use crate::types::{Context, Instance};
use crate::{
    accesses, address_spaces, bounds, latitude, local_memory, lower, opencl, parallel, simplify, team, uniformity,
};

/// One kernel instance.
pub struct Compiled {
    /// The program with the checks that any launch may need, as the host device runs it.
    pub program: Program,
    pub c: opencl::Output,
    /// The checks that are left in the checked text.
    pub checks: Vec<bounds::Check>,
    /// What a launch must prove to run the fast text, if there is one.
    pub proof: Option<Vec<u8>>,
    /// The stores that a launch must test for a race, if there are any.
    pub races: Option<accesses::Races>,
    /// The group that the kernel's local arrays were written for, if it suits no other.
    pub tile: Option<[u64; 3]>,
    pub latitude: Latitude,
}

/// Why a kernel does not compile.
pub struct Refusal {
    pub errors: Vec<Diagnostic>,
    /// The way from the kernel to the functions in which the errors lie.
    pub calls: lower::Calls,
}

/// Compiles instance number `instance` of a kernel.
pub fn compile(cx: &Context, kernel: DefId, instance: usize) -> Result<Compiled, Refusal> {
    from_lowered(|calls| lower::kernel(cx, kernel, instance, calls), |lowered| finish(cx, lowered, |_| Ok(())))
}

/// One kernel of a parallel function, and how many phases it has before its last.
pub type Assembled = (Compiled, usize);

/// Compiles a plan's kernels for one instance of its function. One that is not required is absent if it cannot be had.
pub fn assemble(cx: &Context, function: &Instance, plan: &parallel::Plan) -> Result<Vec<Option<Assembled>>, Refusal> {
    let mut all: Vec<Option<Assembled>> = Vec::new();
    for parallel::Kernel { assembly, role } in &plan.kernels {
        let mut phases = 0;
        let share_rows = |program: &mut Program| {
            if let Role::Teams(teams, _) = *role {
                phases = team::run(program, teams).ok_or_else(Vec::new)?;
                ir::verify_after("team", program);
            }
            Ok(())
        };
        let compile = || {
            from_lowered(
                |calls| lower::assemble(cx, function, assembly, calls),
                |lowered| finish(cx, lowered, share_rows),
            )
        };
        let compiled = match *role {
            Role::Required => Some(compile()?),
            Role::Teams(_, Some(other)) if all[other].is_some() => None,
            Role::LooksBack(other) if all[other].as_ref().is_some_and(|(other, _)| !other.checks.is_empty()) => None,
            Role::Teams(..) | Role::LooksBack(_) => compile().ok(),
        };
        all.push(compiled.map(|compiled| (compiled, phases)));
    }
    Ok(all)
}

type Stage<T> = Result<T, Vec<Diagnostic>>;

/// Runs the stages after `lower`. `placed` runs once the address spaces are known.
fn finish(cx: &Context, lowered: Program, placed: impl FnOnce(&mut Program) -> Stage<()>) -> Stage<Compiled> {
    let (suits_any_group, mut latitude) =
        (accesses::asks_for_local_size(&lowered), latitude::of_calls(&lowered, cx.names()));
    let program = refine(lowered, placed)?;
    let accesses::Output { races, tile } = accesses::run(&program);
    let tile = tile.filter(|_| !suits_any_group);
    let bounds::Output { checked, fast, checks } = bounds::run(program);
    latitude::add_operations(&mut latitude, &checked);
    let partial = fast.as_ref().and_then(|fast| fast.partial.as_ref());
    let c = opencl::emit(&checked, fast.as_ref().map(|fast| &fast.program), partial);
    let program = simplify::without_matrix_units(checked);
    Ok(Compiled { program, c, checks, proof: fast.map(|fast| fast.proof), races, tile, latitude })
}

/// Runs the stages that can refuse a kernel. The program still has every check that Rust makes.
pub fn accept(cx: &Context, kernel: DefId, instance: usize) -> Result<Program, Refusal> {
    from_lowered(|calls| lower::kernel(cx, kernel, instance, calls), |lowered| refine(lowered, |_| Ok(())))
}

fn from_lowered<T>(
    lower: impl FnOnce(&mut lower::Calls) -> Stage<Program>,
    stages: impl FnOnce(Program) -> Stage<T>,
) -> Result<T, Refusal> {
    let mut calls = lower::Calls::default();
    lower(&mut calls).and_then(stages).map_err(|errors| Refusal { errors, calls })
}

fn refine(mut program: Program, placed: impl FnOnce(&mut Program) -> Stage<()>) -> Stage<Program> {
    ir::verify_after("lower", &program);
    let collectives = uniformity::Collectives::new(&program);
    simplify::run(&mut program).map_err(|error| vec![error])?;
    ir::verify_after("simplify", &program);
    let mut program = address_spaces::infer(program)?;
    ir::verify_after("address_spaces", &program);
    placed(&mut program)?;
    let errors = uniformity::run(&program, &collectives);
    if !errors.is_empty() {
        return Err(errors);
    }
    uniformity::remove_requirements(&mut program);
    local_memory::separate_iterations(&mut program);
    ir::verify_after("local_memory", &program);
    Ok(program)
}

/// The error in an item that shows without any kernel calling it.
pub fn check_item(cx: &Context, def: DefId) -> Option<Diagnostic> {
    // rustc may compute a table that oxcl cannot.
    let is_module = cx.names().find_def(def).is_some_and(|def| matches!(def.item.kind, ItemKind::Module));
    (!is_module).then(|| cx.check_item(def).err())?.filter(|_| lower::computed_table(cx, def).is_none())
}
