//! Operators and casts, with Rust's meaning where C has another.
//!
//! C computes with `int` in place of narrower types, and leaves signed overflow undefined. So a run of operations that
//! wrap is computed in a type where overflow is harmless, and cast back once at its end.

use super::c_expr::{CExpr, Precedence};
use super::expr::is_promoted;
use super::function::FunctionWriter;
use super::literal;
use super::types::{int_name, number_name};
use crate::ir::{BinaryOp, Expr, ExprKind, Int, Query, Ty};

fn precedence(op: BinaryOp) -> Precedence {
    match op {
        BinaryOp::Add | BinaryOp::Sub => Precedence::Sum,
        BinaryOp::Mul | BinaryOp::Div | BinaryOp::Rem => Precedence::Product,
        BinaryOp::BitAnd => Precedence::BitAnd,
        BinaryOp::BitOr => Precedence::BitOr,
        BinaryOp::BitXor => Precedence::BitXor,
        BinaryOp::Shl | BinaryOp::Shr => Precedence::Shift,
        _ => Precedence::Comparison,
    }
}

pub fn join(a: CExpr, op: BinaryOp, b: CExpr) -> CExpr {
    a.binary(op.symbol(), precedence(op), b)
}

/// The comparison that holds when this one does not. With a NaN, neither `<` nor `>=` holds.
fn opposite(op: BinaryOp, of: &Ty) -> Option<BinaryOp> {
    Some(match op {
        BinaryOp::Eq => BinaryOp::Ne,
        BinaryOp::Ne => BinaryOp::Eq,
        _ if of.is_float() => return None,
        BinaryOp::Lt => BinaryOp::Ge,
        BinaryOp::Le => BinaryOp::Gt,
        BinaryOp::Gt => BinaryOp::Le,
        BinaryOp::Ge => BinaryOp::Lt,
        _ => return None,
    })
}

fn can_overflow(expr: &Expr) -> bool {
    matches!(expr.ty, Ty::Int(_))
        && matches!(
            expr.kind,
            ExprKind::Neg(_) | ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl, ..)
        )
}

fn is_literal(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Const(_, None))
}

fn int_of(expr: &Expr) -> Int {
    if let Ty::Int(int) = expr.ty { int } else { Int { bits: 8, signed: false } }
}

/// The type in which an integer's operations may overflow.
fn working_type(int: Int) -> Int {
    Int { bits: int.bits.max(32), signed: false }
}

impl<'a> FunctionWriter<'a, '_> {
    pub fn binary(&mut self, whole: &'a Expr, op: BinaryOp, a: &'a Expr, b: &'a Expr) -> CExpr {
        match (&a.ty, op) {
            _ if op.is_comparison() => self.compare(a, op, b),
            (Ty::Bool, BinaryOp::BitAnd) => self.expr(a).binary("&&", Precedence::And, self.expr(b)).exact_if(false),
            (Ty::Bool, BinaryOp::BitOr) => self.expr(a).binary("||", Precedence::Or, self.expr(b)).exact_if(false),
            (Ty::Bool, _) => self.compare(a, BinaryOp::Ne, b),
            (Ty::F32 | Ty::F64, _) => match self.float_function(op, &a.ty) {
                Some(function) => CExpr::call(function, &[self.expr(a), self.expr(b)]),
                None => {
                    let [a, b] = [a, b].map(|it| self.widened_operand(it).unwrap_or_else(|| self.expr(it)));
                    join(a, op, b)
                }
            },
            _ if can_overflow(whole) => self.wrapped(whole),
            (ty, BinaryOp::Shr) => {
                let value = if is_promoted(ty) { self.expr(a) } else { self.exact(a) };
                join(value, op, self.shift_count(b, int_of(a))).exact_if(!is_promoted(ty))
            }
            (ty, _) => {
                let (a, b) = (self.operand(op, a), self.operand(op, b));
                let is_exact = (a.is_exact || b.is_exact) && !is_promoted(ty);
                join(a, op, b).exact_if(is_exact)
            }
        }
    }

    /// The function that stands for an operator on floats, if one does.
    fn float_function(&mut self, op: BinaryOp, ty: &Ty) -> Option<&'static str> {
        self.unit.multiplies_floats |= op == BinaryOp::Mul;
        match op {
            BinaryOp::Rem => Some("fmod"),
            BinaryOp::Div if self.unit.program.kernel.fast_math && *ty == Ty::F32 => Some("native_divide"),
            _ => None,
        }
    }

    fn compare(&mut self, a: &'a Expr, op: BinaryOp, b: &'a Expr) -> CExpr {
        let is_unsigned = matches!(a.ty, Ty::Int(Int { signed: false, .. }));
        // Unsigned numbers compare alike in any type that holds them. clang warns if a constant does not fit that type.
        let [a, b] = match is_unsigned && a.as_const().or(b.as_const()).is_none() {
            true => [self.index(a), self.index(b)],
            false => [self.expr(a), self.expr(b)],
        };
        join(a, op, b).exact_if(false)
    }

    /// `!condition`.
    pub fn negated(&mut self, condition: &'a Expr) -> CExpr {
        let code = match &condition.kind {
            ExprKind::Not(operand) => self.expr(operand),
            ExprKind::And(a, b) => self.negated(a).binary("||", Precedence::Or, self.negated(b)),
            ExprKind::Or(a, b) => self.negated(a).binary("&&", Precedence::And, self.negated(b)),
            ExprKind::Binary(op, a, b) if let Some(op) = opposite(*op, &a.ty) => self.compare(a, op, b),
            _ => self.expr(condition).prefix('!'),
        };
        code.exact_if(false)
    }

    pub fn complement(&mut self, operand: &'a Expr) -> CExpr {
        match int_of(operand) {
            Int { bits: 32.., .. } => self.exact(operand).prefix('~'),
            Int { signed: true, .. } => self.expr(operand).prefix('~').exact_if(false),
            narrow => self.expr(operand).prefix('~').cast(int_name(narrow)),
        }
    }

    /// An operand of an operator that cannot overflow.
    fn operand(&mut self, op: BinaryOp, operand: &'a Expr) -> CExpr {
        match operand.kind {
            ExprKind::Const(bits, None) if precedence(op) <= Precedence::BitAnd => literal::mask(bits, &operand.ty),
            _ => self.expr(operand),
        }
    }

    /// The count of a shift. OpenCL masks it itself, but by the width of the promoted type.
    fn shift_count(&mut self, count: &'a Expr, of: Int) -> CExpr {
        let largest = u64::from(of.bits - 1);
        match count.kind {
            ExprKind::Const(bits, ref name) if name.is_none() || bits > largest => {
                CExpr::atom((bits & largest).to_string())
            }
            ExprKind::Const(..) => self.expr(count),
            _ if of.bits >= 32 => self.index(count),
            _ => self.index(count).binary("&", Precedence::BitAnd, CExpr::atom(largest.to_string())),
        }
    }

    /// An operation that can overflow, as a value of its type.
    pub fn wrapped(&mut self, expr: &'a Expr) -> CExpr {
        let (int, bits) = (int_of(expr), self.low_bits(expr));
        if int == working_type(int) { bits } else { bits.cast(int_name(int)) }
    }

    /// A value whose low bits are the expression's. It is exact if it has the working type.
    fn low_bits(&mut self, expr: &'a Expr) -> CExpr {
        let int = int_of(expr);
        match &expr.kind {
            ExprKind::Binary(BinaryOp::Shl, a, b) => join(self.working(a), BinaryOp::Shl, self.shift_count(b, int)),
            ExprKind::Binary(op, a, b) if can_overflow(expr) => {
                let (mut left, mut right) = (self.low_bits(a), self.low_bits(b));
                // An `int` has room for sums of narrower numbers.
                if !left.is_exact && !right.is_exact && (int.bits >= 32 || *op == BinaryOp::Mul) {
                    if is_literal(b) && int.value(b.as_const().unwrap_or(0)) >= 0 && !int.signed {
                        right = make_working(right, b);
                    } else {
                        left = make_working(left, a);
                    }
                }
                let is_exact = left.is_exact || right.is_exact;
                join(left, *op, right).exact_if(is_exact)
            }
            ExprKind::Neg(operand) => self.working(operand).prefix('-'),
            ExprKind::Cast(from) if from.ty == Ty::Int(working_type(int)) && int.bits >= 32 => self.expr(from),
            _ => {
                let code = self.expr(expr);
                let is_exact = code.is_exact && int == working_type(int);
                code.exact_if(is_exact)
            }
        }
    }

    fn working(&mut self, expr: &'a Expr) -> CExpr {
        make_working(self.low_bits(expr), expr)
    }

    /// What follows the place in an assignment such as `x += 2` or `i++`, if the assignment is one.
    pub fn update(&mut self, place: &'a Expr, value: &'a Expr) -> Option<String> {
        let (op, old, by) = match &value.kind {
            ExprKind::Binary(op, old, by) => (op, old, by),
            ExprKind::Offset(old, by) if old.same(place) => return Some(format!(" += {}", self.index(by))),
            _ => return None,
        };
        if op.is_comparison() || value.ty == Ty::Bool || !old.same(place) {
            return None;
        }
        let int = int_of(value);
        let by = match op {
            _ if value.ty.is_float() && self.float_function(*op, &value.ty).is_some() => return None,
            _ if value.ty.is_float() => self.expr(by),
            BinaryOp::Shl if int.signed => return None,
            BinaryOp::Shl | BinaryOp::Shr => self.shift_count(by, int),
            // With an unsigned operand, the operation is unsigned.
            _ if can_overflow(value) && (int.signed && int.bits >= 32 || *op == BinaryOp::Mul && int.bits < 32) => {
                self.working(by)
            }
            BinaryOp::Add | BinaryOp::Sub if matches!(by.kind, ExprKind::Const(1, None)) => {
                return Some(op.symbol().repeat(2));
            }
            _ if can_overflow(value) => self.low_bits(by),
            _ => self.operand(*op, by),
        };
        Some(format!(" {}= {by}", op.symbol()))
    }

    pub fn cast(&mut self, operand: &'a Expr, to: &Ty) -> CExpr {
        match (&operand.ty, to) {
            (_, Ty::Bool) => join(self.expr(operand), BinaryOp::Ne, CExpr::atom("0")).exact_if(false),
            (Ty::F32 | Ty::F64, Ty::Int(int)) => {
                CExpr::call(&self.unit.support.saturate(&operand.ty, *int), &[self.expr(operand)])
            }
            (Ty::Int(_), Ty::F32) if self.unit.casts_small_integers => {
                CExpr::call(self.unit.support.integer_to_float(), &[self.expr(operand)])
            }
            (Ty::Int(Int { bits: 8, signed: true }), Ty::Int(int)) if int.bits > 8 => {
                CExpr::call(self.unit.support.extend_sign(), &[self.expr(operand)]).cast(int_name(*int))
            }
            (Ty::Int(from), Ty::Int(int)) if int.bits <= from.bits && can_overflow(operand) => {
                let bits = self.low_bits(operand);
                if bits.is_exact && *int == working_type(*from) { bits } else { bits.cast(int_name(*int)) }
            }
            _ if let (ExprKind::Query(Query::GlobalId, axis), Some(_), &Ty::I32) =
                (&operand.kind, self.analyses.coarse, to) =>
            {
                self.work().member("id").subscript(axis)
            }
            _ if self.masks_ids && *to == Ty::I32 && matches!(operand.kind, ExprKind::Query(Query::GlobalId, _)) => {
                join(self.expr(operand).cast("int"), BinaryOp::BitAnd, CExpr::atom("INT_MAX"))
            }
            _ if *to == Ty::U32 && matches!(operand.kind, ExprKind::Query(query, _) if query.is_about_subgroups()) => {
                self.expr(operand).exact_if(true)
            }
            _ => self.expr(operand).cast(number_name(to)),
        }
    }
}

fn make_working(code: CExpr, expr: &Expr) -> CExpr {
    let (int, working) = (int_of(expr), working_type(int_of(expr)));
    match expr.kind {
        _ if code.is_exact => code,
        ExprKind::Const(bits, None) if int.value(bits) >= 0 => literal::typed(bits, &Ty::Int(working)),
        _ => code.cast(int_name(working)),
    }
}
