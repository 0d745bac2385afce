//! Expressions, as values and terms.

use oxcl_interface::proof::Input;
use oxcl_interface::race::{Number, Operator, Term};

use super::Executor;
use super::value::{Value, part_count};
use crate::accesses::terms::TermId;
use crate::ir::{BinaryOp, Builtin, Expr, ExprKind, Int, Query, Ty};

pub fn number(ty: &Ty) -> Option<Number> {
    Some(match *ty {
        Ty::Bool => Number::BOOL,
        Ty::Int(Int { bits, signed: false }) => Number::Unsigned(bits as u8),
        Ty::Int(Int { bits, signed: true }) => Number::Signed(bits as u8),
        Ty::F32 => Number::F32,
        Ty::F64 => Number::F64,
        Ty::Pointer(_) | Ty::Array(..) | Ty::Struct(_) => return None,
    })
}

impl<'a> Executor<'a> {
    pub(super) fn scalar(&mut self, expr: &'a Expr) -> TermId {
        self.value(expr).scalar(&expr.ty, self.terms())
    }

    pub(super) fn value(&mut self, expr: &'a Expr) -> Value {
        match &expr.kind {
            _ if expr.is_place() => self.load(expr),
            ExprKind::Undefined => Value::Undefined,
            ExprKind::Field(of, index) => self.value(of).part(&of.ty, *index),
            ExprKind::Index(of, index) => {
                let (array, index) = (self.value(of), self.scalar(index));
                self.terms().as_constant(index).map_or(Value::Unknown, |index| array.part(&of.ty, index as usize))
            }
            ExprKind::AddressOf(place) => self.address(place),
            ExprKind::Offset(pointer, by) => match (self.value(pointer), self.scalar(by)) {
                (Value::Shared(address), by) => {
                    Value::Shared(address.element(by, expr.ty.part(0).device_size(), &self.trace.terms))
                }
                (Value::Private { slot, .. }, _) => Value::Within { slot },
                (Value::ReadOnly(pointer), by) => Value::ReadOnly(self.terms().function_of(&[pointer, by])),
                (other, _) => other,
            },
            ExprKind::PointerCast(pointer) => match self.value(pointer) {
                Value::Private { slot, .. } => Value::Within { slot },
                other => other,
            },
            ExprKind::Aggregate(parts) => {
                let parts = parts.iter().map(|part| self.value(part)).collect();
                part_count(&expr.ty).map_or(Value::Unknown, |_| Value::Parts(parts))
            }
            ExprKind::Repeat(element) => {
                let element = self.value(element);
                part_count(&expr.ty).map_or(Value::Unknown, |count| Value::Parts(vec![element; count].into()))
            }
            ExprKind::Select(condition, a, b) => {
                let holds = self.scalar(condition);
                let fails = self.terms().not(holds);
                let (a, b) = (self.under(holds, |this| this.value(a)), self.under(fails, |this| this.value(b)));
                Value::select(holds, &a, &b, &expr.ty, self.terms())
            }
            ExprKind::Builtin(Builtin::AssumeUniform | Builtin::Given, args) => self.value(&args[0]),
            _ => self.computed(expr).map_or(Value::Unknown, Value::Scalar),
        }
    }

    /// The term for an operation on scalars. Its operands are evaluated in any case, since they may load.
    fn computed(&mut self, expr: &'a Expr) -> Option<TermId> {
        if let ExprKind::And(a, b) | ExprKind::Or(a, b) = &expr.kind {
            let (first, is_and) = (self.scalar(a), matches!(expr.kind, ExprKind::And(..)));
            let goes_on = if is_and { first } else { self.terms().not(first) };
            let second = self.under(goes_on, |this| this.scalar(b));
            return Some(if is_and { self.terms().and(first, second) } else { self.terms().or(first, second) });
        }
        let (mut operands, mut ty) = (Vec::new(), None);
        expr.operands(&mut |operand| {
            ty = ty.or(number(&operand.ty));
            operands.push(self.scalar(operand));
        });
        let is_exact = !(self.program.kernel.fast_math && ty.is_some_and(Number::is_float));
        let terms = &mut self.trace.terms;
        Some(match (&expr.kind, &operands[..]) {
            (ExprKind::Const(bits, _), _) => terms.constant(*bits),
            (ExprKind::Query(query, axis), _) => self.query(*query, *axis as u8)?,
            _ if !is_exact => terms.function_of(&operands),
            (ExprKind::Cast(_), &[value]) if expr.ty != Ty::Bool => {
                terms.add(Term::Convert(ty?, number(&expr.ty)?, value))
            }
            (ExprKind::Not(_), &[value]) if expr.ty == Ty::Bool => terms.not(value),
            (ExprKind::Not(_) | ExprKind::Neg(_), &[value]) => {
                let minus_one = terms.constant(Number::Signed(8).convert(ty?, 0xFF)?);
                let operator = if let ExprKind::Not(_) = expr.kind { Operator::BitXor } else { Operator::Mul };
                terms.binary(operator, ty?, value, minus_one)
            }
            (ExprKind::Binary(op, ..), &[a, b]) => self.binary(*op, ty?, a, b),
            (ExprKind::Builtin(Builtin::Min, _), &[a, b]) => terms.binary(Operator::Min, ty?, a, b),
            (ExprKind::Builtin(Builtin::Max, _), &[a, b]) => terms.binary(Operator::Max, ty?, a, b),
            (ExprKind::Builtin(Builtin::Reinterpret, _), &[value]) => value,
            _ => terms.function_of(&operands),
        })
    }

    /// The term for a binary operation. A NaN is never known, so floats can be compared as integers are.
    fn binary(&mut self, op: BinaryOp, ty: Number, a: TermId, b: TermId) -> TermId {
        let terms = self.terms();
        let (operator, a, b, is_inverted) = match op {
            BinaryOp::BitAnd if ty == Number::BOOL => return terms.and(a, b),
            BinaryOp::BitOr if ty == Number::BOOL => return terms.or(a, b),
            BinaryOp::Add => (Operator::Add, a, b, false),
            BinaryOp::Sub => (Operator::Sub, a, b, false),
            BinaryOp::Mul => (Operator::Mul, a, b, false),
            BinaryOp::Div => (Operator::Div, a, b, false),
            BinaryOp::Rem => (Operator::Rem, a, b, false),
            BinaryOp::BitAnd => (Operator::BitAnd, a, b, false),
            BinaryOp::BitOr => (Operator::BitOr, a, b, false),
            BinaryOp::BitXor => (Operator::BitXor, a, b, false),
            BinaryOp::Shl => (Operator::Shl, a, b, false),
            BinaryOp::Shr => (Operator::Shr, a, b, false),
            BinaryOp::Eq => (Operator::Eq, a, b, false),
            BinaryOp::Ne => (Operator::Eq, a, b, true),
            BinaryOp::Lt => (Operator::Lt, a, b, false),
            BinaryOp::Ge => (Operator::Lt, a, b, true),
            BinaryOp::Gt => (Operator::Lt, b, a, false),
            BinaryOp::Le => (Operator::Lt, b, a, true),
        };
        let term = terms.binary(operator, ty, a, b);
        if is_inverted { terms.not(term) } else { term }
    }

    fn query(&mut self, query: Query, axis: u8) -> Option<TermId> {
        let terms = self.terms();
        Some(match query {
            Query::GlobalId => {
                let [position, offset] =
                    [Term::Position(axis), Term::Input(Input::Offset(axis))].map(|it| terms.add(it));
                terms.binary(Operator::Add, Number::U64, position, offset)
            }
            Query::LocalId => terms.local_ids[usize::from(axis)],
            Query::GroupId => terms.group_ids[usize::from(axis)],
            Query::LocalSize => terms.add(Term::Input(Input::LocalSize(axis))),
            Query::NumGroups => terms.add(Term::Input(Input::NumGroups(axis))),
            Query::WorkSize => terms.add(Term::Input(Input::WorkSize(axis))),
            Query::GlobalSize => terms.add(Term::Input(Input::GlobalSize(axis))),
            Query::InRange => (0..3).fold(TermId::TRUE, |all, axis| {
                let [position, size] =
                    [Term::Position(axis), Term::Input(Input::WorkSize(axis))].map(|it| terms.add(it));
                let is_inside = terms.binary(Operator::Lt, Number::U64, position, size);
                terms.and(all, is_inside)
            }),
            Query::SubgroupSize
            | Query::SubgroupId
            | Query::SubgroupLane
            | Query::SubgroupCount
            | Query::Proved
            | Query::Opaque
            | Query::SerialItems
            | Query::HasMatrixUnits
            | Query::HasWarpgroups => {
                return None;
            }
        })
    }
}
