//! Items, flattened: nested items, members and anonymous constants all stand side by side in their unit.

use la_arena::{Arena, ArenaMap, Idx};

use super::{Body, Bound, ConstArg, GenericArg, Path, Type};
use crate::Name;
use crate::span::Span;

pub type ItemId = Idx<Item>;
pub type ImportId = Idx<Import>;

/// One `#[kernel]` or `#[device]` item with all that is inside it, or the compiler's `core`.
#[derive(Debug, Default)]
pub struct Unit {
    pub items: Arena<Item>,
    pub imports: Arena<Import>,
}

/// A unit whose imports have been found.
#[derive(Debug)]
pub struct Linked {
    pub unit: Unit,
    pub targets: ArenaMap<ImportId, DefId>,
}

/// An item of any unit of a compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DefId {
    /// An index into the linked units, or [`DefId::CORE`].
    pub unit: usize,
    pub item: ItemId,
}

impl DefId {
    pub const CORE: usize = usize::MAX;

    pub fn core(item: ItemId) -> Self {
        Self { unit: Self::CORE, item }
    }

    /// Another item of the same unit.
    #[must_use]
    pub fn sibling(self, item: ItemId) -> Self {
        Self { unit: self.unit, item }
    }

    pub fn is_core(self) -> bool {
        self.unit == Self::CORE
    }
}

/// A marked item of another unit.
#[derive(Debug)]
pub struct Import {
    /// The path that names it from where the unit stands.
    pub path: Vec<Name>,
    /// Whether only a type or a trait will do. Otherwise a function or a constant of that name comes first.
    pub is_type: bool,
    pub span: Span,
}

#[derive(Debug)]
pub struct Item {
    pub name: Name,
    pub span: Span,
    /// The item whose generic parameters come before this one's own: the `impl` or trait of a member, or the item
    /// around an anonymous constant that uses them.
    pub parent: Option<ItemId>,
    pub generics: Generics,
    pub kind: ItemKind,
}

/// Lifetimes are dropped. A trait's first parameter is `Self`. Each `impl Trait` argument is a trailing parameter.
#[derive(Debug, Default)]
pub struct Generics {
    pub params: Vec<GenericParam>,
    /// Inline bounds and `where` clauses alike. Supertraits are bounds on `Self`.
    pub bounds: Vec<(Type, Bound)>,
}

#[derive(Debug)]
pub struct GenericParam {
    pub name: Name,
    /// The type of a const parameter.
    pub const_type: Option<Type>,
    pub default: Option<GenericArg>,
}

#[derive(Debug)]
pub enum ItemKind {
    Function(Function),
    Const(Const),
    Adt(Adt),
    Trait {
        members: Vec<ItemId>,
    },
    /// A `derive` is expanded into these too.
    Impl {
        self_type: Type,
        of_trait: Option<Path>,
        members: Vec<ItemId>,
    },
    /// An alias or an associated type. Only in a trait has it no value, and only there bounds.
    Type {
        value: Option<Type>,
        bounds: Vec<Bound>,
    },
}

#[derive(Debug)]
pub struct Function {
    /// With `self`, its type spelled out, first.
    pub params: Vec<Param>,
    pub has_self: bool,
    /// `()` where none is written.
    pub result: Type,
    /// Absent from a trait's required method and from an intrinsic of `core`.
    pub body: Option<Code>,
    pub inline: Option<Inline>,
    pub kernel: Option<KernelOptions>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inline {
    Always,
    Never,
}

#[derive(Debug)]
pub struct Param {
    pub ty: Type,
    pub mark: Option<(Mark, Span)>,
    pub span: Span,
}

/// An address-space attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Global,
    Constant,
    Local,
    Private,
    Each,
}

#[derive(Debug, Default)]
pub struct KernelOptions {
    /// One to three sizes, or none if the runtime chooses.
    pub local_size: Vec<ConstArg>,
    pub fast_math: bool,
    pub padded: bool,
    /// Every combination of the listed generic arguments. A plain kernel has one, which is empty.
    pub instances: Vec<Vec<GenericArg>>,
}

/// A `const`, a `static`, an associated constant, or an anonymous one such as an array's length.
#[derive(Debug)]
pub struct Const {
    /// Absent from an anonymous constant, whose use decides.
    pub ty: Option<Type>,
    pub value: ConstValue,
}

#[derive(Debug)]
pub enum ConstValue {
    /// A trait leaves it to each `impl`.
    Required,
    Code(Code),
    /// A table of numbers that is computed, perhaps by unmarked functions. rustc evaluates it.
    Spliced,
}

/// A struct, which has one variant, or an enum.
#[derive(Debug)]
pub struct Adt {
    pub is_enum: bool,
    pub variants: Vec<Variant>,
    pub repr: Repr,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Repr {
    /// `repr(C)` or `repr(transparent)`.
    pub c: bool,
    pub align: Option<u64>,
    pub int: Option<super::Int>,
}

#[derive(Debug)]
pub struct Variant {
    pub name: Name,
    pub shape: Shape,
    /// A tuple's fields are named `0`, `1`, …
    pub fields: Vec<(Name, Type)>,
    pub discriminant: Option<ConstArg>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Unit,
    Tuple,
    Named,
}

/// A body. Those of `core` are parsed when first asked for.
pub type Code = std::cell::LazyCell<Body, Box<dyn FnOnce() -> Body>>;
