//! Range analysis: walks a function in order, and finds which checks can fail and which 64-bit values may fit in
//! 32 bits.

mod flow;
mod inputs;
mod invariants;
mod loops;
mod read_only;
mod values;

use std::collections::HashMap;

use oxcl_interface::proof::{Goal, Input, Op};

use self::invariants::Invariants;
use super::knowledge::{Knowledge, Origin, Reason, TermId};
use super::proof::{Range, Ranges};
use crate::ir::{self, Function, FunctionId, NodeId, PerVar, Program, Stmt, Usage};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CheckStatus {
    /// The check cannot fail.
    Redundant,
    /// The check cannot fail in a launch that proves the claim of this number.
    Claimed(u8),
    /// The check stays. This is what its condition depends on, that no launch can bound.
    Kept(Origin),
}

/// What the analysis has found of one function.
pub struct Findings {
    pub usage: Usage,
    /// The ranges that depend on the launch, with the goals of claims and hypotheses set.
    pub ranges: Ranges,
    /// The range of each 64-bit expression that may fit in 32 bits, and of each `i32` that may be clear of its type's ends.
    pub narrow: HashMap<NodeId, Range>,
    /// The arguments that are used as sizes, and so are expected to be small.
    pub sizes: Vec<Input>,
    statuses: HashMap<NodeId, CheckStatus>,
}

impl Findings {
    pub fn status(&self, check: &Stmt) -> CheckStatus {
        self.statuses.get(&check.id).copied().unwrap_or(CheckStatus::Kept(Origin::Unknown))
    }
}

struct Analysis<'a> {
    program: &'a Program,
    function: &'a Function,
    /// Whether the function is the entry, whose parameters alone are known at launch.
    is_entry: bool,
    usage: Usage,
    /// For each variable, how many statements come before the last one that names it.
    last_mentions: PerVar<u32>,
    knowledge: Knowledge,
    inputs: inputs::Inputs,
    objects: read_only::Objects<'a>,
    invariants: &'a mut Invariants,
    /// The blocks and loops around the current statement.
    scopes: Vec<flow::JoinPoint>,
    /// What the latest branch on the way here depends on.
    guard: Origin,
    /// How many statements have been visited.
    position: u32,
    /// Whether ranges are recorded in `narrow`. They are not while an expression is looked at away from its place.
    records: bool,
    claims: usize,
    statuses: HashMap<NodeId, CheckStatus>,
    narrow: HashMap<NodeId, Range>,
}

/// Numbers the function's nodes, and files the findings under those ids.
pub fn analyse(program: &mut Program, id: FunctionId) -> Findings {
    program.module.functions[id].number_nodes();
    let mut invariants = Invariants::default();
    loop {
        let findings = walk(program, id, &mut invariants);
        if invariants.settle() {
            return findings;
        }
    }
}

fn walk(program: &Program, id: FunctionId, invariants: &mut Invariants) -> Findings {
    let function = &program.module.functions[id];
    let is_entry = id == program.kernel.entry;
    let mut analysis = Analysis {
        program,
        function,
        is_entry,
        usage: Usage::of(function),
        last_mentions: last_mentions(function),
        knowledge: Knowledge::new(function),
        inputs: Default::default(),
        objects: Default::default(),
        invariants,
        scopes: Vec::new(),
        guard: Origin::Launch,
        position: 0,
        records: is_entry,
        claims: 0,
        statuses: HashMap::new(),
        narrow: HashMap::new(),
    };
    analysis.bind_parameters();
    analysis.block(&function.body);
    let Analysis { usage, knowledge, inputs, statuses, narrow, .. } = analysis;
    Findings { usage, ranges: knowledge.ranges, narrow, sizes: inputs.sizes, statuses }
}

fn last_mentions(function: &Function) -> PerVar<u32> {
    let (mut last, mut position) = (PerVar::new(function), 0);
    ir::walk(&function.body, &mut |stmt| {
        stmt.exprs(&mut |expr| {
            expr.walk(&mut |part| {
                if let Some(var) = part.as_var() {
                    last[var] = position
                }
            })
        });
        position += 1;
    });
    last
}

impl Analysis<'_> {
    fn check(&mut self, stmt: &Stmt, condition: TermId) {
        let may_fail = self.knowledge.may_fail(condition);
        let is_provable = may_fail.depends_on_launch() && self.knowledge.is_provable(condition, true);
        let status = self.decide(stmt, may_fail, is_provable, self.knowledge.origin(condition));
        match status {
            CheckStatus::Redundant => {}
            CheckStatus::Claimed(_) => self.knowledge.assume(condition, true, Reason::Claim),
            CheckStatus::Kept(_) => self.knowledge.assume(condition, true, Reason::Fact),
        }
    }

    /// Settles the status of a statement that faults only if `may_fail` is not empty.
    fn decide(&mut self, stmt: &Stmt, may_fail: Range, is_provable: bool, origin: Origin) -> CheckStatus {
        let failing = self.knowledge.ranges.apply(Op::Given, may_fail, self.knowledge.reach);
        let status = if failing.fixed.is_empty() {
            CheckStatus::Redundant
        } else if is_provable && self.is_entry && failing.depends_on_launch() {
            let claim = (self.claims % 64) as u8;
            self.claims += 1;
            self.knowledge.ranges.require(failing, Goal::Claim(claim));
            CheckStatus::Claimed(claim)
        } else {
            CheckStatus::Kept(origin)
        };
        self.statuses.insert(stmt.id, status);
        status
    }
}
