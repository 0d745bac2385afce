//! Jump threading: where one statement sets a flag or a tag and the next tests it, each way out of the first goes
//! straight to the arm that it would have picked. No code is copied, unless it is tiny.

use la_arena::Arena;

use super::algebra;
use super::select::is_tiny;
use super::usage::{self, Usage};
use crate::eval;
use crate::ir::{self, Block, Expr, ExprKind, Function, Label, Stmt, StmtKind, Summaries, Ty, Var, VarId};

/// How many statements back a flag's first value is looked for.
const LOOK_BACK: usize = 16;

/// Says whether anything changed.
pub fn run(function: &mut Function, usage: &Usage, summaries: &Summaries) -> bool {
    let Function { vars, labels, body, .. } = function;
    let mut threader = Threader { vars, usage, summaries, labels, changed: false };
    threader.block(body);
    threader.changed
}

struct Threader<'a> {
    vars: &'a Arena<Var>,
    usage: &'a Usage,
    summaries: &'a Summaries,
    labels: &'a mut u32,
    changed: bool,
}

impl Threader<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(block) {
            stmt.blocks_mut(|inner| self.block(inner));
            if self.thread(block, &mut stmt) {
                self.changed = true;
            } else {
                block.push(stmt);
            }
        }
    }

    fn new_label(&mut self) -> Label {
        *self.labels += 1;
        Label(*self.labels - 1)
    }

    /// The variable that a statement tests first, unless it is the user's own flag.
    fn flag(&self, stmt: &Stmt) -> Option<VarId> {
        let mut tested = match &stmt.kind {
            StmtKind::If(condition, ..) | StmtKind::Check(condition, _) => condition,
            StmtKind::Block(_, body) => return self.flag(body.first()?),
            _ => return None,
        };
        while let ExprKind::Not(first)
        | ExprKind::And(first, _)
        | ExprKind::Or(first, _)
        | ExprKind::Binary(_, first, _) = &tested.kind
        {
            tested = first;
        }
        tested.as_var().filter(|&var| !self.vars[var].declared && !self.usage[var].escapes)
    }

    /// Merges a test into the last statement before it, if that pays.
    fn thread(&mut self, before: &mut Block, test: &mut Stmt) -> bool {
        let Some(flag) = self.flag(test) else { return false };
        let Some((last, earlier)) = before.split_last() else { return false };
        let mut unfolded = None;
        match &last.kind {
            StmtKind::Assign(place, value @ Expr { kind: ExprKind::Select(..), .. })
                if place.as_var() == Some(flag) && algebra::is_choice(value) =>
            {
                unfolded = Some(unfold(place, value));
            }
            StmtKind::If(..) | StmtKind::Block(..) | StmtKind::Loop(..) | StmtKind::For(_) if assigns(last, flag) => {}
            _ => return false,
        }
        let at = earlier.len();
        let first_value = first_value(earlier, flag);
        let mut source = vec![unfolded.unwrap_or_else(|| before.remove(at))];
        // What is added after a counted loop is for its count running out, so its breaks must jump past that.
        if let [Stmt { kind: StmtKind::For(each), span }] = &mut source[..] {
            let (span, own, past) = (*span, each.label, self.new_label());
            ir::walk_mut(&mut each.body, &mut |stmt| {
                if matches!(stmt.kind, StmtKind::Break(label) if label == own) {
                    stmt.kind = StmtKind::Break(past);
                }
            });
            source = vec![Stmt::new(StmtKind::Block(past, source), span)];
            self.changed = true;
        }
        let threaded = self.merge(&mut source, flag, first_value, test);
        if threaded || before.len() == at {
            before.truncate(at);
            before.append(&mut source);
        }
        threaded
    }

    /// If this succeeds, `source` does the work of `test` too.
    fn merge(&mut self, source: &mut Block, flag: VarId, first_value: Option<u64>, test: &mut Stmt) -> bool {
        let span = test.span;
        let mut check_arms;
        let (condition, arms) = match &mut test.kind {
            StmtKind::If(condition, then, otherwise) => (&*condition, [otherwise, then]),
            StmtKind::Check(condition, fault) => {
                check_arms = (vec![Stmt::new(StmtKind::Fault(fault.clone()), span)], Vec::new());
                (&*condition, [&mut check_arms.0, &mut check_arms.1])
            }
            StmtKind::Block(label, body) => {
                let threaded = self.merge(source, flag, first_value, &mut body[0]);
                if threaded {
                    source.extend(body.drain(1..));
                    *source = vec![Stmt::new(StmtKind::Block(*label, std::mem::take(source)), span)];
                }
                return threaded;
            }
            _ => return false,
        };
        let outcome = |value: Option<u64>| eval::fold_with(condition, &|var| value.filter(|_| var == flag));

        let (mut decided, mut undecided) = ([0; 2], 0);
        at_exits(source, flag, first_value, &mut |value| {
            match outcome(value) {
                Some(taken) => decided[taken as usize] += 1,
                None => undecided += 1,
            }
            Vec::new()
        });
        // A barrier stays out of the loop that found the flag's value, which would else have to keep the group in step.
        let has_loop = ir::any_stmt(source, &mut |stmt| matches!(stmt.kind, StmtKind::Loop(..) | StmtKind::For(_)));
        let stays = [0, 1].map(|arm| {
            decided[arm] + undecided > 1 && !is_tiny(arms[arm])
                || has_loop && self.summaries.block(arms[arm]).cooperates()
        });
        let is_only_a_flag = self.vars[flag].ty == Ty::Bool && stays != [false; 2];
        if decided == [0; 2] || undecided > 1 || undecided == 1 && (is_only_a_flag || usage::size(condition) > 16) {
            return false;
        }

        // An arm that stays follows the source, and is reached by leaving a block. The rest skip it.
        let (skip, end) = (self.new_label(), self.new_label());
        let jump = |label| Stmt::new(StmtKind::Break(label), span);
        let mut arms = arms.map(std::mem::take);
        let mut staying = [Vec::new(), Vec::new()];
        for arm in 0..2 {
            if stays[arm] {
                staying[arm] = std::mem::take(&mut arms[arm]);
            } else if stays[1 - arm] {
                arms[arm].push(jump(end));
            }
        }
        if stays == [true; 2] {
            arms[0].push(jump(skip));
        }
        let mut copies = decided.map(|count| count + undecided);
        let mut arm = |arm: usize| {
            copies[arm] -= 1;
            if copies[arm] == 0 { std::mem::take(&mut arms[arm]) } else { arms[arm].clone() }
        };
        at_exits(source, flag, first_value, &mut |value| match outcome(value) {
            Some(taken) => arm(taken as usize),
            None => vec![Stmt::new(StmtKind::If(condition.clone(), arm(1), arm(0)), span)],
        });
        let [mut otherwise, mut then] = staying;
        source.append(&mut then);
        if stays == [true; 2] {
            source.push(jump(end));
            *source = vec![Stmt::new(StmtKind::Block(skip, std::mem::take(source)), span)];
        }
        source.append(&mut otherwise);
        if stays != [false; 2] {
            *source = vec![Stmt::new(StmtKind::Block(end, std::mem::take(source)), span)];
        }
        true
    }
}

/// An assignment of a choice, as branches.
fn unfold(place: &Expr, value: &Expr) -> Stmt {
    match &value.kind {
        ExprKind::Select(condition, a, b) => {
            Stmt::new(StmtKind::If((**condition).clone(), vec![unfold(place, a)], vec![unfold(place, b)]), value.span)
        }
        _ => Stmt::assign(place.clone(), value.clone()),
    }
}

pub fn assigns(stmt: &Stmt, var: VarId) -> bool {
    ir::any_stmt(std::slice::from_ref(stmt), &mut |stmt| stmt.assigned() == Some(var))
}

fn first_value(before: &[Stmt], flag: VarId) -> Option<u64> {
    match &before.iter().rev().take(LOOK_BACK).find(|stmt| assigns(stmt, flag))?.kind {
        StmtKind::Assign(_, value) => value.as_const(),
        _ => None,
    }
}

/// Visits each path out of the end of a block, with the flag's value on it, and adds the statements that `visit` gives.
pub fn at_exits(block: &mut Block, flag: VarId, value: Option<u64>, visit: &mut dyn FnMut(Option<u64>) -> Block) {
    Exits { flag, scopes: Vec::new(), visit }.block(block, value, true);
}

/// The flag's value at a point, which is `None` if control cannot get there.
type Flow = Option<Option<u64>>;

fn meet(a: Flow, b: Flow) -> Flow {
    match (a, b) {
        (Some(a), Some(b)) => Some(a.filter(|_| a == b)),
        _ => a.or(b),
    }
}

struct Scope {
    label: Label,
    /// Whether leaving it is an exit.
    is_last: bool,
    after: Flow,
}

struct Exits<'a> {
    flag: VarId,
    scopes: Vec<Scope>,
    visit: &'a mut dyn FnMut(Option<u64>) -> Block,
}

impl Exits<'_> {
    /// If the block `is_last`, its end is an exit, and no flow is left over.
    fn block(&mut self, block: &mut Block, mut value: Option<u64>, is_last: bool) -> Flow {
        for at in 0..block.len() {
            if let StmtKind::Break(label) = block[at].kind {
                match self.scopes.iter_mut().rfind(|scope| scope.label == label) {
                    Some(Scope { is_last: true, .. }) => drop(block.splice(at..at, (self.visit)(value))),
                    Some(scope) => scope.after = meet(scope.after, Some(value)),
                    None => {}
                }
                return None;
            }
            let is_last = is_last && at + 1 == block.len() && assigns(&block[at], self.flag);
            value = self.stmt(&mut block[at], value, is_last)?;
        }
        if is_last {
            block.extend((self.visit)(value));
        }
        (!is_last).then_some(value)
    }

    fn stmt(&mut self, stmt: &mut Stmt, mut value: Option<u64>, is_last: bool) -> Flow {
        let (label, is_block, is_counted) = match &mut stmt.kind {
            StmtKind::Assign(place, new) if place.as_var() == Some(self.flag) => return Some(new.as_const()),
            StmtKind::Continue(_) | StmtKind::Return(_) | StmtKind::Fault(_) => return None,
            StmtKind::If(condition, then, otherwise) => {
                let [if_true, if_false] = match &condition.kind {
                    ExprKind::Var(tested) if *tested == self.flag => [Some(1), Some(0)],
                    ExprKind::Not(tested) if tested.as_var() == Some(self.flag) => [Some(0), Some(1)],
                    _ => [value; 2],
                };
                return meet(self.block(then, if_true, is_last), self.block(otherwise, if_false, is_last));
            }
            StmtKind::Block(label, _) => (*label, true, false),
            StmtKind::Loop(label, _) => (*label, false, false),
            StmtKind::For(each) => (each.label, false, true),
            _ => return Some(value.filter(|_| stmt.assigned() != Some(self.flag))),
        };
        if !is_block {
            stmt.blocks(|body| usage::carried(body, label, &mut |var| value = value.filter(|_| var != self.flag)));
        }
        self.scopes.push(Scope { label, is_last: is_last && !is_counted, after: is_counted.then_some(value) });
        let mut end = None;
        stmt.blocks_mut(|body| end = self.block(body, value, is_last && is_block));
        meet(self.scopes.pop()?.after, end.filter(|_| is_block))
    }
}
