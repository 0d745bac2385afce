//! The `__kernel` function's header, and all that runs before the user's first line.

use std::cmp::Reverse;
use std::rc::Rc;

use oxcl_interface::{Slot, Switch};

use super::c_expr::CExpr;
use super::function::FunctionWriter;
use super::parameters::Parameters;
use super::subgroup::Group;
use super::types::int_name;
use crate::ir::{DataLayout, Int, KernelParam, LocalMemoryId, ParamKind, Space, Ty};
use crate::opencl::interface::{allocation_layout, is_sized_at_launch};
use crate::opencl::prepare::Allocation;

impl FunctionWriter<'_, '_> {
    /// Writes the prologue, and returns the header.
    pub fn start_kernel(&mut self) -> String {
        let (program, interface) = (self.unit.program, self.analyses.interface);
        let Parameters { lines, moves, offsets, scratch, .. } = self.declare_parameters();
        self.write_known(&offsets);
        self.write_no_offsets(&offsets);
        if !interface.facts.is_guarded() {
            self.lines.line(&format!("{}();", self.unit.support.start()));
        }
        let allocations = self.analyses.prepared.local_memory.iter();
        let (at_launch, fixed): (Vec<_>, Vec<_>) =
            allocations.partition(|allocation| is_sized_at_launch(program, allocation));
        fixed.into_iter().for_each(|allocation| self.declare_allocation(allocation));
        if let Some(scratch) = scratch {
            self.divide_scratch(&scratch, at_launch);
        }
        self.clear_local_params();
        if self.analyses.coarse.is_some() {
            self.find_first_item();
        } else if interface.facts.is_guarded() {
            let in_range =
                CExpr::call(self.unit.support.in_range(&program.kernel, interface.facts.dimensions), &[self.work()]);
            self.lines.line(&format!("if (!{in_range}) return;"));
        }
        moves.iter().for_each(|line| self.lines.line(line));
        self.lines.blank();

        let attribute = match program.kernel.local_size {
            Some([x, y, z]) => format!("__attribute__((reqd_work_group_size({x}, {y}, {z})))\n"),
            None => String::new(),
        };
        format!(
            "{attribute}__kernel void {}(\n    {}\n) {{\n",
            self.unit.functions[self.id].name,
            lines.join(",\n    ")
        )
    }

    /// Lets the host say that all slices start their buffers. NVIDIA's compiler adds an offset again at each access.
    fn write_no_offsets(&mut self, offsets: &[(Slot, String)]) {
        if self.analyses.interface.drops_offsets && !offsets.is_empty() {
            let zeros: Vec<_> = offsets.iter().map(|(_, name)| format!("{name} = 0;")).collect();
            self.lines.directive(&format!("#ifdef {}", self.unit.support.switch(Switch::NoOffsets)));
            self.lines.row(&zeros.join(" "));
            self.lines.directive("#endif");
        }
    }

    /// Has the group fill its `#[local]` parameters with zeros, but for those that the host has marked in their lengths.
    fn clear_local_params(&mut self) {
        let program = self.unit.program;
        let is_local = |param: &KernelParam| matches!(param.kind, ParamKind::Memory { space: Space::Local, .. });
        let locals: Vec<_> = program.entry_params().filter(|(param, _)| is_local(param)).collect();
        for (param, vars) in &locals {
            let (size, align) = DataLayout::DEVICE.size_and_align(&param.ty);
            let word = Int { bits: 8 * align.min(8) as u32, signed: false };
            let clear = self.unit.support.clear_local(word, &program.kernel);
            let start = self.name(vars[0]).cast(&format!("__local {} *", int_name(word)));
            let (len, words) = (self.name(vars[1]), CExpr::atom((size / align.min(8)).to_string()));
            self.lines.line(&format!("{len} = {};", CExpr::call(&clear, &[start, len.clone(), words])));
        }
        if !locals.is_empty() {
            self.lines.line("barrier(CLK_LOCAL_MEM_FENCE);");
        }
    }

    /// The members of an allocation, in groups that have the same name and type.
    fn distinct(&self, allocation: &Allocation) -> Vec<Vec<LocalMemoryId>> {
        let memories = &self.unit.program.module.local_memory;
        let key = |id: LocalMemoryId| (&memories[id].name, &memories[id].ty, memories[id].per_item);
        let mut groups: Vec<Vec<LocalMemoryId>> = Vec::new();
        for &member in &allocation.members {
            match groups.iter_mut().find(|group| key(group[0]) == key(member)) {
                Some(group) => group.push(member),
                None => groups.push(vec![member]),
            }
        }
        groups
    }

    fn declare_allocation(&mut self, allocation: &Allocation) {
        let program = self.unit.program;
        let memory = |group: &[LocalMemoryId]| &program.module.local_memory[group[0]];
        let ty = |group: &[LocalMemoryId]| match program.kernel.items_per_group() {
            Some(items) if memory(group).per_item => Ty::Array(Rc::new(memory(group).ty.clone()), items),
            _ => memory(group).ty.clone(),
        };
        let groups = self.distinct(allocation);
        if let [group] = &groups[..] {
            let name = self.unit.namer.variable(&memory(group).name, true);
            let declaration = self.unit.declare(&ty(group), &name);
            self.lines.line(&format!("__local {declaration};"));
            return self.local_memory.extend(group.iter().map(|&member| (member, name.clone())));
        }
        let fields = self.unit.namer.fields(groups.iter().map(|group| &*memory(group).name));
        let union = self.unit.namer.variable("shared", false);
        self.lines.line("__local union {");
        for (group, field) in groups.iter().zip(fields) {
            let declaration = self.unit.declare(&ty(group), &field);
            self.lines.line(&format!("    {declaration};"));
            self.local_memory.extend(group.iter().map(|&member| (member, format!("{union}.{field}"))));
        }
        self.lines.line(&format!("}} {union};"));
    }

    /// Points each collective at its part of the scratch argument. The most aligned come first, so that all are
    /// aligned.
    fn divide_scratch(&mut self, scratch: &str, mut allocations: Vec<&Allocation>) {
        let program = self.unit.program;
        allocations.sort_by_key(|allocation| Reverse(allocation_layout(program, allocation).1));
        let mut before = 0;
        for allocation in allocations {
            let start = match before {
                0 => scratch.into(),
                _ => format!("((__local char *){scratch} + {before} * {})", Group::of(&program.kernel).items),
            };
            for group in self.distinct(allocation) {
                let memory = &program.module.local_memory[group[0]];
                let name = self.unit.namer.variable(&memory.name, false);
                let [declaration, ty] =
                    [&format!("*const {name}"), "*"].map(|declarator| self.unit.declare(&memory.ty, declarator));
                self.lines.line(&format!("__local {declaration} = (__local {ty}){start};"));
                self.local_memory.extend(group.into_iter().map(|member| (member, name.clone())));
            }
            before += allocation_layout(program, allocation).0;
        }
    }
}
