//! Writes the entry again, without the checks that a launch proves and with 32-bit arithmetic.
//!
//! The low half of a sum or a product depends only on the low halves of its operands, and no buffer of the launch has
//! 2³¹ elements. So every index can be computed in 32 bits, whatever happens on the way. What looks at a whole value,
//! as a comparison, a division or a store does, needs a proof that the value fits.
//!
//! Arithmetic that is proved not to overflow is done in `int`, where C may assume so. Only then does a driver turn
//! `a[i * n + k]` into a pointer that steps.

mod expr;
mod stmt;

use std::collections::HashMap;

use oxcl_interface::proof::{Interval, SMALL};

use super::analysis::Findings;
use super::proof::Range;
use crate::ir::{self, Expr, ExprKind, Function, Int, NodeId, PerVar, Stmt, StmtKind, Ty, VarId};

/// What becomes of a check that a launch may prove.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claims {
    Dropped,
    /// The check stays, for the launches that do not prove it.
    Conditional,
}

/// How a 64-bit value fits in 32 bits.
#[derive(Clone, Copy)]
pub enum Fit {
    /// The value fits in an `int`, if the launch finds this range small.
    Int(Range),
    /// The value always fits in a `uint`.
    Uint,
}

pub struct Narrowed {
    pub function: Function,
    /// The ranges that must be small at launch.
    pub needs: Vec<Range>,
    /// Whether anything is computed in 32 bits that was not before.
    pub narrows: bool,
}

/// How wide a variable is in the new function.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Width {
    /// The variable keeps its type.
    Full,
    /// The variable is a parameter that keeps its type. Its low half has a variable once that is needed.
    Parameter(Option<VarId>),
    /// The variable holds the low half of its value, and nothing has asked for more.
    Low,
    /// The variable holds 32 bits, which are all of its value.
    Fits,
}

struct Narrower<'a> {
    findings: &'a Findings,
    fits: &'a HashMap<NodeId, Fit>,
    claims: Claims,
    new: Function,
    widths: PerVar<Width>,
    /// The values that each variable is given.
    values: PerVar<Vec<&'a Expr>>,
    /// For each variable, the 32-bit type that holds all its values, if there is one.
    types: PerVar<Option<Ty>>,
    /// Variables that were found to need their full width, whose values are still to be looked at as such.
    widened: Vec<VarId>,
    needs: Vec<Range>,
    narrows: bool,
}

pub fn run(old: &Function, findings: &Findings, fits: &HashMap<NodeId, Fit>, claims: Claims) -> Narrowed {
    let new = Function {
        name: old.name.clone(),
        params: old.params.clone(),
        result: old.result.clone(),
        vars: old.vars.clone(),
        body: Vec::new(),
        ..*old
    };

    let mut narrower = Narrower {
        findings,
        fits,
        claims,
        new,
        widths: PerVar::filled(old, Width::Full),
        types: PerVar::new(old),
        values: PerVar::new(old),
        widened: Vec::new(),
        needs: Vec::new(),
        narrows: false,
    };
    narrower.choose_widths(old);

    // Narrow variables are a guess. If one turns out wrong, so may all those that it is computed from.
    let mut body = narrower.block(&old.body);
    if !narrower.widened.is_empty() {
        while let Some(var) = narrower.widened.pop() {
            narrower.values[var].clone().into_iter().for_each(|value| drop(narrower.whole(value)));
        }
        body = narrower.block(&old.body);
    }
    narrower.finish(old, body)
}

impl<'a> Narrower<'a> {
    fn choose_widths(&mut self, old: &'a Function) {
        for (id, var) in old.vars.iter() {
            let uses = self.findings.usage[id];
            self.widths[id] = match uses.is_param {
                _ if !is_long(&var.ty) || uses.escapes => Width::Full,
                false => Width::Low,
                true if uses.assignments() == 0 => Width::Parameter(None),
                true => Width::Full,
            };
        }
        let mut counters = Vec::new();
        ir::walk(&old.body, &mut |stmt| match (&stmt.kind, stmt.assigned()) {
            (StmtKind::Assign(_, value), Some(var)) => self.add_value(var, value),
            (StmtKind::For(each), _) => {
                self.values[each.counter].extend([&each.start, &each.end]);
                counters.push(each.counter);
            }
            (_, Some(var)) => self.widths[var] = Width::Full,
            _ => {}
        });
        // Variables that are copies of each other, as the best index of a search is, fit unless some other value does not.
        let narrow: Vec<VarId> = old.vars.iter().map(|(var, _)| var).filter(|&var| self.is_narrow(var)).collect();
        narrow.iter().for_each(|&var| self.types[var] = Some(Ty::I32));
        while narrow.iter().filter(|&&var| self.update_type(var)).count() > 0 {}
        counters.into_iter().for_each(|counter| self.need_whole(counter));
        self.widened.clear();
    }

    fn add_value(&mut self, var: VarId, value: &'a Expr) {
        match &value.kind {
            ExprKind::Select(_, a, b) if !self.fits.contains_key(&value.id) => {
                [a, b].into_iter().for_each(|arm| self.add_value(var, arm));
            }
            _ => self.values[var].push(value),
        }
    }

    /// Widens a variable's type until it holds all the variable's values, and says whether it has changed.
    fn update_type(&mut self, var: VarId) -> bool {
        let ty = self.common_type(&self.values[var]);
        std::mem::replace(&mut self.types[var], ty) != self.types[var]
    }

    /// Makes a variable hold all of its value.
    fn need_whole(&mut self, var: VarId) {
        if self.widths[var] != Width::Low {
            return;
        }
        if self.types[var].is_some() {
            self.widths[var] = Width::Fits;
            self.values[var].clone().into_iter().for_each(|value| self.require_fit(value));
        } else {
            self.widths[var] = Width::Full;
            self.widened.push(var);
        }
    }

    /// Sees to it that a value fits in its small type.
    fn require_fit(&mut self, expr: &Expr) {
        match expr.as_var() {
            // That is proved once, for all its uses.
            Some(var) if self.type_by_values(expr) == self.small_type(expr) => self.need_whole(var),
            _ => self.rely_on_fit(expr),
        }
    }

    fn rely_on_fit(&mut self, expr: &Expr) {
        if let Some(&Fit::Int(range)) = self.fits.get(&expr.id) {
            self.needs.push(range);
        }
    }

    /// Whether an `i32` is expected to stay clear of its type's ends.
    fn is_small_int(&self, expr: &Expr) -> bool {
        expr.ty == Ty::I32 && matches!(self.fits.get(&expr.id), Some(Fit::Int(_)))
    }

    /// The 32-bit type in which a 64-bit value is expected to fit.
    fn small_type(&self, expr: &Expr) -> Option<Ty> {
        let Ty::Int(int @ Int { bits: 64, .. }) = expr.ty else { return None };
        if let Some(value) = expr.as_const().map(|bits| int.value(bits)) {
            return if Interval::point(value).within(SMALL) {
                Some(Ty::I32)
            } else {
                u32::try_from(value).ok().map(|_| Ty::U32)
            };
        }
        let by_values = self.type_by_values(expr);
        match self.fits.get(&expr.id) {
            Some(Fit::Int(_)) => Some(Ty::I32),
            Some(Fit::Uint) => by_values.or(Some(Ty::U32)),
            None => by_values,
        }
    }

    /// The type of a variable that is only given values that fit.
    fn type_by_values(&self, expr: &Expr) -> Option<Ty> {
        expr.as_var().filter(|&var| self.is_narrow(var)).and_then(|var| self.types[var].clone())
    }

    fn common_type(&self, exprs: &[&Expr]) -> Option<Ty> {
        let mut common = Ty::I32;
        for expr in exprs {
            match self.small_type(expr)? {
                Ty::I32 => {}
                // The others might be negative.
                _ if expr.ty != Ty::U64 => return None,
                _ => common = Ty::U32,
            }
        }
        Some(common)
    }

    fn narrow_type(&self, var: VarId) -> Ty {
        self.types[var].clone().unwrap_or(Ty::U32)
    }

    fn is_narrow(&self, var: VarId) -> bool {
        matches!(self.widths[var], Width::Low | Width::Fits)
    }

    fn finish(mut self, old: &Function, body: Vec<Stmt>) -> Narrowed {
        for (id, var) in old.vars.iter() {
            if self.is_narrow(id) {
                self.new.vars[id].ty = self.narrow_type(id);
            } else if let Width::Parameter(Some(half)) = self.widths[id] {
                let value = Expr::new(ExprKind::Var(id), var.ty.clone(), var.span).cast(Ty::I32);
                self.new.body.push(Stmt::assign(Expr::new(ExprKind::Var(half), Ty::I32, var.span), value));
            }
        }
        self.new.body.extend(body);
        Narrowed { function: self.new, needs: self.needs, narrows: self.narrows }
    }
}

fn is_long(ty: &Ty) -> bool {
    matches!(ty, Ty::Int(Int { bits: 64, .. }))
}
