//! What inference found out about a body.

use la_arena::ArenaMap;

use super::Ty;
use crate::ast::{BindingId, DefId, ExprId, PatId};

/// Types here may mention the item's generic parameters, but hold no variables.
#[derive(Debug, Default)]
pub struct Inference {
    /// Before any adjustment.
    pub exprs: ArenaMap<ExprId, Ty>,
    pub adjustments: ArenaMap<ExprId, Vec<Adjustment>>,
    /// For paths, struct literals, fields and method calls.
    pub meanings: ArenaMap<ExprId, Meaning>,
    pub pats: ArenaMap<PatId, Matched>,
    pub bindings: ArenaMap<BindingId, Ty>,
    /// For each closure.
    pub captures: ArenaMap<ExprId, Vec<Capture>>,
    /// What each `impl Trait` in the result really is.
    pub hidden: Vec<Ty>,
}

/// One step of what Rust does to a value without being asked.
#[derive(Clone, Debug)]
pub struct Adjustment {
    pub kind: Adjust,
    /// The type after this step.
    pub ty: Ty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adjust {
    /// Of a reference, or else through the trait `Deref`.
    Deref,
    Borrow {
        mutable: bool,
    },
    /// From an array to a slice, as places.
    Unsize,
    /// From `!` to any type.
    Never,
}

#[derive(Clone, Debug)]
pub enum Meaning {
    Binding(BindingId),
    /// If it is a trait's member, the arguments choose the `impl`.
    Function(DefId, Vec<Ty>),
    Const(DefId, Vec<Ty>),
    ConstParam(u32),
    /// One of these two constants of `core`, as the expression is an `f32` or an `f64`.
    FloatConst([DefId; 2]),
    /// Of the expression's type; a struct is its own variant 0.
    Variant(usize),
    Field(usize),
}

/// How a pattern meets its value.
#[derive(Clone, Debug)]
pub struct Matched {
    /// The type that the pattern is handed.
    pub ty: Ty,
    /// How many references it looks through first.
    pub derefs: usize,
    /// For a binding, whether it borrows.
    pub by_ref: bool,
    /// For a struct, a tuple struct or a variant, which one.
    pub variant: Option<usize>,
}

/// A variable, or some field of it, that a closure uses.
#[derive(Clone, Debug)]
pub struct Capture {
    pub binding: BindingId,
    pub fields: Vec<usize>,
    /// Whether the closure holds a copy, rather than a reference.
    pub by_value: bool,
}

impl Inference {
    pub fn adjustments(&self, expr: ExprId) -> &[Adjustment] {
        self.adjustments.get(expr).map_or(&[], Vec::as_slice)
    }

    /// The type that the expression's parent sees.
    pub fn adjusted(&self, expr: ExprId) -> &Ty {
        self.adjustments(expr).last().map_or(&self.exprs[expr], |last| &last.ty)
    }
}

/// Pairs the patterns of a tuple with the positions that they match among `count`, given where its `..` stands.
pub fn spread(fields: &[PatId], gap: Option<usize>, count: usize) -> impl Iterator<Item = (usize, PatId)> {
    let skipped = count - fields.len();
    fields
        .iter()
        .enumerate()
        .map(move |(at, &field)| (if gap.is_some_and(|gap| at >= gap) { at + skipped } else { at }, field))
}
