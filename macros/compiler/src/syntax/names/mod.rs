//! What a path means, as far as one item's tokens can tell.

mod assumption;
mod library;
mod lookup;
mod route;
mod scope;

use std::rc::Rc;

pub use assumption::{Assumption, TakenFor};
pub use library::Library;
pub use lookup::{Resolver, Unresolved};
pub use route::{Route, Word};
pub use scope::{ScopeId, ScopeKind, Scopes};

use crate::Name;
use crate::ast::{ItemId, Primitive, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    /// Modules too.
    Type,
    Value,
}

#[derive(Clone)]
pub enum Meaning {
    /// A module of this unit.
    Module(ScopeId),
    Item(ItemId, Kind),
    /// An item of this unit that is not device code.
    Host,
    Primitive(Primitive),
    Core(ItemId, Kind),
    FloatConst([ItemId; 2]),
    /// A module of std or of oxcl's prelude, by its path in `core`. std itself is the empty path.
    CoreModule(Name),
    /// A module or an item outside this unit.
    Outside(Route),
    /// A variant or an associated constant that goes by a name of its own.
    Member(Box<Meaning>, Name),
}

/// As much of an item as is needed to resolve names.
#[derive(Clone)]
pub enum Kind {
    Function,
    Constant,
    Struct(Shape),
    Enum(Rc<[Name]>),
    Alias,
    Trait,
}

impl Kind {
    pub fn is_in(&self, namespace: Namespace) -> bool {
        match self {
            Self::Function | Self::Constant => namespace == Namespace::Value,
            Self::Struct(Shape::Unit | Shape::Tuple) => true,
            Self::Struct(Shape::Named) | Self::Enum(_) | Self::Alias | Self::Trait => namespace == Namespace::Type,
        }
    }
}

impl Meaning {
    fn is_in(&self, namespace: Namespace) -> bool {
        match self {
            Self::Item(_, kind) | Self::Core(_, kind) => kind.is_in(namespace),
            Self::Module(_) | Self::CoreModule(_) | Self::Primitive(_) => namespace == Namespace::Type,
            Self::FloatConst(_) => namespace == Namespace::Value,
            Self::Host | Self::Outside(_) | Self::Member(..) => true,
        }
    }
}

/// In a path, such a segment is a type or a constant, and any other a module or a function.
pub fn is_capitalised(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(char::is_uppercase)
}

/// Like a type or a variant, and unlike a constant.
pub fn is_camel_case(name: &str) -> bool {
    is_capitalised(name) && name.contains(char::is_lowercase)
}
