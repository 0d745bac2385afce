//! Writes a program as OpenCL C 1.2.
//!
//! A *text* is one translation unit of C. A kernel has a checked text, and may have a fast, a partial and a coarse one,
//! among which each launch chooses.
//!
//! `prepare` rewrites the IR until C can say it directly, `analysis` finds what C must declare and the IR leaves open,
//! and `write` spells it out.

mod analysis;
mod coarsen;
mod interface;
mod layout;
mod names;
mod output;
mod prepare;
mod tables;
mod write;

pub use output::*;

use oxcl_interface::Facts;

use crate::ir::{Program, Query, Summaries};
use interface::Interface;
use tables::Tables;

/// The most private memory of an item that suits large groups. With more, few such groups would fit in a compute unit's
/// registers.
const LIGHT_BYTES: u64 = 256;
/// The most private memory of an item that is coarsened. With more, it has no registers to spare for another.
const MAX_COARSE_BYTES: u64 = 1024;

/// Writes the texts of one kernel, from programs whose address spaces are known.
pub fn emit(checked: &Program, fast: Option<&Program>, partial: Option<&Program>) -> Output {
    let kernel = &checked.kernel;
    let summaries = Summaries::new(&checked.module, kernel.entry);
    let effects = summaries.function(kernel.entry);

    let programs = [Some(checked), fast, partial];
    let tables = Tables::place(&programs.into_iter().flatten().collect::<Vec<_>>());
    let parameters = interface::parameters(kernel, &tables);
    let prepared = programs.map(|program| program.map(|program| prepare::run(program, &tables, &parameters)));
    let all: Vec<_> = prepared.iter().flatten().collect();

    let private_bytes: Vec<u64> = all.iter().map(|text| analysis::private_memory::estimate(text)).collect();
    let fast_bytes = private_bytes[usize::from(fast.is_some())];
    let cooperative = kernel.is_cooperative(&summaries);
    let tells_group = |query, _| {
        use Query as Q;
        !matches!(query, Q::GlobalId | Q::WorkSize | Q::GlobalSize | Q::InRange | Q::Proved | Q::SerialItems)
    };
    let shows_group = cooperative || kernel.padded || kernel.local_size.is_some() || effects.prints.is_some();
    let suits_any_group = !shows_group && programs.iter().flatten().all(|program| !program.asks(&tells_group));
    let facts = Facts {
        local_size: kernel.local_size.map(|size| size.map(|side| side as usize)),
        cooperative,
        padded: kernel.padded,
        asks_in_range: effects.in_range.is_some(),
        walks_memory: !cooperative && fast_bytes <= LIGHT_BYTES && analysis::memory_traffic::walks_memory(checked),
        suits_any_group,
        fast_math: kernel.fast_math,
        dimensions: (2..=3).rfind(|count| checked.asks(&|_, axis| axis + 1 == *count)).unwrap_or(1),
        prints: effects.prints.is_some(),
        local_bytes: all.iter().map(|text| interface::local_bytes(text).declared).max().unwrap_or(0) as usize,
        private_bytes: private_bytes.into_iter().max().unwrap_or(0) as usize,
        constant_tables: tables.constant_count,
        constant_bytes: tables.constant_bytes as usize,
    };
    let takes_constants = !analysis::constant_folding::may_round_differently(checked);
    let may_coarsen = suits_any_group
        && fast_bytes <= MAX_COARSE_BYTES
        && takes_constants
        && !parameters.iter().any(|it| it.is_large);
    let coarsened = fast.filter(|_| may_coarsen).and_then(coarsen::run);
    let coarsened = coarsened.map(|it| (prepare::run(&it.program, &tables, &parameters), it.coarse));

    let all: Vec<_> = all.into_iter().chain(coarsened.as_ref().map(|(text, _)| text)).collect();
    let interface = Interface::new(&all, parameters, tables, facts, takes_constants);
    let (entry, checked_text) = write::text(all[0], &interface, None);
    let [fast, partial] = [1, 2].map(|at| prepared[at].as_ref().map(|text| write::text(text, &interface, None).1));
    let coarse = coarsened.map(|(text, coarse)| Coarse {
        text: write::text(&text, &interface, Some(&coarse)).1,
        staged: coarse.staged(),
    });

    Output {
        entry,
        signature: interface.signature,
        facts,
        checked: checked_text,
        fast,
        partial,
        coarse,
        sites: interface.sites,
        hidden_tables: interface.tables.describe(&checked.module),
        needs_f64: effects.f64,
        needs_atomics_64: effects.atomics64,
    }
}
