//! Makes the kernels for a group of chains, and the actions that launch them.

use super::chain::{Argument, Chain, Consumer, Job};
use super::function::refusal;
use super::fusion::Member;
use super::inputs::{Collected, Inputs};
use super::memory::is_storable_vec;
use super::plan::{Action, Call, Codec, Event, InputId, Kernel, KernelId, Launch, Length, Outcome, Role};
use super::planner::Planner;
use crate::ast::BindingId;
use crate::diagnostic::Result;
use crate::ir::Access;
use crate::lower::{Assembly, Parameter, Term};
use crate::span::Span;
use crate::team::Teams;
use crate::types::{Head, Ty};

/// What the kernels of one group share.
#[derive(Default)]
struct Shared {
    inputs: Inputs,
    variables: Vec<Ty>,
    /// The places of the group's chains.
    spans: Vec<Span>,
}

/// A job as a value of `core`'s `Work`.
struct Work {
    term: Term,
    slots: InputId,
}

impl Planner<'_, '_> {
    /// Notes each job's outcome, and returns the `Vec`s that are never stored.
    pub(super) fn launch(&mut self, members: &[Member]) -> Result<Vec<BindingId>> {
        let function = self.function;
        let calls = members.iter().map(|member| member.job.expr).filter(|&expr| function.parallel_call(expr).is_some());
        self.launch_members(members).inspect_err(|_| self.inlined_in_vain.extend(calls))
    }

    fn launch_members(&mut self, members: &[Member]) -> Result<Vec<BindingId>> {
        let mut shared = Shared { spans: members.iter().map(|member| member.job.span).collect(), ..Shared::default() };
        let (last, mut works, mut dropped) = (&members[members.len() - 1].job, Vec::new(), Vec::new());
        self.here = members[0].job.expr;
        match &last.consumer {
            Consumer::Sort(closure, key) => {
                return self.sort(last, closure.as_ref(), key.as_ref(), &mut shared).map(|()| dropped);
            }
            Consumer::Scan { identity, op } => return self.scan(last, identity, op, &mut shared).map(|()| dropped),
            _ => {}
        }
        for (at, member) in members.iter().enumerate() {
            let (chain, length) = self.chain(&member.job.chain, &mut shared.inputs)?;
            let slots = self.counted(length);
            for (skipped, length) in std::mem::take(&mut shared.inputs.skipped) {
                let slots = self.counted(length);
                let term =
                    self.core_call("counted", vec![self.core_call("ignoring", vec![skipped]), Term::Input(slots)]);
                self.each(Work { term, slots }, "the items that `skip` passes over", &shared)?;
            }
            if member.job.compacts() {
                let before = self.fused(works);
                return self.select(last, before, Work { term: chain, slots }, &mut shared).map(|()| dropped);
            }
            let term =
                self.consumer(member, &members[at + 1..], Work { term: chain, slots }, &mut shared, &mut dropped)?;
            works.push(Work { term: self.core_call("counted", vec![term, Term::Input(slots)]), slots });
        }
        if last.has_rows() {
            self.rows(last, works.remove(0), &mut shared)?;
        } else if let Some(undecided) = last.undecided() {
            let Work { term, slots } = works.remove(0);
            let first = self.listed("search", vec![term.clone()], "each chunk's answer, part by part", &shared)?;
            let (rest, totals) = self.join(&[(last, term)], &shared)?;
            self.actions.push(Action::Launch(Launch::Search { first, rest, slots, undecided, total: totals[0] }));
        } else if members.iter().any(|member| member.job.reduction().is_some()) {
            self.reduce(members, works, &shared)?;
        } else if let Some(work) = self.fused(works) {
            self.each(work, "each item", &shared)?;
        }
        Ok(dropped)
    }

    /// Has the host work out a length, and gives the input that holds it.
    pub(super) fn counted(&mut self, length: Length) -> InputId {
        let slots = self.input("slots", Ty::usize(), None);
        self.actions.push(Action::Count(slots, length));
        slots
    }

    fn fused(&mut self, works: Vec<Work>) -> Option<Work> {
        works.into_iter().reduce(|first, second| Work {
            slots: self.counted(Length::Greatest(Length::Of(first.slots).into(), Length::Of(second.slots).into())),
            term: self.core_call("fused", vec![first.term, second.term]),
        })
    }

    /// `later` are the chains after it in the kernel.
    fn consumer(
        &mut self,
        member: &Member,
        later: &[Member],
        chain: Work,
        shared: &mut Shared,
        dropped: &mut Vec<BindingId>,
    ) -> Result<Term> {
        let job = &member.job;
        match &job.consumer {
            Consumer::Reduce { method, arguments, .. } => {
                self.outcomes.insert(job.expr, Outcome::Unit);
                let arguments = self.values(arguments, &mut shared.inputs)?;
                Ok(Term::Call(method.def, method.generics.clone(), [vec![chain.term], arguments].concat()))
            }
            Consumer::TryCollect { element, .. } => {
                let to = self.collected(job, element, chain.slots, shared)?;
                Ok(self.core_call("try_storing", vec![chain.term, Term::Input(to)]))
            }
            Consumer::Unzip(a, b) => self.unzip(job, chain, [a, b], shared),
            Consumer::Collect { element, .. } => {
                let Some((vec, _)) = member.vec.filter(|(vec, _)| later.iter().any(|it| it.readings(*vec) > 0)) else {
                    let to = self.collected(job, element, chain.slots, shared)?;
                    return Ok(self.core_call("storing", vec![chain.term, Term::Input(to)]));
                };
                let uses = self.function.variables_in(self.function.body.value).filter(|&it| it == vec).count();
                let uses_here: usize = later
                    .iter()
                    .map(|it| self.function.variables_in(it.job.expr).filter(|&it| it == vec).count())
                    .sum();
                let to = (uses > uses_here).then(|| self.collected(job, element, chain.slots, shared)).transpose()?;
                if let Some(to) = to.filter(|_| later.iter().any(|it| it.writes(vec))) {
                    shared.inputs.collected.push((vec, Collected::Stored(to)));
                    return Ok(self.core_call("storing", vec![chain.term, Term::Input(to)]));
                }
                self.check_element(element, job.span)?;
                let variable = shared.variables.len();
                shared.variables.push(element.clone());
                shared.inputs.collected.push((vec, Collected::Forwarded(variable, chain.slots)));
                dropped.extend(to.is_none().then_some(vec));
                let name = if to.is_some() { "keeping" } else { "forwarding" };
                Ok(self.core_call(
                    name,
                    [chain.term].into_iter().chain(to.map(Term::Input)).chain([Term::Variable(variable)]).collect(),
                ))
            }
            Consumer::Sort(..) | Consumer::Scan { .. } => unreachable!("these stand alone"),
        }
    }

    fn check_element(&self, element: &Ty, span: Span) -> Result<()> {
        let vec = Ty::new(Head::Adt(self.function.cx.lang().vec), vec![element.clone()]);
        if is_storable_vec(self.function, &vec) && self.size_of(element, span)? > 0 {
            return Ok(());
        }
        let message = format!("a `Vec` on a device cannot hold `{}`", self.function.show(element));
        Err(refusal(
            span,
            message,
            "collect copies, as after `copied`, or indices; and write the type if Rust infers it from elsewhere",
        ))
    }

    /// A new `Vec` for the kernel to fill.
    fn output(&mut self, element: &Ty, len: InputId, span: Span, shared: &mut Shared) -> Result<(InputId, Outcome)> {
        self.check_element(element, span)?;
        let (to, layout) = (self.input("collected", element.clone(), Some(Access::Read)), self.layout(element));
        self.actions.push(Action::Allocate(to, len, layout));
        shared.inputs.written.push(to);
        Ok((to, Outcome::Vec(to, self.speller(span).spell(element))))
    }

    fn collected(&mut self, job: &Job, element: &Ty, len: InputId, shared: &mut Shared) -> Result<InputId> {
        let (to, mut outcome) = self.output(element, len, job.span, shared)?;
        if let Consumer::Collect { into: Some(target), .. } = job.consumer {
            if !self.memory.is_remote(target) {
                return Err(refusal(
                    self.function.span(target),
                    "the host has this `Vec`",
                    "write `collect`, which makes one on the device",
                ));
            }
            outcome = Outcome::Assign(self.extents.of(self.function, target)?, outcome.into());
        }
        self.outcomes.insert(job.expr, outcome);
        Ok(to)
    }

    fn unzip(&mut self, job: &Job, chain: Work, [a, b]: [&Ty; 2], shared: &mut Shared) -> Result<Term> {
        let (first, second) =
            (self.output(a, chain.slots, job.span, shared)?, self.output(b, chain.slots, job.span, shared)?);
        self.outcomes.insert(job.expr, Outcome::Pair(first.1.into(), second.1.into()));
        Ok(self.core_call("unzipping", vec![chain.term, Term::Input(first.0), Term::Input(second.0)]))
    }

    fn kernel(&mut self, skeleton: &'static str, arguments: Vec<Term>, role: Role, shared: &Shared) -> Result<Call> {
        let mut used = Vec::new();
        arguments.iter().for_each(|argument| argument.inputs(&mut used));
        let parameter = |input: &InputId| {
            let own = self.inputs[input.0].clone();
            Parameter {
                access: own.access.map(|it| if shared.inputs.written.contains(input) { Access::Write } else { it }),
                ..own
            }
        };
        // A kernel without inputs can serve several groups.
        let (variables, span) = match used[..] {
            [] => (Vec::new(), self.function.cx.item(self.function.def).span),
            _ => (shared.variables.clone(), shared.spans[0]),
        };
        let parameters = used.iter().map(parameter).collect();
        let kernel = Kernel {
            assembly: Assembly { parameters, variables, skeleton: self.library(skeleton)?, arguments, span },
            role,
        };
        let known = self.plan.kernels.iter().position(|known| *known == kernel);
        let id = known.unwrap_or(self.plan.kernels.len());
        self.plan.kernels.extend(known.is_none().then_some(kernel));
        Ok(Call(id, used))
    }

    /// A kernel that `explain` lists.
    fn listed(
        &mut self,
        skeleton: &'static str,
        arguments: Vec<Term>,
        purpose: &'static str,
        shared: &Shared,
    ) -> Result<Call> {
        let call = self.kernel(skeleton, arguments, Role::Required, shared)?;
        self.plan.events.push(Event::Kernel(call.0, purpose, shared.spans.clone()));
        Ok(call)
    }

    fn each(&mut self, Work { term, slots }: Work, purpose: &'static str, shared: &Shared) -> Result<()> {
        let call = self.listed("each", vec![term], purpose, shared)?;
        self.actions.push(Action::Launch(Launch::Each { call, slots }));
        Ok(())
    }

    fn reduce(&mut self, members: &[Member], works: Vec<Work>, shared: &Shared) -> Result<()> {
        let jobs = Vec::from_iter(
            members.iter().map(|member| &member.job).zip(works.iter().map(|work| (work.term.clone(), work.slots))),
        );
        let Work { term, slots } = self.fused(works).expect("a group has a chain");
        let first = self.listed("reduce", vec![term], "each chunk's total", shared)?;
        let (rest, totals) =
            self.join(&Vec::from_iter(jobs.iter().map(|(job, (term, _))| (*job, term.clone()))), shared)?;
        let reductions = Vec::from_iter(jobs.iter().filter(|(job, _)| job.reduction().is_some()));
        let deciding = |job: &Job, own: InputId| self.depends_on_grouping(job).then_some(own);
        let common = reductions.iter().find_map(|(job, (_, own))| deciding(job, *own));
        let counts = reductions.iter().map(|(job, (_, own))| deciding(job, *own).or(common));
        self.actions.push(Action::Launch(Launch::Reduce {
            first,
            rest,
            slots,
            totals: totals.into_iter().zip(counts).collect(),
        }));
        Ok(())
    }

    /// The kernel that joins the totals of some fused jobs, and for each reduction among them the input that gets the last.
    fn join(&mut self, jobs: &[(&Job, Term)], shared: &Shared) -> Result<(Call, Vec<InputId>)> {
        let total_of =
            |(job, _): &(&Job, _)| job.reduction().map_or_else(Ty::unit, |(reduction, _)| self.total_of(reduction));
        let whole = jobs
            .iter()
            .map(total_of)
            .reduce(|first, second| Ty::tuple(vec![first, second]))
            .expect("a group has a chain");
        let (mut monoids, mut totals) = (Vec::new(), Vec::new());
        for (at, (job, term)) in jobs.iter().enumerate() {
            let Some((reduction, result)) = job.reduction() else { continue };
            let shape = self.speller(job.span).shape(result)?;
            if self.size_of(&self.total_of(reduction), job.span)? == 0 {
                return Err(refusal(job.span, "this reduction has nothing to give", "write `for_each`"));
            }
            monoids.push(if self.holds_nothing(reduction) {
                Term::Empty(reduction.clone())
            } else {
                self.core_call("reduction_of", vec![term.clone()])
            });
            let fields = std::iter::repeat_n(0, jobs.len() - 1 - at).chain((at > 0).then_some(1)).chain([0]).collect();
            let (total, codec) =
                (self.input("total", whole.clone(), Some(Access::Read)), Codec { layout: self.layout(&whole), shape });
            let mut outcome = Outcome::Total { total, fields, codec };
            if let Consumer::TryCollect { is_option, .. } = job.consumer {
                outcome =
                    Outcome::Tried { vec: self.outcomes[&job.expr].clone().into(), failure: outcome.into(), is_option };
            }
            self.outcomes.insert(job.expr, outcome);
            totals.push(total);
        }
        let monoid = monoids.into_iter().reduce(|first, second| self.core_call("fused", vec![first, second]));
        Ok((self.listed("join", Vec::from_iter(monoid), "the total of those", shared)?, totals))
    }

    /// Whether a reduction's closures capture nothing, so that the kernel which joins its totals needs no inputs.
    fn holds_nothing(&self, reduction: &Ty) -> bool {
        !reduction.any(&|part| match part.head() {
            Head::Closure(def, expr) => self.function.cx.infer(def).is_ok_and(|types| !types.captures[expr].is_empty()),
            _ => part.target().is_some_and(|target| target.peeled().is_fn_like()),
        })
    }

    fn select(&mut self, job: &Job, before: Option<Work>, chain: Work, shared: &mut Shared) -> Result<()> {
        let element = match &job.consumer {
            Consumer::Collect { element, .. } => element.clone(),
            Consumer::Unzip(a, b) => Ty::tuple(vec![a.clone(), b.clone()]),
            _ => unreachable!("only these compact"),
        };
        self.check_element(&element, job.span)?;
        let (before, slots) = match before {
            Some(Work { term, slots }) => {
                (term, self.counted(Length::Greatest(Length::Of(slots).into(), Length::Of(chain.slots).into())))
            }
            None => (self.core_call("no_work", Vec::new()), chain.slots),
        };
        let selection = vec![self.core_call("selection", vec![before, chain.term, Term::Input(chain.slots)])];
        let call = self.listed("select", selection.clone(), "the items that are kept", shared)?;
        let looks_back = self.kernel("select_in_one_pass", selection, Role::LooksBack(call.0), shared)?.0;
        let kept = self.input("kept", element.clone(), Some(Access::Read));
        self.actions.push(Action::Launch(Launch::Select { call, looks_back, slots, kept }));
        self.plan.events.extend([
            Event::Library("closing the gaps between chunks, where that takes a second pass", job.span),
            Event::Wait("their number", job.span),
        ]);
        let Consumer::Unzip(a, b) = &job.consumer else {
            self.outcomes.insert(job.expr, Outcome::Vec(kept, self.speller(job.span).spell(&element)));
            return Ok(());
        };
        let pairs = Ty::new(Head::Adt(self.function.core("IntoIter")), vec![element]);
        let pairs = Term::Build(pairs, vec![self.core_call("elements", vec![Term::Input(kept)])]);
        let term = self.unzip(job, Work { term: pairs, slots: kept }, [a, b], shared)?;
        self.each(Work { term, slots: kept }, "their two halves", shared)
    }

    fn rows(&mut self, job: &Job, Work { term, slots }: Work, shared: &mut Shared) -> Result<()> {
        let width = self.count(job.chain.row_width().expect("it has rows"), &mut shared.inputs)?;
        let skeleton = if job.reduction().is_some() { "reduce" } else { "each" };
        let alone = self.listed(skeleton, vec![term.clone()], "each row, by one work-item", shared)?;
        let mut team = |skeleton, teams, purpose, unless: Option<KernelId>| {
            let id = self.kernel(skeleton, vec![term.clone()], Role::Teams(teams, unless), shared)?.0;
            self.plan.events.push(Event::Kernel(id, purpose, shared.spans.clone()));
            Ok::<_, crate::diagnostic::Diagnostic>(id)
        };
        let small = team("rows_in_teams", Teams::Small, "or each row by several, if rows are wide", None)?;
        let whole =
            team("rows_in_groups", Teams::WholeGroups, "or each row by a group, if rows are wide", Some(small))?;
        let split = team(
            "rows_in_phases",
            Teams::Split,
            "or each chain in a row by many groups, if rows are few and huge",
            None,
        )?;
        let total = job
            .reduction()
            .map(|_| self.join(&[(job, term)], shared))
            .transpose()?
            .map(|(rest, totals)| (rest, totals[0]));
        self.actions.push(Action::Launch(Launch::Rows {
            alone,
            teams: [small, whole, split],
            rows: slots,
            width,
            total,
        }));
        Ok(())
    }

    /// The slice that a sort or a scan changes, and its element type.
    fn in_place(&mut self, job: &Job, shared: &mut Shared) -> Result<(InputId, Ty)> {
        let Chain::Elements { of, iterator, .. } = &job.chain else { unreachable!("these take a slice") };
        self.outcomes.insert(job.expr, Outcome::Unit);
        Ok((self.slice(of, true, &mut shared.inputs)?, iterator.arg(0).clone()))
    }

    fn sort(&mut self, job: &Job, closure: Option<&Argument>, key: Option<&Ty>, shared: &mut Shared) -> Result<()> {
        let ((slice, element), speller) = (self.in_place(job, shared)?, self.speller(job.span));
        let closure = closure.map(|(operand, ty)| self.value(operand, ty, &mut shared.inputs)).transpose()?;
        let judge = match (closure.clone(), key) {
            (None, _) => self.core_call("by_order", Vec::new()),
            (Some(compare), None) => self.core_call("by", vec![compare]),
            (Some(closure), Some(key)) => {
                let of =
                    Ty::new(Head::Adt(self.function.cx.names().core_item("marker::PhantomData")), vec![key.clone()]);
                self.core_call("by_key", vec![closure, Term::Empty(of)])
            }
        };
        let (key, sort_key) = (key.or(closure.is_none().then_some(&element)), self.library("SortKey")?);
        let is_radix = |key: &Ty| {
            self.in_instances(key, job.span, |key| self.function.cx.implements(sort_key, vec![key.clone()], job.span))
        };
        let arguments = vec![judge, Term::Empty(element.clone().slice().reference(false))];
        let launch = match key {
            Some(key)
                if closure.is_none()
                    && self.in_instances(key, job.span, |ty| Ok(ty.as_int()))?.iter().all(Option::is_some) =>
            {
                Launch::SortNumbers { slice, ty: speller.name(key)? }
            }
            Some(key) if !key.has_params() && is_radix(key)?.contains(&true) => Launch::SortByKeys {
                keys: self.listed("sort_keys", arguments, "each element's key", shared)?,
                slice,
                key: speller.name(key)?,
            },
            _ => Launch::MergeSort {
                merge: self.listed("merge", arguments, "a merge, once for each doubling", shared)?,
                slice,
            },
        };
        self.plan.events.push(match launch {
            Launch::MergeSort { .. } => Event::Check(job.span),
            _ => Event::Library("a radix sort", job.span),
        });
        self.actions.push(Action::Launch(launch));
        Ok(())
    }

    fn scan(&mut self, job: &Job, identity: &Argument, op: &Argument, shared: &mut Shared) -> Result<()> {
        let (slice, _) = self.in_place(job, shared)?;
        let arguments = self.values(&[identity.clone(), op.clone()], &mut shared.inputs)?;
        let totals = self.listed("scan_totals", arguments.clone(), "each chunk's total", shared)?;
        let scan = self.listed("scan", arguments, "the scan of those, and then of each chunk", shared)?;
        self.actions.push(Action::Launch(Launch::Scan { totals, scan, slice }));
        Ok(())
    }
}
