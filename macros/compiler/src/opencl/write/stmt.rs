//! Statements, and the C control flow that says each most plainly.

use oxcl_interface::Switch;

use super::c_expr::{CExpr, Precedence};
use super::function::FunctionWriter;
use super::literal;
use super::types::{bits_of, int_name};
use crate::ir::{self, Expr, ExprKind, Fault, For, Label, Stmt, StmtKind, Ty, VarId};
use crate::opencl::analysis::strided_loops::{self, Stride};
use crate::opencl::analysis::{control_flow, unroll};
use crate::opencl::layout::{fits_in_braces, is_aggregate};
use crate::opencl::output::SitePiece;
use crate::span::Span;

impl<'a> FunctionWriter<'a, '_> {
    pub fn statements(&mut self, block: &'a [Stmt]) {
        for stmt in block {
            self.declare_before(stmt, initialises(stmt));
            if !self.is_nested(stmt) {
                self.stmt(stmt);
            }
        }
    }

    /// Writes the body of a function, or of the block with this label.
    pub fn body(&mut self, label: Option<Label>, block: &'a [Stmt]) {
        if !control_flow::has_many_exits(label, block) {
            return self.statements(block);
        }
        let top = self.unit.namer.label(&label.map_or("top".into(), |Label(number)| format!("top_{number}")));
        let [start, end] = self.unit.support.flat_exits();
        let last_jump = block.last().is_some_and(|last| matches!(last.kind, StmtKind::Return(_) | StmtKind::Break(_)));
        let (before, last) = block.split_at(block.len() - usize::from(last_jump));
        self.lines.line(&format!("{start}({top});"));
        self.statements(before);
        self.lines.line(&format!("{end}({top});"));
        self.statements(last);
    }

    /// Whether a statement is a call that is written where its result is used.
    fn is_nested(&self, stmt: &Stmt) -> bool {
        stmt.assigned().is_some_and(|var| self.nested.contains_idx(var))
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        match &stmt.kind {
            StmtKind::Assign(place, value) => self.assign(place, value),
            StmtKind::Effect { effect: ir::Effect::Meet, .. } => {}
            StmtKind::Call { result, .. } | StmtKind::Effect { result, .. } => {
                let call = self.call(stmt);
                match result {
                    Some(result) => self.receive(*result, &call),
                    None => self.lines.line(&format!("{call};")),
                }
            }
            StmtKind::Reserve(_) => {}
            StmtKind::Print(message) => self.print(message),
            StmtKind::Fault(fault) | StmtKind::Check(_, fault) => self.report(stmt.span, fault),
            StmtKind::If(condition, then, otherwise) => self.branch(condition, then, otherwise),
            StmtKind::Block(label, body) => {
                self.body(Some(*label), body);
                self.place_label(*label, false);
            }
            StmtKind::Loop(label, body) => self.uncounted_loop(*label, body),
            StmtKind::For(each) => self.counted_loop(each),
            StmtKind::Break(label) => self.jump(*label, false),
            StmtKind::Continue(label) => self.jump(*label, true),
            StmtKind::Return(None) => self.lines.line("return;"),
            StmtKind::Return(Some(value)) => {
                let value = self.expr(value);
                self.lines.line(&format!("return {value};"));
            }
        }
    }

    /// Gives a variable the result of a call. A struct can take that only as its initialiser, without a copy of the whole.
    fn receive(&mut self, var: VarId, call: &CExpr) {
        let ty = &self.function.vars[var].ty;
        if self.is_initialising(Some(var)) || !matches!(ty, Ty::Struct(_)) {
            return self.set(var, &call.text);
        }
        let result = self.unit.namer.variable("result", false);
        let declaration = self.unit.declare(ty, &result);
        self.lines.line(&format!("const {declaration} = {call};"));
        self.copy(self.name(var), CExpr::atom(result), ty, None);
    }

    pub fn call(&mut self, stmt: &'a Stmt) -> CExpr {
        match &stmt.kind {
            StmtKind::Effect { result, effect, args } => self.effect(*effect, args, result.is_some()),
            StmtKind::Call { function, args, .. } => {
                let mut args: Vec<CExpr> = args.iter().map(|arg| self.expr(arg)).collect();
                if self.unit.functions[*function].takes_work {
                    args.push(self.work());
                }
                if self.unit.functions[*function].takes_fault {
                    args.push(self.fault());
                }
                CExpr::call(&self.unit.functions[*function].name, &args)
            }
            _ => unreachable!("only calls and effects have results"),
        }
    }

    fn report(&mut self, span: Span, fault: &'a Fault) {
        let interface = self.analyses.interface;
        let site = interface.site(span, fault).expect("the interface lists every site");
        let mut args = vec![self.fault(), CExpr::atom((site + 1).to_string())];
        for value in fault.message.values() {
            let bits = int_name(bits_of(&value.ty));
            args.push(match value.ty {
                Ty::F32 | Ty::F64 => CExpr::call(&format!("as_{bits}"), &[self.expr(value)]),
                Ty::Int(int) if int.signed => self.expr(value).cast(bits),
                _ => self.index(value),
            });
        }
        let count = *self.unit.fault_values.get_or_insert_with(|| {
            let values =
                |pieces: &[SitePiece]| pieces.iter().filter(|piece| matches!(piece, SitePiece::Value(..))).count();
            interface.sites.iter().map(|site| values(&site.message)).max().unwrap_or(0)
        });
        args.resize(2 + count, CExpr::atom("0"));
        let call = CExpr::call(&self.unit.support.fail(count), &args);
        self.lines.line(&format!("{call};"));
    }

    /// Writes the statements between a pair of braces.
    pub fn scope(&mut self, write: impl FnOnce(&mut Self)) {
        let scope = self.unit.namer.open_scope();
        self.lines.depth += 1;
        write(self);
        self.lines.depth -= 1;
        self.unit.namer.close_scope(scope);
    }

    fn branch(&mut self, mut condition: &'a Expr, mut then: &'a [Stmt], mut otherwise: &'a [Stmt]) {
        let mut keyword = "if";
        loop {
            let test = if then.is_empty() { self.negated(condition) } else { self.expr(condition) };
            if then.is_empty() {
                (then, otherwise) = (otherwise, then);
            }
            let head = format!("{keyword} ({test})");
            if keyword == "if" && otherwise.is_empty() && is_brief(then) {
                return self.headed(&head, |this| this.statements(then));
            }
            self.lines.line(&format!("{head} {{"));
            self.scope(|this| this.statements(then));
            match self.leading_branch(otherwise) {
                Some((next, a, b, [])) => (keyword, condition, then, otherwise) = ("} else if", next, a, b),
                _ => break,
            }
        }
        if !otherwise.is_empty() {
            self.lines.line("} else {");
            self.scope(|this| this.statements(otherwise));
        }
        self.lines.line("}");
    }

    /// Writes a short body on the line of its head if it fits there, so that checks and copies do not bury the code.
    pub fn headed(&mut self, head: &str, write: impl FnOnce(&mut Self)) {
        let before = std::mem::take(&mut self.lines.text);
        self.scope(write);
        let body = std::mem::replace(&mut self.lines.text, before);
        let line = match &body.lines().map(str::trim_start).collect::<Vec<_>>()[..] {
            [only] => format!("{head} {only}"),
            several => format!("{head} {{ {} }}", several.join(" ")),
        };
        let has_directive = body.lines().any(|line| line.trim_start().starts_with('#'));
        if self.lines.fits(&line) && !has_directive {
            return self.lines.line(&line);
        }
        self.lines.line(&format!("{head} {{"));
        self.lines.text += &body;
        self.lines.line("}");
    }

    /// The parts of the `if` that a block starts with, and what follows it, unless something must be written before it.
    #[expect(clippy::type_complexity)]
    fn leading_branch(&self, block: &'a [Stmt]) -> Option<(&'a Expr, &'a [Stmt], &'a [Stmt], &'a [Stmt])> {
        let at = block.iter().position(|stmt| !self.is_nested(stmt))?;
        let declares = |stmt: &Stmt| self.declarations.before(stmt).iter().any(|&var| !self.nested.contains_idx(var));
        match &block[at].kind {
            StmtKind::If(condition, then, otherwise) if !block[..=at].iter().any(declares) => {
                Some((condition, then, otherwise, &block[at + 1..]))
            }
            _ => None,
        }
    }

    fn uncounted_loop(&mut self, label: Label, body: &'a [Stmt]) {
        let leaves = |arm: &[Stmt]| matches!(arm, [Stmt { kind: StmtKind::Break(target), .. }] if *target == label);
        let (head, parts) = match self.leading_branch(body) {
            Some((condition, stay, leave, rest)) if leaves(leave) => {
                (format!("while ({})", self.expr(condition)), [stay, rest])
            }
            Some((condition, leave, stay, rest)) if leaves(leave) => {
                (format!("while ({})", self.negated(condition)), [stay, rest])
            }
            _ => ("for (;;)".into(), [body, &[]]),
        };
        if self.analyses.prepared.rare_loops.contains(&(self.id, label)) {
            self.lines.line("#pragma nounroll");
        }
        self.loop_body(label, &head, body, |this| {
            if control_flow::is_idle(label, body) {
                let spin = this.unit.support.spin();
                this.lines.line(&format!("{spin}();"));
            }
            parts.into_iter().for_each(|part| this.statements(part));
        });
    }

    fn counted_loop(&mut self, each: &'a For) {
        let scope = self.unit.namer.open_scope();
        let (clauses, body) = match strided_loops::find(each, self.usage, &self.declarations) {
            Some(stride) => (self.striding(&stride), &each.body[1..]),
            None => (self.counting(each), &each.body[..]),
        };
        if unroll::is_worthwhile(each, self.has_tiles()) {
            self.lines.line("#pragma unroll");
        } else if self.has_tiles() && unroll::multiplies_blocks(each) {
            self.lines.directive(&format!("#if {}", self.unit.support.has(Switch::MatrixUnits)));
            self.lines.line("#pragma unroll");
            self.lines.directive("#endif");
        }
        self.loop_body(each.label, &format!("for ({clauses})"), body, |this| this.statements(body));
        self.unit.namer.close_scope(scope);
        if self.id == self.unit.program.kernel.entry && self.analyses.prepared.early_loads.contains(&each.label) {
            self.lines.line(&format!("{}();", self.unit.support.loads_first()));
        }
    }

    fn counting(&mut self, each: &'a For) -> String {
        let (start, end) = (self.expr(&each.start), self.expr(&each.end));
        let counter = self.declare(each.counter, "");
        let name = self.name(each.counter);
        let test = name.clone().binary(if each.inclusive { "<=" } else { "<" }, Precedence::Comparison, end);
        format!("{counter} = {start}; {test}; {name}++")
    }

    fn striding(&mut self, &Stride { var, int, first, step, end }: &Stride) -> String {
        let [first, end] = [first, end].map(|value| literal::plain(value as u64 & int.mask(), &Ty::Int(int)));
        let (declaration, name) = (self.declare(var, ""), self.name(var));
        let (order, sign) = if step > 0 { ('<', '+') } else { ('>', '-') };
        format!("{declaration} = {first}; {name} {order} {end}; {name} {sign}= {}", step.abs())
    }

    fn loop_body(&mut self, label: Label, head: &str, body: &[Stmt], write: impl FnOnce(&mut Self)) {
        if ir::any_stmt(body, &mut Stmt::is_barrier) {
            self.lines.line(self.unit.support.barrier_loop());
        }
        self.lines.line(&format!("{head} {{"));
        let outer = self.innermost.replace(label);
        self.scope(|this| {
            write(this);
            this.place_label(label, true);
        });
        self.innermost = outer;
        self.lines.line("}");
        self.place_label(label, false);
    }

    fn jump(&mut self, label: Label, continues: bool) {
        if self.innermost == Some(label) {
            return self.lines.line(if continues { "continue;" } else { "break;" });
        }
        let count = self.goto_labels.keys().filter(|(_, other)| *other == continues).count();
        let name = self.goto_labels.entry((label, continues)).or_insert_with(|| {
            let stem = if continues { "next" } else { "done" };
            self.unit.namer.label(&if count == 0 { stem.into() } else { format!("{stem}_{}", count + 1) })
        });
        self.lines.line(&format!("goto {name};"));
    }

    fn place_label(&mut self, label: Label, continues: bool) {
        if let Some(name) = self.goto_labels.get(&(label, continues)) {
            self.lines.depth -= 1;
            self.lines.line(&format!("{name}:;"));
            self.lines.depth += 1;
        }
    }
}

/// The variable to which a statement gives a value that could be its initialiser.
fn initialises(stmt: &Stmt) -> Option<VarId> {
    match &stmt.kind {
        StmtKind::Assign(place, value) => place
            .as_var()
            .filter(|_| fits_in_braces(value) && !super::assign::is_left_unset(value) && !lists_a_table(value)),
        StmtKind::Call { result, .. } | StmtKind::Effect { result, .. } => *result,
        _ => None,
    }
}

/// Whether an aggregate may hold a table's address. clang can make such an initialiser a table itself, which Rusticl cannot build.
fn lists_a_table(value: &Expr) -> bool {
    is_aggregate(&value.ty)
        && value.ty.holds_pointer()
        && value.any(&mut |part| matches!(part.kind, ExprKind::Table(_)))
}

fn is_brief(block: &[Stmt]) -> bool {
    match block {
        [only] => matches!(only.kind, StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Return(_)),
        _ => matches!(block.first(), Some(Stmt { kind: StmtKind::Fault(_), .. })),
    }
}
