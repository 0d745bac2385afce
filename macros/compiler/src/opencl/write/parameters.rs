//! The `__kernel` function's parameters, slot by slot of its signature.

use oxcl_interface::{Part, Slot, VECTOR_BYTES};

use super::c_expr::{CExpr, Precedence};
use super::function::FunctionWriter;
use crate::ir::places::target_space;
use crate::ir::{Access, DataLayout, Extent, KernelParam, ParamKind, Ty, VarId};
use crate::opencl::analysis::pointers::Holder;
use crate::opencl::analysis::restrict::is_exclusive;

#[derive(Default)]
pub struct Parameters {
    /// The declarations: a line for each of the user's parameters, and for each that the compiler adds.
    pub lines: Vec<String>,
    /// The statements that move each pointer to the start of its elements.
    pub moves: Vec<String>,
    /// The slots and the names of the offsets that the kernel adds.
    pub offsets: Vec<(Slot, String)>,
    /// The name under which the latest buffer is passed, if its elements are moved whole, and how wide they are.
    aligned: Option<(String, u64)>,
    /// The name of the collectives' local memory.
    pub scratch: Option<String>,
}

impl FunctionWriter<'_, '_> {
    pub fn declare_parameters(&mut self) -> Parameters {
        let params: Vec<_> = self.unit.program.entry_params().collect();
        let slots = self.analyses.interface.signature.slots();
        let mut all = Parameters::default();
        for line in slots.chunk_by(|a, b| matches!((a, b), (Slot::Part(a, _), Slot::Part(b, _)) if a == b)) {
            let declare = |&slot: &Slot| match slot {
                Slot::Part(index, part) => self.declare_part(index, part, params[index], &mut all),
                Slot::Table(index) => self.declare(self.analyses.prepared.table_params[index], "restrict "),
                Slot::Scratch => {
                    format!("__local ulong16 *{}", all.scratch.insert(self.unit.namer.variable("group_scratch", false)))
                }
                Slot::Work => format!("{} {}", self.unit.support.work_type(), self.unit.work),
                Slot::Fault => format!("__global {} *{}", self.unit.support.fault_type(), self.unit.fault),
            };
            let declarations: Vec<String> = line.iter().map(declare).collect();
            all.lines.push(declarations.join(", "));
        }
        all
    }

    /// Declares one part of `param`. `vars` are the entry's parameters for it: a value or a pointer, and then a slice's
    /// length.
    fn declare_part(
        &mut self,
        index: usize,
        part: Part,
        (param, vars): (&KernelParam, &[VarId]),
        all: &mut Parameters,
    ) -> String {
        let beside = |this: &Self, suffix: &str| format!("{}_{suffix}", this.name(vars[0]).text.trim_end_matches('_'));
        match (part, param.kind) {
            (Part::Value, _) if param.ty == Ty::Bool => format!("uchar {}", self.give_name(vars[0], &param.name)),
            (Part::Value, _) if self.analyses.prepared.large_params.contains(&vars[0]) => self.declare_large(vars[0]),
            (Part::Value | Part::Local, _) => self.declare(vars[0], ""),
            (Part::Buffer, ParamKind::Memory { access, extent, .. }) => {
                let effects = self.analyses.summaries.function(self.id);
                let is_exclusive = is_exclusive(self.function, self.usage, effects, (vars[0], access, extent));
                let restrict = if is_exclusive { "restrict " } else { "" };
                let (size, align) = DataLayout::DEVICE.size_and_align(&param.ty);
                let width = 1 << (size | VECTOR_BYTES as u64).trailing_zeros();
                if width <= align || size == 0 || extent == Extent::One {
                    return self.declare(vars[0], restrict);
                }
                let about = &self.function.vars[vars[0]];
                self.give_name(vars[0], &about.name);
                let name = self.unit.namer.variable(&beside(self, "buffer"), false);
                let (space, [ty, _]) =
                    (self.unit.qualifier(target_space(&about.ty)), self.unit.support.aligned_buffer());
                let constant = if access == Access::Read { "const " } else { "" };
                format!("{space}{constant}{ty} *{restrict}{}", all.aligned.insert((name, width)).0)
            }
            (Part::Offset | Part::ByteOffset, ParamKind::Memory { extent, .. }) => {
                let offset = self.unit.namer.variable(&beside(self, "offset"), false);
                let (uses, aligned) = (self.usage.get(vars[0]), all.aligned.take());
                let has_element =
                    self.analyses.coarse.is_some_and(|it| it.elements.iter().any(|it| it.parameter == index));
                if uses.reads > 0 || uses.escapes || has_element {
                    all.moves.push(self.move_to_start(vars[0], part, extent, &offset, aligned));
                    all.offsets.push((Slot::Part(index, part), offset.clone()));
                }
                format!("ulong {offset}")
            }
            (Part::Length | Part::LocalLength, _) => format!("ulong {}", self.give_name(vars[1], &beside(self, "len"))),
            (_, ParamKind::Value) => unreachable!("a value has no buffer"),
        }
    }

    fn declare_large(&mut self, var: VarId) -> String {
        let about = &self.function.vars[var];
        let ([declare, read], ty) = (self.unit.support.large_value(), self.unit.declare(&about.ty, ""));
        let name = self.give_name(var, &about.name);
        self.respell(var, format!("{read}({name})"));
        format!("{declare}({ty}) {name}")
    }

    fn move_to_start(
        &mut self,
        pointer: VarId,
        part: Part,
        extent: Extent,
        offset: &str,
        aligned: Option<(String, u64)>,
    ) -> String {
        let (name, ty) = (self.name(pointer), &self.function.vars[pointer].ty);
        let item = (extent == Extent::Each && self.analyses.coarse.is_none()).then(|| {
            let item = self.unit.support.item(&self.unit.program.kernel, self.analyses.interface.facts.dimensions);
            format!(" + {}", CExpr::call(item, &[self.work()]))
        });
        let (item, offset) = (item.unwrap_or_default(), CExpr::atom(offset));
        let is_writable = self.analyses.pointers.is_writable(&Holder::Var(self.id, pointer));
        let (plain, bytes) = (self.unit.declare_pointer(ty, is_writable, ""), self.unit.qualifier(target_space(ty)));
        let moved = |buffer: CExpr, offset| buffer.cast(&format!("{bytes}char *")).binary("+", Precedence::Sum, offset);
        let Some((buffer, width)) = aligned else {
            return match part {
                Part::Offset => format!("{name} += {offset}{item};"),
                _ => format!("{name} = {}{item};", moved(name.clone(), offset).cast(&plain)),
            };
        };
        let start = if part == Part::Offset {
            CExpr::atom(buffer).cast(&plain).binary("+", Precedence::Sum, offset)
        } else {
            let [_, multiple] = self.unit.support.aligned_buffer();
            moved(CExpr::atom(buffer), CExpr::call(multiple, &[offset, CExpr::atom(width.to_string())])).cast(&plain)
        };
        format!("{} = {start}{item};", self.unit.declare_pointer(ty, is_writable, &name.text))
    }
}
