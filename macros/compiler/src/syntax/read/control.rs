//! Branches, loops and jumps.

use syn::{BinOp, Expr};

use super::Reader;
use super::attribute::Place;
use super::expr::some_token;
use super::pattern::Refutable;
use crate::ast::{Arm, ExprId, ExprKind, Label, PatKind};
use crate::syntax::Hygiene;
use crate::syntax::names::Word;

/// Where a `break` or a `continue` may go.
#[derive(Default)]
pub struct Jumps {
    /// Innermost last.
    pub targets: Vec<Target>,
    labels: u32,
}

pub struct Target {
    name: Option<Word>,
    label: Label,
    is_loop: bool,
}

impl Reader<'_> {
    /// The caller pops the target.
    fn push_target(&mut self, written: Option<&syn::Label>, is_loop: bool) -> Label {
        let jumps = &mut self.body.jumps;
        let label = Label(jumps.labels);
        jumps.labels += 1;
        jumps.targets.push(Target { name: written.map(|written| Word::new(&written.name.ident)), label, is_loop });
        label
    }

    fn target(&mut self, written: Option<&syn::Lifetime>, needs_loop: bool, jump: &dyn quote::ToTokens) -> Label {
        let mut targets = self.body.jumps.targets.iter().rev();
        let found = match written.map(|written| Word::new(&written.ident)) {
            None => targets.find(|target| target.is_loop),
            // As with variables, a label that the same macro wrote comes first.
            Some(word) => {
                let hygiene = Hygiene::of(word.ident.span());
                let namesakes = targets
                    .filter_map(|target| Some((target, target.name.as_ref().filter(|its| its.name == word.name)?)));
                namesakes.min_by_key(|(_, its)| Hygiene::of(its.ident.span()) != hygiene).map(|(target, _)| target)
            }
        };
        match found {
            Some(target) if target.is_loop || !needs_loop => target.label,
            _ => {
                self.mistake(jump, "there is no such loop around this");
                Label(0)
            }
        }
    }

    pub(super) fn labelled_block(&mut self, block: &syn::ExprBlock) -> ExprId {
        let Some(written) = &block.label else { return self.block(&block.block, None) };
        let label = self.push_target(Some(written), false);
        let block = self.block(&block.block, Some(label));
        self.body.jumps.targets.pop();
        block
    }

    pub(super) fn plain_loop(&mut self, repeat: &syn::ExprLoop) -> ExprId {
        let label = self.push_target(repeat.label.as_ref(), true);
        let body = self.block(&repeat.body, None);
        self.body.jumps.targets.pop();
        self.add_between(ExprKind::Loop(label, body), repeat.loop_token.span, self.last(body))
    }

    /// `loop { if condition { … } else { break } }`
    pub(super) fn while_loop(&mut self, repeat: &syn::ExprWhile) -> ExprId {
        let label = self.push_target(repeat.label.as_ref(), true);
        let (condition, body) = self.guarded_block(&repeat.cond, &repeat.body);
        self.body.jumps.targets.pop();
        let span = self.between(repeat.while_token.span, self.last(body));
        let leave = self.add(ExprKind::Break(label, None), span);
        let step = self.add(ExprKind::If(condition, body, Some(leave)), span);
        self.add(ExprKind::Loop(label, step), span)
    }

    pub(super) fn for_loop(&mut self, repeat: &syn::ExprForLoop) -> ExprId {
        let iterable = self.expr(&repeat.expr);
        let entered = self.body.variables.enter();
        let pat = self.pattern(&repeat.pat, Refutable::No);
        let label = self.push_target(repeat.label.as_ref(), true);
        let body = self.block(&repeat.body, None);
        self.body.jumps.targets.pop();
        self.body.variables.leave(entered);
        self.add_between(ExprKind::For { label, pat, iterable, body }, repeat.for_token.span, self.last(body))
    }

    pub(super) fn if_expr(&mut self, branch: &syn::ExprIf) -> ExprId {
        let (condition, then) = self.guarded_block(&branch.cond, &branch.then_branch);
        let otherwise = branch.else_branch.as_ref().map(|(_, otherwise)| self.expr(otherwise));
        let last = self.last(otherwise.unwrap_or(then));
        self.add_between(ExprKind::If(condition, then, otherwise), branch.if_token.span, last)
    }

    fn guarded_block(&mut self, condition: &Expr, block: &syn::Block) -> (ExprId, ExprId) {
        let entered = self.body.variables.enter();
        let both = (self.condition(condition), self.block(block, None));
        self.body.variables.leave(entered);
        both
    }

    /// An expression that may hold `let`, whose variables stay in scope.
    fn condition(&mut self, condition: &Expr) -> ExprId {
        match condition {
            Expr::Let(test) => {
                let value = self.expr(&test.expr);
                let pat = self.pattern(&test.pat, Refutable::Yes);
                self.add_between(ExprKind::Let(pat, value), test.let_token.span, self.last(value))
            }
            Expr::Binary(both) if matches!(both.op, BinOp::And(_)) && self.descend(|| some_token(condition)) => {
                let (left, right) = (self.condition(&both.left), self.condition(&both.right));
                self.depth -= 1;
                self.add_between(ExprKind::And(left, right), self.first(left), self.last(right))
            }
            _ => self.expr(condition),
        }
    }

    pub(super) fn match_expr(&mut self, choice: &syn::ExprMatch) -> ExprId {
        let value = self.expr(&choice.expr);
        let mut arms = Vec::new();
        for arm in &choice.arms {
            self.attributes(&arm.attrs, Place::Other);
            let (pattern, guard) = match &arm.pat {
                syn::Pat::Guard(guarded) => (&*guarded.pat, Some(&*guarded.guard)),
                pattern => (pattern, None),
            };
            arms.push(self.arm(pattern, guard, |this| this.expr(&arm.body)));
        }
        self.add_between(ExprKind::Match(value, arms), choice.match_token.span, choice.brace_token.span.close())
    }

    pub(super) fn arm(
        &mut self,
        pattern: &syn::Pat,
        guard: Option<&Expr>,
        body: impl FnOnce(&mut Self) -> ExprId,
    ) -> Arm {
        let entered = self.body.variables.enter();
        let pat = self.pattern(pattern, Refutable::Yes);
        let arm = Arm { pat, guard: guard.map(|guard| self.condition(guard)), body: body(self) };
        self.body.variables.leave(entered);
        arm
    }

    pub(super) fn break_expr(&mut self, jump: &syn::ExprBreak) -> ExprId {
        let label = self.target(jump.label.as_ref(), false, &jump.break_token);
        let value = jump.expr.as_ref().map(|value| self.expr(value));
        self.add_between(ExprKind::Break(label, value), jump.break_token.span, jump.break_token.span)
    }

    pub(super) fn continue_expr(&mut self, jump: &syn::ExprContinue) -> ExprId {
        let label = self.target(jump.label.as_ref(), true, jump);
        self.add_between(ExprKind::Continue(label), jump.continue_token.span, jump.continue_token.span)
    }

    pub(super) fn return_expr(&mut self, jump: &syn::ExprReturn) -> ExprId {
        let value = jump.expr.as_ref().map(|value| self.expr(value));
        self.add_between(ExprKind::Return(value), jump.return_token.span, jump.return_token.span)
    }

    /// `match Try::branch(x) { Continue(value) => value, Break(residual) => return from_residual(residual) }`
    pub(super) fn question_mark(&mut self, attempt: &syn::ExprTry) -> ExprId {
        let tried = self.expr(&attempt.expr);
        let span = self.between(self.first(tried), attempt.question_token.span);
        let branch = self.core_call("ops::Try", "branch", vec![tried], span);
        let [go_on, mut leave] = [("Continue", "value"), ("Break", "residual")].map(|(variant, name)| {
            let (field, binding) = self.temporary(name, span);
            let path = self.core_path("ops::ControlFlow", Some(variant), span);
            let pat = self.add_pattern(PatKind::TupleStruct { path, fields: vec![field], gap: None }, span);
            Arm { pat, guard: None, body: self.variable(binding, span) }
        });
        let result = self.core_call("ops::FromResidual", "from_residual", vec![leave.body], span);
        leave.body = self.add(ExprKind::Return(Some(result)), span);
        self.add(ExprKind::Match(branch, vec![go_on, leave]), span)
    }
}
