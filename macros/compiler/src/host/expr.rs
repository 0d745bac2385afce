//! Expressions. Arithmetic wraps explicitly, so that it means the same with and without overflow checks.

use proc_macro2::Literal;

use super::function::FunctionWriter;
use super::layout::{blank, is_big, spell, tuple};
use crate::ir::{BinaryOp, Builtin, Expr, ExprKind, Int, Query, Ty};

impl FunctionWriter<'_, '_, '_> {
    /// An expression that can stand beside an operator or before a dot.
    pub fn operand(&mut self, expr: &Expr) -> String {
        let text = self.value(expr);
        let is_bare = match &expr.kind {
            ExprKind::Binary(op, left, _) => matches!(left.ty, Ty::Int(_)) && wrapping(*op).is_some(),
            ExprKind::Neg(_) | ExprKind::Not(_) | ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Select(..) => false,
            ExprKind::Cast(_) | ExprKind::Builtin(..) => false,
            _ => true,
        };
        if is_bare { text } else { format!("({text})") }
    }

    pub fn converted(&mut self, expr: &Expr, to: &Ty) -> String {
        match (&expr.ty, to) {
            (from, _) if from == to => self.value(expr),
            (Ty::Int(_), Ty::Int(_)) if let Some(small @ ..128) = expr.as_const() => self.constant(small, to),
            (Ty::Bool, Ty::F32 | Ty::F64) => format!("{} as u8 as {}", self.operand(expr), spell(to)),
            (from, Ty::Bool) => format!("{} != {}", self.operand(expr), blank(from)),
            _ => format!("{} as {}", self.operand(expr), spell(to)),
        }
    }

    pub fn value(&mut self, expr: &Expr) -> String {
        let ty = &expr.ty;
        match &expr.kind {
            _ if ty.is_empty() => "()".into(),
            _ if is_big(ty) => self.address(expr),
            _ if self.has_address(expr) => {
                let (address, at) = (self.address(expr), self.module.place_of(expr, expr.span));
                self.load(&address, ty, at)
            }
            ExprKind::Const(bits, _) => self.constant(*bits, ty),
            ExprKind::Undefined => blank(ty),
            // An array of no elements is never really indexed.
            ExprKind::Index(of, _) if of.ty.is_empty() => blank(ty),
            ExprKind::Var(var) => self.name(*var).into(),
            ExprKind::Field(of, index) => format!("{}.{index}", self.operand(of)),
            ExprKind::Index(of, index) if let Some(index) = index.as_const() => {
                format!("{}[{index}]", self.operand(of))
            }
            ExprKind::Index(of, index) => format!("{}[{} as usize]", self.operand(of), self.operand(index)),
            ExprKind::Table(_) | ExprKind::LocalMemory(_) | ExprKind::Deref(_) => unreachable!("they have addresses"),
            ExprKind::Volatile(place) => self.value(place),
            ExprKind::AddressOf(place) => self.address(place),
            ExprKind::Offset(pointer, by) => {
                let start = self.operand(pointer);
                self.element(&start, by, ty.part(0))
            }
            ExprKind::PointerCast(pointer) => self.operand(pointer),
            ExprKind::Aggregate(parts) if matches!(ty, Ty::Struct(_)) => {
                tuple(parts.iter().map(|part| self.value(part)))
            }
            ExprKind::Aggregate(parts) => format!("[{}]", self.list(parts)),
            ExprKind::Repeat(element) => match ty {
                Ty::Array(_, len) => format!("[{}; {len}]", self.value(element)),
                _ => unreachable!("only an array repeats"),
            },
            ExprKind::Neg(operand) if ty.is_float() => format!("-{}", self.operand(operand)),
            ExprKind::Neg(operand) => format!("{}::wrapping_neg({})", spell(ty), self.value(operand)),
            ExprKind::Not(operand) => format!("!{}", self.operand(operand)),
            ExprKind::Binary(op, left, right) => match (&left.ty, wrapping(*op)) {
                (Ty::Int(_), Some(method)) => {
                    let right = self.converted(right, if op.is_shift() { &Ty::U32 } else { ty });
                    format!("{}::{method}({}, {right})", spell(ty), self.value(left))
                }
                _ => format!("{} {} {}", self.operand(left), op.symbol(), self.operand(right)),
            },
            ExprKind::And(left, right) => format!("{} && {}", self.operand(left), self.operand(right)),
            ExprKind::Or(left, right) => format!("{} || {}", self.operand(left), self.operand(right)),
            ExprKind::Select(condition, then, otherwise) => {
                format!("if {} {{ {} }} else {{ {} }}", self.value(condition), self.value(then), self.value(otherwise))
            }
            ExprKind::Cast(operand) => self.converted(operand, ty),
            ExprKind::Builtin(builtin, args) => self.builtin(*builtin, args, ty),
            ExprKind::Query(Query::Opaque, _) => "true".into(),
            ExprKind::Query(Query::Proved | Query::SerialItems | Query::HasMatrixUnits | Query::HasWarpgroups, _) => {
                "false".into()
            }
            ExprKind::Query(query, _) if *query == Query::InRange || query.is_about_subgroups() => {
                format!("__item.{}()", query.name())
            }
            ExprKind::Query(query, axis) => format!("__item.{}({axis})", query.name()),
        }
    }

    pub fn list(&mut self, exprs: &[Expr]) -> String {
        exprs.iter().map(|expr| self.value(expr) + ", ").collect()
    }

    /// The zero-extended bits of a scalar, as a `u64`.
    pub fn bits(&mut self, expr: &Expr) -> String {
        match expr.ty {
            Ty::F32 | Ty::F64 => format!("{}::to_bits({}) as u64", spell(&expr.ty), self.value(expr)),
            Ty::Int(Int { bits, signed: true }) => format!("{} as u{bits} as u64", self.operand(expr)),
            _ => self.converted(expr, &Ty::U64),
        }
    }

    fn constant(&mut self, bits: u64, ty: &Ty) -> String {
        let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
        let (is_negative, magnitude) = match ty {
            Ty::Bool => return (bits != 0).to_string(),
            Ty::Int(int) if int.value(bits) == int.min() && int.signed => return format!("{}::MIN", spell(ty)),
            Ty::Int(int) => (int.value(bits) < 0, format!("{}{}", int.value(bits).abs(), spell(ty))),
            Ty::F32 if single.is_finite() => {
                (single.is_sign_negative(), self.module.tokens.literal(Literal::f32_suffixed(single.abs())))
            }
            Ty::F64 if double.is_finite() => {
                (double.is_sign_negative(), self.module.tokens.literal(Literal::f64_suffixed(double.abs())))
            }
            _ => return format!("{}::from_bits({bits})", spell(ty)),
        };
        if is_negative { format!("(-{magnitude})") } else { magnitude }
    }

    fn builtin(&mut self, builtin: Builtin, args: &[Expr], result: &Ty) -> String {
        let (ty, name) = (spell(&args[0].ty), builtin.name());
        match (builtin, &args[0].ty) {
            (Builtin::AssumeUniform, _) => self.value(&args[0]),
            (Builtin::Reinterpret, _) => match result {
                Ty::F32 | Ty::F64 => format!("{}::from_bits(({}) as _)", spell(result), self.bits(&args[0])),
                Ty::Bool => format!("({}) != 0", self.bits(&args[0])),
                _ => format!("({}) as {}", self.bits(&args[0]), spell(result)),
            },
            (Builtin::F16ToF32 | Builtin::F32ToF16, _) => format!("__rt::{name}({})", self.list(args)),
            (Builtin::Min | Builtin::Max, Ty::Int(_) | Ty::Bool) => format!("__rt::Ord::{name}({})", self.list(args)),
            (Builtin::Abs, Ty::Int(Int { signed: true, .. })) => format!("{ty}::wrapping_abs({})", self.list(args)),
            (Builtin::Abs, Ty::Int(_)) => self.value(&args[0]),
            (Builtin::CountOnes | Builtin::LeadingZeros, _) => {
                format!("{ty}::{name}({}) as {}", self.list(args), spell(result))
            }
            (Builtin::RotateLeft, _) => {
                format!("{ty}::{name}({}, {})", self.value(&args[0]), self.converted(&args[1], &Ty::U32))
            }
            (Builtin::MulHi | Builtin::Rsqrt | Builtin::Erf | Builtin::Erfc, _) => {
                let extension = if builtin == Builtin::MulHi { "IntegerExt" } else { "FloatExt" };
                format!("__rt::{extension}::{name}({})", self.list(args))
            }
            _ => format!("{ty}::{name}({})", self.list(args)),
        }
    }
}

fn wrapping(op: BinaryOp) -> Option<&'static str> {
    Some(match op {
        BinaryOp::Add => "wrapping_add",
        BinaryOp::Sub => "wrapping_sub",
        BinaryOp::Mul => "wrapping_mul",
        BinaryOp::Shl => "wrapping_shl",
        BinaryOp::Shr => "wrapping_shr",
        _ => return None,
    })
}
