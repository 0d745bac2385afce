//! Legalisation: the passes that take the IR to the part of it that C can say directly.

mod aggregates;
mod array_calls;
mod by_value;
mod deferred_jumps;
mod early_loads;
mod faults;
mod group_exit;
mod hidden_tables;
mod jumps;
mod lazy_fill;
mod local_memory;
mod loops;
mod rejoin;
mod volatile;

pub use local_memory::Allocation;

use super::output::Parameter;
use super::tables::Tables;
use crate::ir::{FunctionId, Label, Program, VarId, verify_after, verify_function_after};

/// A program in which:
///
/// - a function neither takes nor returns an array or a large struct, and only an assignment has one as a value;
/// - a small struct is read whole only where a variable is an argument;
/// - a `For` may evaluate its end on every iteration, and never steps past its type's largest value;
/// - there is no `Check`, and a `Fault` only fills in the record: the statements after it leave;
/// - each load that C must make exactly once is `Volatile`, and every node has its id.
pub struct Prepared {
    pub program: Program,
    /// The functions that the kernel reaches, callees first.
    pub functions: Vec<FunctionId>,
    /// The entry's last parameters, one for each hidden table.
    pub table_params: Vec<VarId>,
    /// The entry's parameters that may lie in buffers. They are only read, and their addresses are not taken.
    pub large_params: Vec<VarId>,
    pub local_memory: Vec<Allocation>,
    /// The loops that are not worth unrolling.
    pub rare_loops: Vec<(FunctionId, Label)>,
    /// The entry's loops whose loads are to stay ahead of what follows.
    pub early_loads: Vec<Label>,
}

/// Runs the passes on a copy of a program. `simplify` has erased the values of empty types, which C does not have.
pub fn run(program: &Program, tables: &Tables, parameters: &[Parameter]) -> Prepared {
    let mut program = program.clone();
    let functions = program.reachable();
    let entry = program.kernel.entry;
    let mut rare_loops = Vec::new();
    for &id in &functions {
        rare_loops.extend(lazy_fill::run(&mut program.module.functions[id]).into_iter().map(|label| (id, label)));
    }
    verify_after("lazy_fill", &program);
    let early_loads = early_loads::run(&mut program.module.functions[entry]);
    verify_after("early_loads", &program);
    let table_params = hidden_tables::run(&mut program, &functions, tables);
    verify_after("hidden_tables", &program);
    by_value::run(&mut program.module.functions[entry], |_| true);
    verify_after("by_value", &program);
    let results = array_calls::run(&mut program, &functions);
    verify_after("array_calls", &program);
    // A large value may lie in a buffer, where the private pointers that `array_calls` makes cannot reach it.
    let large_params = |program: &Program| -> Vec<VarId> {
        program
            .entry_params()
            .zip(parameters)
            .filter(|(_, parameter)| parameter.is_large)
            .map(|((_, vars), _)| vars[0])
            .collect()
    };
    let large = large_params(&program);
    by_value::run(&mut program.module.functions[entry], |param| large.contains(&param));
    verify_after("by_value", &program);
    let large_params = large_params(&program);
    let reinterpreted = aggregates::reinterpreted_types(&program.module, &functions);
    for &id in &functions {
        aggregates::run(&mut program.module.functions[id], id == entry, results.get(id).copied(), &reinterpreted);
        verify_function_after("aggregates", &program.module, id);
        loops::run(&mut program.module.functions[id]);
        verify_function_after("loops", &program.module, id);
    }
    let mut local_memory = local_memory::share(&mut program);
    verify_after("local_memory", &program);
    let points = faults::run(&mut program, &functions);
    // The entry's calls fit their helpers again only once `group_exit` has ended its faults.
    functions.iter().filter(|&&id| id != entry).for_each(|&id| verify_function_after("faults", &program.module, id));
    let failure_flags = group_exit::run(&mut program, &points);
    verify_after("group_exit", &program);
    rejoin::run(&mut program.module.functions[entry], failure_flags);
    verify_after("rejoin", &program);
    local_memory.extend(failure_flags.map(|flags| Allocation { members: vec![flags] }));
    for &id in &functions {
        jumps::run(&mut program.module.functions[id]);
        verify_function_after("jumps", &program.module, id);
    }
    volatile::run(&mut program, &functions, failure_flags);
    verify_after("volatile", &program);
    for &id in &functions {
        program.module.functions[id].number_nodes();
    }
    Prepared { program, functions, table_params, large_params, local_memory, rare_loops, early_loads }
}
