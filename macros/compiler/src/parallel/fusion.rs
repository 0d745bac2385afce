//! Gathers the chains of neighbouring statements into kernels.
//!
//! A fused kernel does, at each slot, the part of one chain after that of another. That is the same as one chain after another, if
//! they touch each buffer that any of them writes only at their own slot. Every chain still visits all its slots, so no fault is
//! lost. A `Vec` that one collects reaches the next in a variable, and is stored only if something else needs it.

use std::collections::HashSet;

use super::chain::{Chain, Consumer, Job, Method, plain_let};
use super::effects::StraightLine;
use super::memory::{element_of, holds_elements, stands_for_code};
use super::operand::{Key, Operand, Origin};
use super::plan::Extent;
use super::planner::Planner;
use crate::ast::{BindingId, ExprKind, Stmt};
use crate::diagnostic::Result;
use crate::lower::is_atomic;
use crate::types::{Head, Ty};

/// The two limits keep a fused kernel's arguments within what every device takes.
const MAX_JOBS: usize = 8;
const MAX_OPERANDS: usize = 32;

/// The chains of one kernel.
pub struct Group {
    /// The statement that it is launched before.
    pub position: usize,
    /// The later statements that must come before it too.
    pub moved: Vec<usize>,
    pub members: Vec<Member>,
}

pub struct Member {
    pub job: Job,
    /// The variable, and its statement, if the job is all the value of a `let` and collects.
    pub vec: Option<(BindingId, usize)>,
    accesses: Vec<Access>,
}

struct Access {
    key: Key,
    writes: bool,
    is_at_own_slot: bool,
    /// Whether the elements are atomics, whose memory other variables may share though it is written.
    is_atomic: bool,
}

impl Job {
    pub fn operands(&self) -> Vec<&Operand> {
        fn add<'c>(chain: &'c Chain, found: &mut Vec<&'c Operand>) {
            match chain {
                Chain::Elements { of, .. } | Chain::Numbers(of) => found.push(of),
                Chain::Pieces { of, size, .. } => found.extend([of, size]),
                Chain::Zip(parts, _) => parts.iter().for_each(|part| add(part, found)),
                Chain::Adapter { base, arguments, .. } => {
                    add(base, found);
                    found.extend(arguments.iter().map(|it| &it.0));
                }
                Chain::Stored(..) => {}
            }
        }
        let mut found = Vec::new();
        add(&self.chain, &mut found);
        found.extend(self.consumer.operands());
        found
    }

    /// The types of the job's reduction and of what that gives, if it gives anything.
    pub fn reduction(&self) -> Option<(&Ty, &Ty)> {
        match &self.consumer {
            Consumer::Reduce { reduction, result: Some(result), .. }
            | Consumer::TryCollect { reduction, failure: result, .. } => Some((reduction, result)),
            _ => None,
        }
    }

    /// Whether its items leave their slots.
    pub fn compacts(&self) -> bool {
        matches!(self.consumer, Consumer::Collect { .. } | Consumer::Unzip(..)) && self.chain.is_filtered()
    }

    pub fn has_rows(&self) -> bool {
        self.is_nested && self.chain.row_width().is_some() && !self.compacts()
    }

    /// The first byte of the total while there is no answer, if the job searches a range and can stop at the first answer.
    pub fn undecided(&self) -> Option<u8> {
        let Consumer::Reduce { method: Method { name, .. }, .. } = &self.consumer else { return None };
        let stops = &**name == "all" || name.ends_with("any") || name.ends_with("first");
        let has_slice = self.chain.any(&|chain| matches!(chain, Chain::Elements { .. } | Chain::Pieces { .. }));
        (stops && !has_slice).then_some(u8::from(&**name == "all"))
    }

    fn stands_alone(&self) -> bool {
        self.has_rows()
            || self.undecided().is_some()
            || matches!(self.consumer, Consumer::Sort(..) | Consumer::Scan { .. } | Consumer::TryCollect { .. })
            || self.chain.any(&|chain| matches!(chain, Chain::Stored(..)) || chain.skips_work())
    }
}

impl Consumer {
    fn operands(&self) -> Vec<&Operand> {
        match self {
            Self::Reduce { arguments, .. } => arguments.iter().map(|it| &it.0).collect(),
            Self::Sort(closure, _) => closure.iter().map(|it| &it.0).collect(),
            Self::Scan { identity, op } => vec![&identity.0, &op.0],
            Self::Collect { .. } | Self::TryCollect { .. } | Self::Unzip(..) => Vec::new(),
        }
    }
}

impl Member {
    pub fn alone(job: Job) -> Self {
        Self { job, vec: None, accesses: Vec::new() }
    }

    fn has_effects(&self) -> bool {
        self.job.reduction().is_none() || self.accesses.iter().any(|access| access.writes)
    }

    pub fn writes(&self, vec: BindingId) -> bool {
        self.accesses.iter().any(|access| access.writes && matches!(access.key, Key::Variable(own, _) if own == vec))
    }

    /// How many of its sources are this variable.
    pub fn readings(&self, vec: BindingId) -> usize {
        self.accesses.iter().filter(|access| matches!(access.key, Key::Variable(own, _) if own == vec)).count()
    }
}

/// What has happened since the open group's position.
#[derive(Default)]
struct Since {
    /// The variables that a statement which stays in its place declares or changes.
    changed: HashSet<BindingId>,
    /// The words in such statements, and in the items among them. A `let` that moved above them could hide what they name.
    words: HashSet<&'static str>,
    /// The `let`s that could be moved before the group.
    movable: Vec<usize>,
    /// Whether a chain uses a mutable borrow that the function made. A `let` above it could not look at the owner.
    borrows: bool,
}

impl Planner<'_, '_> {
    /// `statements` has what is known of each one that is straight.
    pub(super) fn fuse(&self, statements: Vec<(&Stmt, Extent, Option<StraightLine>)>) -> Result<Vec<Group>> {
        let (function, mut groups, mut since) = (self.function, Vec::<Group>::new(), None::<Since>);
        let mut previous_end = usize::MAX;
        for (position, (stmt, extent, straight)) in statements.into_iter().enumerate() {
            let gap = std::mem::replace(&mut previous_end, extent.end).min(extent.start)..extent.start;
            since.iter_mut().for_each(|since| since.words.extend(self.extents.words(gap.clone())));
            let declared = if let Stmt::Let { pat, .. } = stmt { function.body.bound_by(*pat) } else { Vec::new() };
            let used = Vec::from_iter(stmt.parts().flat_map(|part| function.variables_in(part)));
            let needs = |job: &Job, lent: &[BindingId]| function.variables_in(job.expr).any(|it| lent.contains(&it));
            let Some(StraightLine { jobs, assigned, lent }) =
                straight.filter(|it| !it.jobs.iter().any(|job| needs(job, &it.lent)))
            else {
                since = None;
                continue;
            };
            if let Some(since) = since.as_mut().filter(|_| jobs.is_empty() && assigned.is_empty() && lent.is_empty())
                && !declared.is_empty()
                && declared.iter().all(|&it| {
                    self.is_number(&function.types.bindings[it]) && !since.words.contains(function.name_of(it))
                })
                && !used.iter().any(|it| since.changed.contains(it))
                && (!since.borrows || used.iter().all(|&it| self.is_number(&function.types.bindings[it])))
                && !self.may_use_resident(&used)
            {
                since.movable.push(position);
                continue;
            }
            let keeps_borrow = self.uses_mutable_borrow(stmt, &jobs);
            for job in jobs {
                let vec = plain_let(function, stmt)
                    .filter(|it| it.1 == job.expr && matches!(job.consumer, Consumer::Collect { .. }));
                let member = Member { accesses: self.accesses(&job), vec: vec.map(|it| (it.0, position)), job };
                match (groups.last_mut(), &mut since) {
                    (Some(group), Some(since)) if self.can_join(group, since, &member)? => {
                        group.moved.append(&mut since.movable);
                        group.members.push(member);
                    }
                    _ => {
                        since = Some(Since::default());
                        groups.push(Group { position, moved: Vec::new(), members: vec![member] });
                    }
                }
            }
            since.take_if(|_| keeps_borrow);
            if let Some(since) = &mut since {
                since.words.extend(self.extents.words(extent));
                since.borrows |= used.iter().any(|&it| self.is_mutable_borrow(it));
                since.changed.extend(declared.into_iter().chain(assigned).chain(lent));
            }
        }
        Ok(groups)
    }

    /// Whether the host's own part of a statement keeps a mutable borrow alive, whose owner a later chain cannot yet be given.
    fn uses_mutable_borrow(&self, stmt: &Stmt, jobs: &[Job]) -> bool {
        let (function, body) = (self.function, self.function.body);
        let in_chains = HashSet::<_>::from_iter(jobs.iter().flat_map(|job| body.within(job.expr)));
        let own = stmt.parts().flat_map(|part| body.within(part)).filter(|part| !in_chains.contains(part));
        own.filter_map(|part| function.variable(part)).any(|variable| self.is_mutable_borrow(variable))
    }

    /// A parameter does not count, since its owner is out of reach.
    fn is_mutable_borrow(&self, variable: BindingId) -> bool {
        let (function, body) = (self.function, self.function.body);
        !body.params.iter().any(|&param| body.bound_by(param).contains(&variable))
            && function.cx.involves(&function.types.bindings[variable], &|head| head == Head::Ref { mutable: true })
    }

    fn accesses(&self, job: &Job) -> Vec<Access> {
        let mut found = Vec::new();
        self.add_accesses(&job.chain, true, &mut found);
        job.consumer.operands().into_iter().for_each(|operand| self.add_access(operand, false, false, &mut found));
        found
    }

    fn add_accesses(&self, chain: &Chain, is_aligned: bool, found: &mut Vec<Access>) {
        let mut keeps_slots = true;
        match chain {
            Chain::Elements { of, writes, .. } => self.add_access(of, *writes, is_aligned, found),
            Chain::Pieces { of, writes, .. } => self.add_access(of, *writes, false, found),
            Chain::Adapter { method, arguments, .. } => {
                keeps_slots = !matches!(&*method.name, "rev" | "skip" | "step_by" | "fold");
                arguments.iter().for_each(|(operand, _)| self.add_access(operand, false, false, found));
            }
            Chain::Numbers(_) | Chain::Zip(..) | Chain::Stored(..) => {}
        }
        chain.bases().iter().for_each(|base| self.add_accesses(base, is_aligned && keeps_slots, found));
    }

    fn add_access(&self, operand: &Operand, writes: bool, is_at_own_slot: bool, found: &mut Vec<Access>) {
        let function = self.function;
        let has_atomics = |binding: BindingId| {
            let atomic = Head::Adt(function.cx.lang().atomic);
            self.memory
                .ancestry(binding)
                .iter()
                .any(|&it| function.cx.involves(&function.types.bindings[it], &|head| head == atomic))
        };
        for leaf in operand.leaves().into_iter().filter(|leaf| !self.is_number(leaf.ty.peeled())) {
            let (keys, is_at_own_slot) = match leaf.origin {
                Origin::Expr(expr) => {
                    (function.variables_in(expr).map(|it| Key::Variable(it, Vec::new())).collect(), false)
                }
                _ => (Vec::from_iter(leaf.key()), is_at_own_slot),
            };
            let is_plain =
                element_of(function, leaf.ty.peeled()).is_some_and(|element| !is_atomic(function.cx, element));
            for key in keys {
                if let Key::Variable(binding, _) = key
                    && (holds_elements(function, binding) || stands_for_code(function, binding))
                {
                    let is_atomic = !is_plain && has_atomics(binding);
                    found.push(Access {
                        key,
                        writes: writes || is_atomic,
                        is_at_own_slot: is_at_own_slot && !is_atomic,
                        is_atomic,
                    });
                }
            }
        }
    }

    fn conflict(&self, a: &Access, b: &Access) -> bool {
        let (Key::Variable(first, ours), Key::Variable(second, theirs)) = (&a.key, &b.key) else { return true };
        let overlap = if first == second {
            ours.iter().zip(theirs).all(|(ours, theirs)| ours == theirs)
        } else {
            self.memory.ancestry(*first).contains(second) || self.memory.ancestry(*second).contains(first)
        };
        a.is_atomic && b.is_atomic
            || overlap && (a.writes || b.writes) && !(a.key == b.key && a.is_at_own_slot && b.is_at_own_slot)
    }

    fn can_join(&self, group: &Group, since: &Since, new: &Member) -> Result<bool> {
        let all = || group.members.iter().chain([new]);
        // A `Vec` that the group collects may be used only as a source, at the same slot.
        let is_forwarded = |vec: BindingId| {
            let at_own_slot = |access: &&Access| access.is_at_own_slot && access.key == Key::Variable(vec, Vec::new());
            group.members.iter().any(|member| member.vec.is_some_and(|it| it.0 == vec))
                && new.accesses.iter().filter(at_own_slot).count()
                    == new.job.operands().iter().map(|it| self.mentions(it, vec)).sum()
        };
        let is_ready = |binding: BindingId| {
            !since.changed.contains(&binding) || is_forwarded(binding) && !self.is_assigned(binding)
        };
        let operands: usize =
            all().flat_map(|member| member.job.operands()).map(|operand| operand.leaves().len()).sum();
        let fits = group.members.len() < MAX_JOBS
            && operands <= MAX_OPERANDS
            && !all().any(|member| member.job.stands_alone())
            && !group.members.iter().any(|member| member.job.compacts())
            && self.function.variables_in(new.job.expr).all(is_ready)
            && !group
                .members
                .iter()
                .flat_map(|member| &member.accesses)
                .any(|old| new.accesses.iter().any(|it| self.conflict(old, it)));
        Ok(fits && self.reductions_agree(&Vec::from_iter(all()))?)
    }

    fn mentions(&self, operand: &Operand, variable: BindingId) -> usize {
        let count = |leaf: &Operand| match leaf.origin {
            Origin::Variable(own) => usize::from(own == variable),
            Origin::Expr(expr) => self.function.variables_in(expr).filter(|&own| own == variable).count(),
            Origin::Closure(_) | Origin::Item => 0,
        };
        operand.leaves().into_iter().map(count).sum()
    }

    /// Whether each reduction can group its items as it would by itself.
    fn reductions_agree(&self, members: &[&Member]) -> Result<bool> {
        let (mut orders, mut bytes, mut lengths) = (HashSet::new(), 0, Vec::new());
        for (member, reduction) in members.iter().filter_map(|member| Some((member, member.job.reduction()?.0))) {
            orders.insert(self.is_in_order(reduction, member.job.span)?);
            bytes += self.size_of(&self.total_of(reduction), member.job.span)?.next_multiple_of(16);
            if self.depends_on_grouping(&member.job) {
                lengths.push(bounds(&member.job.chain, members));
            }
        }
        // The length decides the grouping. Where two differ, a kernel without effects is launched once for each.
        let is_like = |a: &Option<Vec<Key>>, b: &Option<Vec<Key>>| {
            a.as_ref()
                .zip(b.as_ref())
                .is_some_and(|(a, b)| a.iter().all(|it| b.contains(it)) && b.iter().all(|it| a.contains(it)))
        };
        let one_length = lengths.windows(2).all(|pair| is_like(&pair[0], &pair[1]));
        // A larger total would make the groups one work-item each, which groups the items otherwise.
        let large = self.function.cx.const_value(self.function.core("LARGE_BYTES"), Vec::new(), &Ty::usize())?;
        Ok(orders.len() <= 1
            && u128::from(bytes) <= large
            && (orders.is_empty() || !members.iter().any(|member| member.job.compacts()))
            && (one_length || !members.iter().any(|member| member.has_effects())))
    }

    /// Whether the job's result may depend on how its items are grouped, as it does where floats round or a NaN has no order.
    pub(super) fn depends_on_grouping(&self, job: &Job) -> bool {
        let Consumer::Reduce { method, result: Some(result), .. } = &job.consumer else { return false };
        let may_round = |head| match head {
            Head::Primitive(primitive) => primitive.is_float(),
            // A type such as `f16` or a fixed-point number keeps its bits in an integer.
            Head::Adt(def) => !def.is_core(),
            other => matches!(other, Head::Param(_)),
        };
        match &*method.name {
            "sum" | "product" => self.function.cx.involves(result, &may_round),
            "reduce" | "reduce_with" => true,
            "min_by" | "max_by" => self.comparison_of(job).is_none_or(|name| !matches!(name, "cmp" | "total_cmp")),
            _ => false,
        }
    }

    /// The name of the function of `core` whose call is all that the job's last closure does.
    fn comparison_of(&self, job: &Job) -> Option<&str> {
        let function = self.function;
        let ExprKind::Closure { body, .. } = *function.kind(*function.call(job.expr)?.arguments.last()?) else {
            return None;
        };
        function.call(body).filter(|call| call.def.is_core()).map(|call| &*function.cx.item(call.def).name)
    }
}

/// The slices whose least length is a chain's, if it is no more than that.
fn bounds(chain: &Chain, members: &[&Member]) -> Option<Vec<Key>> {
    match chain {
        Chain::Elements { of, .. } => {
            let maker = members.iter().find(|member| member.vec.is_some_and(|it| Some(it.0) == of.variable()));
            let own = Vec::from_iter(of.key());
            Some(maker.and_then(|maker| bounds(&maker.job.chain, members)).unwrap_or(own))
        }
        Chain::Adapter { method, .. } if matches!(&*method.name, "take" | "skip" | "step_by" | "fold") => None,
        Chain::Zip(..) | Chain::Adapter { .. } => {
            Some(chain.bases().iter().map(|base| bounds(base, members)).collect::<Option<Vec<_>>>()?.concat())
        }
        Chain::Numbers(_) | Chain::Pieces { .. } | Chain::Stored(..) => None,
    }
}
