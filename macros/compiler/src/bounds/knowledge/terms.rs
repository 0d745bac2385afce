//! Terms: values, as the operations that made them. The same operation on the same terms is the same term.

use std::rc::Rc;

use oxcl_interface::proof::{Input, Interval, Op};

use super::Knowledge;
use super::linear_form::LinearForm;
use super::relations::Relation;
use crate::bounds::proof::Range;
use crate::ir::Int;

pub const BOOL: Int = Int { bits: 1, signed: false };
pub const U64: Int = Int { bits: 64, signed: false };

/// A deeper term is replaced by a leaf with its range, which bounds the cost of every question.
const MAX_DEPTH: u8 = 20;
/// A condition may be deeper, so that a guard on the deepest number still says something of it.
const MAX_CONDITION_DEPTH: u8 = MAX_DEPTH + 4;
/// How many of a term's latest users are searched for one that is asked for again.
const USERS_SEARCHED: usize = 48;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TermId(u32);

impl TermId {
    /// A value that is never looked at.
    pub const UNDEFINED: Self = Self(0);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TermKind {
    Const(i128),
    Input(Input),
    /// A term that is equal to no other.
    Leaf,
    /// An operation as in Rust. `Lt` and `Eq` are the only comparisons, and `!a` is `a ^ true`.
    Binary(Op, TermId, TermId),
    Cast(TermId),
    /// A condition, and the values if it holds and if not.
    Select(TermId, TermId, TermId),
    /// The term less its linear form: what wrapping added.
    Carry(TermId),

    /// A read-only object, by the number that the analysis gave it.
    Object(u32),
    /// A field or an element of a read-only object.
    Part(TermId, TermId),
    /// The read-only place that lies some elements beyond another.
    Beyond(TermId, TermId),
    /// The integer that is stored in a read-only place.
    Load(TermId),
}

/// The least knowable thing that a value depends on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The value is the same throughout a launch.
    Launch,
    Ids,
    Loop,
    /// A float, a call, a variable whose address is taken, and the like.
    Unknown,
    Memory,
}

pub(super) struct TermData {
    pub kind: TermKind,
    pub int: Int,
    pub origin: Origin,
    depth: u8,
    /// The terms of which this is the latest operand.
    users: Vec<TermId>,
    /// What guards say of the term, and for a leaf what was known from the start.
    pub known: Range,
    /// The relations of which this is the last term.
    pub relations: Vec<Relation>,
    pub form: Option<Rc<LinearForm>>,
    /// The term's range in some epoch.
    pub cached: (u32, Range),
}

impl TermData {
    fn new(kind: TermKind, int: Int, origin: Origin, depth: u8, known: Range) -> Self {
        let (users, relations) = (Vec::new(), Vec::new());
        Self { kind, int, origin, depth, users, known, relations, form: None, cached: (0, known) }
    }

    pub fn undefined() -> Self {
        Self::new(TermKind::Leaf, BOOL, Origin::Unknown, 0, Range::of(Interval::ALL))
    }
}

/// All the values of an integer type.
pub fn values_of(int: Int) -> Interval {
    Interval::new(int.min(), int.max())
}

impl Knowledge {
    pub(super) fn entry(&self, term: TermId) -> &TermData {
        &self.terms[term.0 as usize]
    }

    pub(super) fn entry_mut(&mut self, term: TermId) -> &mut TermData {
        &mut self.terms[term.0 as usize]
    }

    pub fn kind(&self, term: TermId) -> TermKind {
        self.entry(term).kind
    }

    pub fn int(&self, term: TermId) -> Int {
        self.entry(term).int
    }

    pub fn origin(&self, term: TermId) -> Origin {
        self.entry(term).origin
    }

    pub fn varies(&self, term: TermId) -> bool {
        self.entry(term).origin != Origin::Launch
    }

    pub fn as_const(&self, term: TermId) -> Option<i128> {
        if let TermKind::Const(value) = self.entry(term).kind { Some(value) } else { None }
    }

    /// The constant that is congruent to `value`.
    pub fn constant(&mut self, value: i128, int: Int) -> TermId {
        let key = (value as u64 & int.mask(), int.bits, int.signed);
        let at = match self.constants.binary_search_by_key(&key, |&(key, _)| key) {
            Ok(at) => return self.constants[at].1,
            Err(at) => at,
        };
        let value = int.value(key.0);
        let term = self.fresh(TermKind::Const(value), int, Origin::Launch, Range::point(value));
        self.constants.insert(at, (key, term));
        term
    }

    /// A new term, which is the same as no other.
    pub fn fresh(&mut self, kind: TermKind, int: Int, origin: Origin, range: Range) -> TermId {
        let depth = match kind {
            TermKind::Cast(of) => self.entry(of).depth + 1,
            TermKind::Select(a, b, c) => self.entry(a).depth.max(self.entry(b).depth).max(self.entry(c).depth) + 1,
            _ => 0,
        };
        let (kind, depth) = if depth > MAX_DEPTH { (TermKind::Leaf, 0) } else { (kind, depth) };
        self.push(TermData::new(kind, int, origin, depth, range))
    }

    /// A new term that may have any value of its type.
    pub fn unknown(&mut self, int: Int, origin: Origin) -> TermId {
        self.fresh(TermKind::Leaf, int, origin, Range::of(values_of(int)))
    }

    pub fn binary(&mut self, op: Op, a: TermId, b: TermId) -> TermId {
        let commutes =
            matches!(op, Op::Add | Op::Mul | Op::BitAnd | Op::BitOr | Op::BitXor | Op::Min | Op::Max | Op::Eq);
        let in_order = (self.as_const(a).is_some(), a) <= (self.as_const(b).is_some(), b);
        let (a, b) = if commutes && !in_order { (b, a) } else { (a, b) };
        if let Some(simpler) = self.as_const(b).and_then(|right| self.with_constant(op, a, right)) {
            return simpler;
        }
        let int = if let Op::Lt | Op::Eq = op { BOOL } else { self.int(a) };
        let term = self.intern(TermKind::Binary(op, a, b), int, [a, b], values_of(int));
        self.shallow(term)
    }

    pub fn not(&mut self, condition: TermId) -> TermId {
        let truth = self.constant(1, BOOL);
        self.binary(Op::BitXor, condition, truth)
    }

    pub fn cast(&mut self, term: TermId, to: Int) -> TermId {
        match self.kind(term) {
            _ if self.int(term) == to => term,
            TermKind::Const(value) => self.constant(value, to),
            _ => {
                let term = self.intern(TermKind::Cast(term), to, [term; 2], values_of(to));
                self.shallow(term)
            }
        }
    }

    /// The one term of this kind, which is made with these values if it is new.
    pub fn intern(&mut self, kind: TermKind, int: Int, [a, b]: [TermId; 2], values: Interval) -> TermId {
        let latest = a.max(b);
        let users = &self.entry(latest).users;
        for &user in &users[users.len().saturating_sub(USERS_SEARCHED)..] {
            if self.entry(user).kind == kind && self.entry(user).int == int {
                return user;
            }
        }
        let (a, b) = (self.entry(a), self.entry(b));
        let entry =
            TermData::new(kind, int, a.origin.max(b.origin), a.depth.max(b.depth).saturating_add(1), Range::of(values));
        let term = self.push(entry);
        self.entry_mut(latest).users.push(term);
        term
    }

    fn with_constant(&mut self, op: Op, a: TermId, right: i128) -> Option<TermId> {
        let int = self.int(a);
        let count = right.rem_euclid(int.bits.into());
        Some(match (op, self.kind(a)) {
            (Op::Lt, TermKind::Const(left)) => self.constant((left < right).into(), BOOL),
            (Op::Eq, TermKind::Const(left)) => self.constant((left == right).into(), BOOL),
            (Op::Shl, _) => {
                let factor = self.constant(1 << count, int);
                self.binary(Op::Mul, a, factor)
            }
            (Op::Shr, _) if !int.signed => {
                let divisor = self.constant(1 << count, int);
                self.binary(Op::Div, a, divisor)
            }
            (Op::Add | Op::Sub, _) if right == 0 => a,
            (Op::Mul | Op::Div, _) if right == 1 => a,
            (Op::Add | Op::Sub | Op::Mul | Op::Div | Op::BitXor, TermKind::Const(left)) => {
                let result = op.apply(Interval::point(left), Interval::point(right));
                (result.lo == result.hi).then(|| self.constant(result.lo, int))?
            }
            // Which variant an enum is tells which way the code went that made it.
            (Op::Eq, TermKind::Select(condition, then, otherwise))
                if self.as_const(then).or(self.as_const(otherwise)).is_some() =>
            {
                let right = self.constant(right, int);
                let kind = TermKind::Select(condition, self.binary(op, then, right), self.binary(op, otherwise, right));
                self.fresh(kind, BOOL, self.origin(a), Range::of(values_of(BOOL)))
            }
            _ => return None,
        })
    }

    fn shallow(&mut self, term: TermId) -> TermId {
        if self.entry(term).depth <= if self.int(term) == BOOL { MAX_CONDITION_DEPTH } else { MAX_DEPTH } {
            return term;
        }
        let range = self.range(term);
        self.fresh(TermKind::Leaf, self.int(term), self.origin(term), range)
    }

    fn push(&mut self, entry: TermData) -> TermId {
        self.terms.push(entry);
        TermId(self.terms.len() as u32 - 1)
    }
}
