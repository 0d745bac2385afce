//! Barriers, sub-group operations and atomics.

use oxcl_interface::Switch;

use super::c_expr::CExpr;
use super::function::FunctionWriter;
use super::types::{bits_of, int_name, number_name};
use crate::ir::places::target_space;
use crate::ir::{BinaryOp, Effect, Expr, ExprKind, Int, Space, Ty};

impl<'a> FunctionWriter<'a, '_> {
    pub fn effect(&mut self, effect: Effect, args: &'a [Expr], is_used: bool) -> CExpr {
        let kernel = &self.unit.program.kernel;
        let function = match effect {
            Effect::Barrier => {
                let fences = CExpr::atom("CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE");
                return CExpr::call(self.unit.support.barrier(), &[fences]);
            }
            Effect::Rejoin => self.unit.support.rejoin().into(),
            Effect::NoMerge => self.unit.support.no_merge().into(),
            Effect::SubgroupShuffle => self.unit.support.shuffle(kernel),
            Effect::SubgroupBallot => return CExpr::call(&self.unit.support.ballot(kernel), &[self.vote(&args[0])]),
            _ if effect.is_matrix() => return self.matrix_instruction(effect, args),
            _ => return self.atomic(effect, args, is_used),
        };
        CExpr::call(&function, &args.iter().map(|arg| self.expr(arg)).collect::<Vec<_>>())
    }

    /// The operand of a ballot, where any number but zero is true. Making `x & 4 != 0` into 0 or 1 first would cost
    /// NVIDIA's compiler two instructions.
    fn vote(&mut self, vote: &'a Expr) -> CExpr {
        match &vote.kind {
            ExprKind::Binary(BinaryOp::Ne, bits, zero) if bits.ty == Ty::U32 && zero.as_const() == Some(0) => {
                self.expr(bits)
            }
            _ => self.expr(vote),
        }
    }

    /// The call for an atomic operation. A float goes by its bits.
    fn atomic(&mut self, effect: Effect, args: &'a [Expr], is_used: bool) -> CExpr {
        let (ty, space) = (args[0].ty.part(0), target_space(&args[0].ty));
        let int = if let Ty::Int(int) = ty { *int } else { bits_of(ty) };
        let function = self.atomic_function(effect, int, space);
        let argument = |arg: &'a Expr| match &arg.kind {
            ExprKind::Offset(start, index) => self.exact(start).subscript(self.index(index)).prefix('&'),
            _ => self.exact(arg),
        };
        let mut codes: Vec<CExpr> = args.iter().map(argument).collect();
        if !ty.is_float() {
            return CExpr::call(&function, &codes);
        }
        codes[0] = codes[0].clone().cast(&format!("{}{} *", self.unit.qualifier(space), int_name(int)));
        codes[1..]
            .iter_mut()
            .for_each(|value| *value = CExpr::call(&format!("as_{}", int_name(int)), std::slice::from_ref(value)));
        let bits = CExpr::call(&function, &codes);
        if is_used { CExpr::call(&format!("as_{}", number_name(ty)), &[bits]) } else { bits }
    }

    fn atomic_function(&mut self, effect: Effect, int: Int, space: Space) -> String {
        // OpenCL's name, and the new value in terms of `old` and `value`.
        let (operation, new) = match effect {
            Effect::AtomicLoad => ("load", ""),
            Effect::AtomicStore => ("store", "value"),
            Effect::AtomicSwap => ("xchg", "value"),
            Effect::AtomicCompareSwap => ("cmpxchg", "old == expected ? value : old"),
            Effect::AtomicAdd => ("add", "(ulong)old + value"),
            Effect::AtomicSub => ("sub", "(ulong)old - value"),
            Effect::AtomicMin => ("min", "min(old, value)"),
            Effect::AtomicMax => ("max", "max(old, value)"),
            Effect::AtomicAnd => ("and", "old & value"),
            Effect::AtomicOr => ("or", "old | value"),
            _ => ("xor", "old ^ value"),
        };
        let (ty, qualifier) = (int_name(int), self.unit.qualifier(space));
        let name = format!("oxcl_{operation}_{}_{ty}", space.name());
        let support = &mut self.unit.support;
        if matches!(space, Space::Private | Space::Constant) {
            return support.define(&name, || unshared(&name, effect, qualifier, ty, new));
        }
        let family = if int.bits == 64 { "atom" } else { "atomic" };
        if int.bits == 64 {
            let is_extended = matches!(operation, "min" | "max" | "and" | "or" | "xor");
            support.enable(if is_extended { "cl_khr_int64_extended_atomics" } else { "cl_khr_int64_base_atomics" });
        }
        // OpenCL 1.2 promises that other groups see an access only if it is a read-modify-write. Some devices have plain ones.
        let (register, bits) = (if int.bits == 64 { 'l' } else { 'r' }, int.bits);
        let pointer = format!("volatile {qualifier}{ty} *p");
        let (header, plain, in_ptx, portable) = match effect {
            Effect::AtomicLoad => (
                format!("{ty} {name}({pointer})"),
                "return *p;",
                format!(
                    "{ty} value;\n    asm volatile(\"ld.relaxed.gpu.global.b{bits} %0, [%1];\" : \"={register}\"(value) : \"l\"(p) : \"memory\");\n    return value;"
                ),
                format!("return {family}_add(p, 0);"),
            ),
            Effect::AtomicStore => (
                format!("void {name}({pointer}, {ty} value)"),
                "*p = value;",
                format!(
                    "asm volatile(\"st.relaxed.gpu.global.b{bits} [%0], %1;\" : : \"l\"(p), \"{register}\"(value) : \"memory\");"
                ),
                format!("{family}_xchg(p, value);"),
            ),
            _ => return format!("{family}_{operation}"),
        };
        let (has_ptx, is_plain) = (support.switch(Switch::Ptx), support.switch(Switch::PlainAtomics));
        let if_plain = match space {
            Space::Local => format!("#if defined({has_ptx}) || defined({is_plain})"),
            _ => format!("#ifdef {has_ptx}\n    {in_ptx}\n#elif defined({is_plain})"),
        };
        support.define(&name, || {
            format!("static {header} {{\n{if_plain}\n    {plain}\n#else\n    {portable}\n#endif\n}}\n")
        })
    }
}

/// An operation on an `Atomic` that no other work-item can write. OpenCL has no function for that.
fn unshared(name: &str, effect: Effect, qualifier: &str, ty: &str, new: &str) -> String {
    if effect == Effect::AtomicLoad {
        return format!("static {ty} {name}({qualifier}const {ty} *p) {{\n    return *p;\n}}\n");
    }
    let expected = if effect == Effect::AtomicCompareSwap { format!("{ty} expected, ") } else { String::new() };
    format!(
        "static {ty} {name}({ty} *p, {expected}{ty} value) {{\n    const {ty} old = *p;\n    *p = {new};\n    return old;\n}}\n"
    )
}
