//! The names that the modules and blocks of a unit declare.

use std::collections::HashMap;

use la_arena::{Arena, Idx};

use super::{Meaning, Namespace, Route};
use crate::Name;

pub type ScopeId = Idx<Scope>;

pub struct Scopes {
    scopes: Arena<Scope>,
    /// Where the unit stands. Of its names only the marked item's is known.
    pub outside: ScopeId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Outside,
    Module,
    Block,
}

pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    pub(super) names: HashMap<Name, Vec<Entry>>,
    pub(super) globs: Vec<Glob>,
}

pub(super) struct Entry {
    pub public: bool,
    pub target: Target,
}

pub(super) enum Target {
    Declared(Meaning, Namespace),
    /// Followed when it is needed, so that a `use` for the host's sake does no harm.
    Use(Route),
}

pub(super) struct Glob {
    pub public: bool,
    pub of: Meaning,
}

impl Default for Scopes {
    fn default() -> Self {
        let mut scopes = Arena::new();
        let outside = scopes.alloc(Scope::new(ScopeKind::Outside, None));
        Self { scopes, outside }
    }
}

impl Scope {
    fn new(kind: ScopeKind, parent: Option<ScopeId>) -> Self {
        Self { kind, parent, names: HashMap::new(), globs: Vec::new() }
    }
}

impl std::ops::Index<ScopeId> for Scopes {
    type Output = Scope;

    fn index(&self, scope: ScopeId) -> &Scope {
        &self.scopes[scope]
    }
}

impl Scopes {
    pub fn add(&mut self, kind: ScopeKind, parent: ScopeId) -> ScopeId {
        self.scopes.alloc(Scope::new(kind, Some(parent)))
    }

    pub fn declare(&mut self, scope: ScopeId, name: Name, public: bool, meaning: Meaning, namespace: Namespace) {
        let target = Target::Declared(meaning, namespace);
        self.scopes[scope].names.entry(name).or_default().push(Entry { public, target });
    }

    pub fn declare_use(&mut self, scope: ScopeId, name: Name, public: bool, route: Route) {
        self.scopes[scope].names.entry(name).or_default().push(Entry { public, target: Target::Use(route) });
    }

    pub fn declare_glob(&mut self, scope: ScopeId, public: bool, of: Meaning) {
        self.scopes[scope].globs.push(Glob { public, of });
    }

    /// `scope` and those around it, innermost first.
    pub fn around(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    /// What `self` means in `scope`.
    pub fn module_of(&self, scope: ScopeId) -> ScopeId {
        self.around(scope).find(|&scope| self[scope].kind != ScopeKind::Block).unwrap_or(self.outside)
    }

    /// The innermost scope around `scope` in which names may come from outside the unit.
    pub fn open_to_unknown_names(&self, scope: ScopeId) -> ScopeId {
        let is_open = |scope: &Scope| {
            scope.kind != ScopeKind::Block || scope.globs.iter().any(|glob| matches!(glob.of, Meaning::Outside(_)))
        };
        self.around(scope).find(|&scope| is_open(&self[scope])).unwrap_or(self.outside)
    }

    pub fn is_in_block(&self, scope: ScopeId) -> bool {
        self.around(scope).any(|scope| self[scope].kind == ScopeKind::Block)
    }
}
