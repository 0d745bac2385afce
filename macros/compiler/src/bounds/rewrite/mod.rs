//! Writes the entry again, without the checks that a launch proves and with 32-bit arithmetic.
//!
//! The low half of a sum or a product depends only on the low halves of its operands, and no buffer of the launch has
//! 2³² elements. So every index can be computed in 32 bits, whatever happens on the way. Only what looks at a whole
//! value, as a comparison, a division or a store does, needs a proof that the value fits.

mod expr;
mod stmt;

use std::collections::HashMap;

use super::analysis::{At, Findings, index};
use super::launch::Range;
use crate::ir::{self, Expr, Function, Int, Stmt, StmtKind, Ty, Var, VarId};

/// What becomes of a check that a launch may prove.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claims {
    Dropped,
    /// It stays, for the launches that do not.
    Conditional,
}

pub struct Rewritten {
    pub function: Function,
    /// Each must be empty at launch.
    pub excesses: Vec<Range>,
    /// Whether anything is computed in 32 bits that was not before.
    pub narrows: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Width {
    /// It keeps its type.
    Full,
    /// It is a parameter that keeps its type, and its low half has a variable once that is needed.
    Parameter(Option<VarId>),
    /// It holds the low half of its value, and nothing has asked for more.
    Low,
    /// It holds 32 bits, which are all of its value.
    Fits,
}

struct Rewriter<'a> {
    findings: &'a Findings,
    /// The expressions that are expected to fit.
    small: &'a HashMap<At, Range>,
    claims: Claims,
    new: Function,
    widths: Vec<Width>,
    /// The values that each variable is given.
    values: Vec<Vec<&'a Expr>>,
    /// Variables that were found to need their full width, whose values are still to be looked at as such.
    widened: Vec<VarId>,
    excesses: Vec<Range>,
    narrows: bool,
}

pub fn rewrite(old: &Function, findings: &Findings, small: &HashMap<At, Range>, claims: Claims) -> Rewritten {
    let new = Function {
        name: old.name.clone(),
        params: old.params.clone(),
        result: old.result.clone(),
        vars: old.vars.clone(),
        body: Vec::new(),
        ..*old
    };
    let (widths, values) = (Vec::new(), vec![Vec::new(); old.vars.len()]);
    let mut rewriter = Rewriter {
        findings,
        small,
        claims,
        new,
        widths,
        values,
        widened: Vec::new(),
        excesses: Vec::new(),
        narrows: false,
    };
    rewriter.choose_widths(old);

    // Narrow variables are a guess. If one turns out wrong, so may all those that it is computed from.
    let mut body = rewriter.block(&old.body);
    if !rewriter.widened.is_empty() {
        while let Some(var) = rewriter.widened.pop() {
            rewriter.values[index(var)].clone().into_iter().for_each(|value| drop(rewriter.whole(value)));
        }
        body = rewriter.block(&old.body);
    }
    rewriter.finish(old, body)
}

impl<'a> Rewriter<'a> {
    fn choose_widths(&mut self, old: &'a Function) {
        let findings = self.findings;
        let is_candidate = |(id, var): (VarId, &Var)| is_long(&var.ty) && !findings.survey.var(index(id)).is_addressed;
        self.widths = old.vars.iter().map(|var| if is_candidate(var) { Width::Low } else { Width::Full }).collect();
        for var in old.params.iter().map(|&param| index(param)) {
            let is_constant = self.widths[var] == Width::Low && findings.survey.var(var).assignments == 0;
            self.widths[var] = if is_constant { Width::Parameter(None) } else { Width::Full };
        }
        let mut counters = Vec::new();
        ir::walk(&old.body, &mut |stmt| match (&stmt.kind, stmt.assigned()) {
            (StmtKind::Assign(_, value), Some(var)) => self.values[index(var)].push(value),
            (StmtKind::For(each), _) => {
                self.values[index(each.counter)].extend([&each.start, &each.end]);
                counters.push(each.counter);
            }
            (_, Some(var)) => self.widths[index(var)] = Width::Full,
            _ => {}
        });
        counters.into_iter().for_each(|counter| self.need_whole(counter));
        self.widened.clear();
    }

    /// Makes a variable hold all of its value.
    fn need_whole(&mut self, var: VarId) {
        if self.widths[index(var)] != Width::Low {
            return;
        }
        if self.can_fit(var) {
            self.widths[index(var)] = Width::Fits;
            self.excesses.extend(self.values[index(var)].iter().map(|&value| self.small[&At::expr(value)]));
        } else {
            self.widths[index(var)] = Width::Full;
            self.widened.push(var);
        }
    }

    fn can_fit(&self, var: VarId) -> bool {
        match self.widths[index(var)] {
            Width::Fits => true,
            Width::Low => self.values[index(var)].iter().all(|&value| self.small.contains_key(&At::expr(value))),
            Width::Full | Width::Parameter(_) => false,
        }
    }

    fn is_narrow(&self, var: VarId) -> bool {
        matches!(self.widths[index(var)], Width::Low | Width::Fits)
    }

    fn finish(mut self, old: &Function, body: Vec<Stmt>) -> Rewritten {
        for (id, var) in old.vars.iter() {
            if self.is_narrow(id) {
                self.new.vars[id].ty = halved(&var.ty);
            } else if let Width::Parameter(Some(half)) = self.widths[index(id)] {
                let [place, value] = [(half, halved(&var.ty)), (id, var.ty.clone())]
                    .map(|(id, ty)| Expr::new(ir::ExprKind::Var(id), ty, var.span));
                self.new.body.push(Stmt::new(StmtKind::Assign(place, value.cast(halved(&var.ty))), var.span));
            }
        }
        self.new.body.extend(body);
        Rewritten { function: self.new, excesses: self.excesses, narrows: self.narrows }
    }
}

fn is_long(ty: &Ty) -> bool {
    matches!(ty, Ty::Int(Int { bits: 64, .. }))
}

fn halved(ty: &Ty) -> Ty {
    Ty::Int(Int { bits: 32, signed: matches!(ty, Ty::Int(Int { signed: true, .. })) })
}
