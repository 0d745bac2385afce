//! What a kernel's texts must agree on, so that one launcher serves them all.

use std::collections::HashMap;

use oxcl_interface::{Facts, ParameterKind};

use super::analysis::memory_traffic;
use super::layout::{MAX_CLEARED_BYTES, is_array};
use super::output::{Parameter, Signature, Site};
use super::prepare::{Allocation, Prepared};
use super::tables::Tables;
use crate::ir::{
    self, Access, DataLayout, Fault, Kernel, KernelParam, ParamKind, Program, Space, StmtKind, Ty, Usage, round_up,
};
use crate::span::Span;

/// Every device takes this many bytes of arguments.
const PORTABLE_ARGUMENT_BYTES: usize = 1024;
/// The least size of a large value. A smaller one would save next to nothing by going in a buffer.
const LARGE_BYTES: usize = 32;

pub struct Interface {
    pub signature: Signature,
    pub facts: Facts,
    pub tables: Tables,
    pub sites: Vec<Site>,
    /// The indices of the sites at each span.
    by_span: HashMap<Span, Vec<usize>>,
    /// Whether `bool` is spelled `uchar` throughout, because one comes from the host inside or behind something, or may
    /// be copied while it is unset.
    pub bool_is_byte: bool,
    /// Whether the kernel gives the same bits when its integers are constants.
    pub takes_constants: bool,
    /// Whether the kernel is worth building again without its slices' offsets.
    pub drops_offsets: bool,
}

impl Interface {
    /// Finds what these texts have in common. The checked one comes first.
    pub fn new(
        texts: &[&Prepared],
        parameters: Vec<Parameter>,
        tables: Tables,
        facts: Facts,
        takes_constants: bool,
    ) -> Self {
        let scratch_bytes_per_item = texts.iter().map(|text| local_bytes(text).per_item).max().unwrap_or(0) as usize;
        let mut interface = Self {
            sites: Vec::new(),
            by_span: HashMap::new(),
            signature: Signature {
                parameters,
                tables: tables.hidden.len(),
                scratch_bytes_per_item,
                takes_fault_record: false,
            },
            facts,
            takes_constants,
            // A cooperative kernel gains only in a loop with 32-bit indices. Elsewhere the driver then orders its accesses worse.
            drops_offsets: !facts.cooperative
                || texts.get(1).is_some_and(|fast| memory_traffic::walks_memory(&fast.program)),
            bool_is_byte: texts.iter().any(|text| needs_byte_bools(&text.program, &tables) || copies_unset_bools(text)),
            tables,
        };
        for text in texts {
            for &id in &text.functions {
                ir::walk(&text.program.module.functions[id].body, &mut |stmt| {
                    if let StmtKind::Fault(fault) = &stmt.kind
                        && interface.site(stmt.span, fault).is_none()
                    {
                        interface.by_span.entry(stmt.span).or_default().push(interface.sites.len());
                        interface.sites.push(Site::new(stmt.span, fault));
                    }
                });
            }
        }
        interface.signature.takes_fault_record = !interface.sites.is_empty();
        interface
    }

    pub fn site(&self, span: Span, fault: &Fault) -> Option<usize> {
        let site = Site::new(span, fault);
        self.by_span.get(&span)?.iter().copied().find(|&index| self.sites[index] == site)
    }
}

/// The user's parameters. Values are marked as large only if some device could refuse them.
pub fn parameters(kernel: &Kernel, tables: &Tables) -> Vec<Parameter> {
    let parameter = |param: &KernelParam| Parameter {
        name: param.name.clone(),
        kind: match param.kind {
            ParamKind::Value => ParameterKind::Value,
            ParamKind::Memory { space: Space::Local, .. } => ParameterKind::Local,
            ParamKind::Memory { space: Space::Constant, extent, .. } => ParameterKind::Constant(extent),
            ParamKind::Memory { access: Access::Read, extent, .. } => ParameterKind::Read(extent),
            ParamKind::Memory { extent, .. } => ParameterKind::Write(extent),
        },
        size: param.ty.device_size() as usize,
        is_packed: matches!(param.kind, ParamKind::Memory { .. })
            && matches!(param.ty.host_layout(), Some((size, align)) if align < size),
        is_large: false,
    };
    let parameters = kernel.params.iter().map(parameter).collect();
    let mut longest =
        Signature { parameters, tables: tables.hidden.len(), scratch_bytes_per_item: 1, takes_fault_record: true };
    if longest.may_exceed(PORTABLE_ARGUMENT_BYTES) {
        for parameter in &mut longest.parameters {
            parameter.is_large = parameter.kind == ParameterKind::Value && parameter.size >= LARGE_BYTES;
        }
    }
    longest.parameters
}

fn needs_byte_bools(program: &Program, tables: &Tables) -> bool {
    let is_bool = |ty: &Ty| *ty == Ty::Bool;
    let entry = &program.module.functions[program.kernel.entry];
    tables.hidden.iter().any(|&(table, _)| program.module.tables[table].ty.holds(is_bool))
        || program.entry_params().any(|(param, vars)| match param.kind {
            ParamKind::Value if is_bool(&param.ty) => Usage::of(entry).get(vars[0]).escapes,
            _ => param.ty.holds(is_bool),
        })
}

/// Whether a struct with a `bool` has parts that are not worth clearing. Loading an unset `bool` is undefined, even to copy it.
fn copies_unset_bools(text: &Prepared) -> bool {
    let is_at_risk = |ty: &Ty| {
        matches!(ty, Ty::Struct(_))
            && ty.holds(|ty| *ty == Ty::Bool)
            && (ty.device_size() > MAX_CLEARED_BYTES || ty.holds(is_array))
    };
    let mut vars = text.functions.iter().flat_map(|&id| text.program.module.functions[id].vars.values());
    vars.any(|var| var.ty.holds(is_at_risk))
}

/// How much local memory a text needs.
#[derive(Default)]
pub struct LocalBytes {
    pub declared: u64,
    /// The bytes for each item of the group, in the scratch argument.
    pub per_item: u64,
}

pub fn local_bytes(text: &Prepared) -> LocalBytes {
    let mut bytes = LocalBytes::default();
    for allocation in &text.local_memory {
        let (size, align) = allocation_layout(&text.program, allocation);
        if is_sized_at_launch(&text.program, allocation) {
            bytes.per_item += size;
        } else {
            bytes.declared = round_up(bytes.declared, align).saturating_add(size);
        }
    }
    bytes
}

/// Whether an allocation is a collective's scratch in a group of unknown size, so that the host must pass it.
pub fn is_sized_at_launch(program: &Program, allocation: &Allocation) -> bool {
    program.kernel.local_size.is_none() && program.module.local_memory[allocation.members[0]].per_item
}

/// An allocation's size and alignment. If it is sized at launch, the size is for each item.
pub fn allocation_layout(program: &Program, allocation: &Allocation) -> (u64, u64) {
    let (mut size, mut align) = (0, 1);
    for &member in &allocation.members {
        let memory = &program.module.local_memory[member];
        let (one, aligned_to) = DataLayout::DEVICE.size_and_align(&memory.ty);
        let count = program.kernel.items_per_group().filter(|_| memory.per_item).unwrap_or(1);
        (size, align) = (size.max(one.saturating_mul(count)), align.max(aligned_to));
    }
    (round_up(size, align), align)
}
