//! What a launch decides: parameters, sizes and the ranges of ids.

use oxcl_interface::proof::{Input, Interval, Op};

use super::Analysis;
use super::read_only::Contents;
use super::values::int_of;
use crate::bounds::knowledge::{BOOL, Origin, TermId, TermKind, U64, values_of};
use crate::bounds::proof::Range;
use crate::ir::{self, Access, ExprKind, Int, ParamKind, Query, Space};

/// The greatest end of the work. The runtime refuses any beyond it.
const MAX_ITEMS: i128 = u64::MAX as i128;
const MAX_GROUP: i128 = u32::MAX as i128;
/// How much of a term is searched for the arguments in it.
const MAX_SEARCHED: usize = 64;

/// The terms that have been made for the launch's numbers, so that each has only one.
#[derive(Default)]
pub struct Inputs {
    terms: Vec<(Input, TermId)>,
    queries: Vec<(Query, usize, TermId)>,
    pub sizes: Vec<Input>,
}

impl Analysis<'_> {
    pub(super) fn bind_parameters(&mut self) {
        self.function.params.iter().for_each(|&var| self.forget(var, Origin::Unknown));
        if !self.is_entry {
            return;
        }
        for (parameter, (param, vars)) in (0..).zip(self.program.entry_params()) {
            let var = vars[0];
            let term = match (param.kind, int_of(&param.ty)) {
                (ParamKind::Value, Some(int)) => {
                    let input =
                        Input::Value { parameter, offset: 0, bytes: int.bits.div_ceil(8) as u8, signed: int.signed };
                    self.input(input, int, values_of(int))
                }
                (ParamKind::Value, None) => self.new_object(Contents::Argument(parameter, &param.ty)),
                (ParamKind::Memory { access: Access::Read, space: Space::Global | Space::Constant, .. }, _) => {
                    self.new_object(Contents::Unknown)
                }
                _ => self.knowledge.var(var),
            };
            self.knowledge.assign(var, term);

            if let &[_, var] = vars {
                let size = param.ty.device_size();
                let most = (isize::MAX as u64).checked_div(size).unwrap_or(u64::MAX);
                let length = self.input(Input::Length { parameter }, U64, Interval::new(0, most.into()));
                self.knowledge.assign(var, length);
            }
        }
    }

    pub(super) fn input(&mut self, input: Input, int: Int, values: Interval) -> TermId {
        if let Some(&(_, term)) = self.inputs.terms.iter().find(|known| known.0 == input) {
            return term;
        }
        let range = self.knowledge.ranges.input(input, values);
        let term = self.knowledge.fresh(TermKind::Input(input), int, Origin::Launch, range);
        self.inputs.terms.push((input, term));
        term
    }

    pub(super) fn query(&mut self, query: Query, axis: usize) -> TermId {
        if let Some(&(.., term)) = self.inputs.queries.iter().find(|known| (known.0, known.1) == (query, axis)) {
            return term;
        }
        let (at, sizes) = (axis as u8, Interval::new(1, MAX_ITEMS));
        let term = match query {
            Query::WorkSize => self.input(Input::WorkSize(at), U64, sizes),
            Query::GlobalSize => self.input(Input::GlobalSize(at), U64, sizes),
            Query::NumGroups => self.input(Input::NumGroups(at), U64, sizes),
            Query::LocalSize => match self.program.kernel.local_size {
                Some(size) => self.knowledge.constant(size[axis].into(), U64),
                None => self.input(Input::LocalSize(at), U64, Interval::new(1, MAX_GROUP)),
            },
            Query::GlobalId => {
                let first = self.knowledge.ranges.input(Input::Offset(at), Interval::new(0, MAX_ITEMS - 1));
                let count = self.knowledge.ranges.input(Input::GlobalSize(at), sizes);
                let ranges = &mut self.knowledge.ranges;
                let from_zero = ranges.apply(Op::Lt, Range::of(values_of(U64)), count);
                let mut range = ranges.apply(Op::Add, first, from_zero);
                range.fixed.hi = MAX_ITEMS - 1;
                self.knowledge.fresh(TermKind::Leaf, U64, Origin::Ids, range)
            }
            Query::GroupId => {
                let count = self.knowledge.ranges.input(Input::NumGroups(at), sizes);
                self.id_below(count)
            }
            Query::LocalId => {
                let count = self.group_size(axis);
                self.id_below(count)
            }
            Query::SubgroupId | Query::SubgroupLane => {
                let count = self.group_items();
                self.id_below(count)
            }
            Query::SubgroupCount => {
                let items = self.group_items();
                let range = self.knowledge.ranges.apply(Op::Le, Range::of(sizes), items);
                self.knowledge.fresh(TermKind::Leaf, U64, Origin::Ids, range)
            }
            Query::SubgroupSize => {
                self.knowledge.fresh(TermKind::Leaf, U64, Origin::Ids, Range::of(Interval::new(1, MAX_GROUP)))
            }
            Query::InRange => self.in_range(),
            Query::Proved | Query::Opaque | Query::SerialItems | Query::HasMatrixUnits | Query::HasWarpgroups => {
                self.knowledge.unknown(BOOL, Origin::Unknown)
            }
        };
        self.inputs.queries.push((query, axis, term));
        term
    }

    fn id_below(&mut self, count: Range) -> TermId {
        let range = self.knowledge.ranges.apply(Op::Lt, Range::of(values_of(U64)), count);
        self.knowledge.fresh(TermKind::Leaf, U64, Origin::Ids, range)
    }

    /// The range of a group's size. Unlike that of the query, it owes nothing to the guards around the first use.
    fn group_size(&mut self, axis: usize) -> Range {
        match self.program.kernel.local_size {
            Some(size) => Range::point(size[axis].into()),
            None => self.knowledge.ranges.input(Input::LocalSize(axis as u8), Interval::new(1, MAX_GROUP)),
        }
    }

    fn group_items(&mut self) -> Range {
        let [x, y, z] = [0, 1, 2].map(|axis| self.group_size(axis));
        let plane = self.knowledge.ranges.apply(Op::Mul, x, y);
        let items = self.knowledge.ranges.apply(Op::Mul, plane, z);
        self.knowledge.ranges.apply(Op::Le, items, Range::point(MAX_GROUP))
    }

    /// The term for `in_range()`. Only the axes whose global ids the kernel asks for are spelled out.
    fn in_range(&mut self) -> TermId {
        let mut all = self.knowledge.unknown(BOOL, Origin::Ids);
        let mut is_asked = [false; 3];
        ir::walk_exprs(&self.function.body, &mut |expr| {
            if let ExprKind::Query(Query::GlobalId, axis) = expr.kind {
                is_asked[axis] = true;
            }
        });
        for axis in (0..3).filter(|&axis| is_asked[axis]) {
            let first = self.input(Input::Offset(axis as u8), U64, Interval::new(0, MAX_ITEMS - 1));
            let (id, size) = (self.query(Query::GlobalId, axis), self.query(Query::WorkSize, axis));
            let end = self.knowledge.binary(Op::Add, first, size);
            let is_before = self.knowledge.binary(Op::Lt, id, end);
            all = self.knowledge.binary(Op::BitAnd, all, is_before);
        }
        all
    }

    /// Notes that the arguments which a term grows with are sizes.
    pub(super) fn mark_sizes(&mut self, term: TermId) {
        let mut pending = vec![term];
        for _ in 0..MAX_SEARCHED {
            let Some(term) = pending.pop() else { return };
            match self.knowledge.kind(term) {
                TermKind::Input(input @ Input::Value { .. }) if !self.inputs.sizes.contains(&input) => {
                    self.inputs.sizes.push(input)
                }
                TermKind::Binary(Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Max | Op::Lt, a, b)
                | TermKind::Select(_, a, b) => pending.extend([a, b]),
                // Where one operand is known to be small, the other may be huge on purpose.
                TermKind::Binary(Op::Min, a, b) if [a, b].into_iter().all(|term| self.may_be_huge(term)) => {
                    pending.extend([a, b]);
                }
                TermKind::Binary(Op::Rem, _, operand) | TermKind::Cast(operand) => pending.push(operand),
                TermKind::Binary(Op::BitXor, operand, _) if self.knowledge.int(term) == BOOL => pending.push(operand),
                _ => {}
            }
        }
    }

    /// Whether a term is not known to be at most a length.
    fn may_be_huge(&mut self, term: TermId) -> bool {
        self.knowledge.range(term).fixed.hi > i64::MAX.into()
    }
}
