//! All the items of one compilation, and what has been worked out about them.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::index::Index;
use super::{Declaration, Head, Inference, Lang, Ty, infer};
use crate::ast::{self, DefId, Item, ItemId, ItemKind, Linked, Unit};
use crate::diagnostic::{Diagnostic, Result, Topic};
use crate::syntax;

/// Computes the bits of a scalar constant, given its generic arguments. Array lengths need it, yet it takes the later
/// stages, so it is handed in.
pub type Evaluate = fn(&Context, DefId, &[Ty]) -> Result<u128>;

pub struct Context<'a> {
    units: &'a [Linked],
    core_unit: &'static Unit,
    core: Rc<CoreFacts>,
    facts: Vec<Facts>,
    index: Index,
    evaluate: Evaluate,
    /// The type that its use gave each anonymous constant.
    anonymous: RefCell<HashMap<DefId, Ty>>,
    values: RefCell<HashMap<(DefId, Vec<Ty>), u128>>,
    depth: Cell<u32>,
}

/// Nothing in `core` depends on the user's items, so this lasts from one macro call to the next.
struct CoreFacts {
    facts: Facts,
    index: Index,
    lang: Lang,
}

thread_local! {
    static CORE: Rc<CoreFacts> = {
        let unit = &syntax::core::get().unit;
        let mut index = Index::default();
        index.add(DefId::CORE, unit, None);
        Rc::new(CoreFacts { facts: Facts::new(unit), index, lang: Lang::find() })
    };
}

/// Answers about the items of a unit, by their index.
struct Facts {
    declarations: Vec<Memo<Declaration>>,
    inferences: Vec<Memo<Inference>>,
}

type Memo<T> = RefCell<Option<Result<Rc<T>>>>;

impl Facts {
    fn new(unit: &Unit) -> Self {
        Self {
            declarations: vec![Memo::default(); unit.items.len()],
            inferences: vec![Memo::default(); unit.items.len()],
        }
    }
}

impl<'a> Context<'a> {
    /// How deeply types and constants may be defined in terms of each other.
    const MAX_DEPTH: u32 = 64;

    pub fn new(units: &'a [Linked], evaluate: Evaluate) -> Self {
        let mut index = Index::default();
        for (number, linked) in units.iter().enumerate() {
            index.add(number, &linked.unit, Some(linked));
        }
        Self {
            units,
            core_unit: &syntax::core::get().unit,
            core: CORE.with(Rc::clone),
            facts: units.iter().map(|linked| Facts::new(&linked.unit)).collect(),
            index,
            evaluate,
            anonymous: RefCell::default(),
            values: RefCell::default(),
            depth: Cell::new(0),
        }
    }

    pub fn lang(&self) -> &Lang {
        &self.core.lang
    }

    pub fn item(&self, def: DefId) -> &'a Item {
        let unit = if def.is_core() { self.core_unit } else { &self.units[def.unit].unit };
        &unit.items[def.item]
    }

    pub fn parent(&self, def: DefId) -> Option<DefId> {
        self.item(def).parent.map(|item| def.sibling(item))
    }

    pub fn adt(&self, def: DefId) -> Option<&'a ast::Adt> {
        if let ItemKind::Adt(adt) = &self.item(def).kind { Some(adt) } else { None }
    }

    pub fn function(&self, def: DefId) -> Option<&'a ast::Function> {
        if let ItemKind::Function(function) = &self.item(def).kind { Some(function) } else { None }
    }

    pub fn is_trait(&self, def: DefId) -> bool {
        matches!(self.item(def).kind, ItemKind::Trait { .. })
    }

    /// Such a constant may stand in its parent's declaration, so it must not ask for that.
    pub fn is_anonymous(&self, def: DefId) -> bool {
        matches!(self.item(def).kind, ItemKind::Const(ast::Const { ty: None, .. }))
    }

    pub fn body(&self, def: DefId) -> Option<&'a ast::Body> {
        match &self.item(def).kind {
            ItemKind::Function(function) => function.body.as_deref(),
            ItemKind::Const(ast::Const { value: ast::ConstValue::Code(code), .. }) => Some(code),
            _ => None,
        }
    }

    /// The member of a trait or an `impl` that has this name, among its types or else among its values.
    pub fn member(&self, of: DefId, name: &str, is_type: bool) -> Option<DefId> {
        let members: &[ItemId] = match &self.item(of).kind {
            ItemKind::Trait { members } | ItemKind::Impl { members, .. } => members,
            _ => &[],
        };
        members.iter().map(|&member| of.sibling(member)).find(|&member| {
            let item = self.item(member);
            *item.name == *name && matches!(item.kind, ItemKind::Type { .. }) == is_type
        })
    }

    /// An associated type of a trait of `core`.
    pub fn projection(&self, of: DefId, name: &str, args: Vec<Ty>) -> Ty {
        Ty::new(Head::Projection(self.member(of, name, true).expect("`core` declares it")), args)
    }

    /// A function or a constant of a trait of `core`.
    pub fn core_member(&self, of: DefId, name: &str) -> DefId {
        self.member(of, name, false).expect("`core` declares it")
    }

    pub fn as_enum(&self, ty: &Ty) -> Option<(DefId, &'a ast::Adt)> {
        let Head::Adt(def) = ty.head() else { return None };
        Some((def, self.adt(def).filter(|adt| adt.is_enum)?))
    }

    pub fn field_position(&self, of: DefId, variant: usize, name: &str) -> Option<usize> {
        self.adt(of)?.variants[variant].fields.iter().position(|(own, _)| **own == *name)
    }

    /// The item that a path in the unit of `from` starts at.
    pub fn base_item(&self, from: DefId, base: &ast::Base) -> Option<DefId> {
        super::index::base_item(from.unit, self.units.get(from.unit), base)
    }

    /// How many generic parameters an item has, its parents' included.
    pub fn generic_count(&self, def: DefId) -> usize {
        self.parent(def).map_or(0, |parent| self.generic_count(parent)) + self.item(def).generics.params.len()
    }

    /// A generic parameter, with the item that declares it.
    pub fn generic(&self, def: DefId, index: usize) -> Option<(DefId, &'a ast::GenericParam)> {
        let inherited = self.parent(def).map_or(0, |parent| self.generic_count(parent));
        match index.checked_sub(inherited) {
            Some(own) => Some((def, self.item(def).generics.params.get(own)?)),
            None => self.generic(self.parent(def)?, index),
        }
    }

    /// An item's generic parameters, as its own arguments.
    pub fn identity(&self, def: DefId) -> Vec<Ty> {
        (0..self.generic_count(def)).map(|index| Ty::leaf(Head::Param(index as u32))).collect()
    }

    /// The `impl`s of a trait. `core` cannot mean the user's, and what it concludes is kept, so it does not see them.
    pub(super) fn impls(&self, of: DefId, with_users: bool) -> impl Iterator<Item = &super::index::Impl> {
        self.core.index.impls(of).iter().chain(if with_users { self.index.impls(of) } else { &[] })
    }

    /// The functions and constants of this name in traits and inherent `impl`s.
    pub(super) fn members(&self, name: &str, with_users: bool) -> Vec<DefId> {
        [if with_users { self.index.members(name) } else { &[] }, self.core.index.members(name)].concat()
    }

    /// Whether an inherent `impl` for a type like this one has a member of this name.
    pub fn has_inherent(&self, ty: &Ty, name: &str) -> bool {
        let parents = self.members(name, true).into_iter().filter_map(|member| self.parent(member));
        parents.filter_map(|parent| self.declaration(parent).ok()).any(|of| of.ty.head() == ty.head())
    }

    pub fn declaration(&self, def: DefId) -> Result<Rc<Declaration>> {
        self.memoized(def, |facts| &facts.declarations, || Declaration::of(self, def))
    }

    /// Infers the body of a function or a constant.
    pub fn infer(&self, def: DefId) -> Result<Rc<Inference>> {
        self.memoized(def, |facts| &facts.inferences, || infer::body(self, def))
    }

    /// Whether an item makes sense by itself, before any kernel uses it.
    pub fn check_item(&self, def: DefId) -> Result<()> {
        // An anonymous constant is checked with what uses it, which gives it a type.
        if self.is_anonymous(def) {
            return Ok(());
        }
        self.declaration(def)?;
        if self.body(def).is_some() {
            self.infer(def)?;
        }
        Ok(())
    }

    /// The value of a constant in a type. If it is anonymous, it is a `ty`.
    pub(super) fn const_value(&self, def: DefId, args: Vec<Ty>, ty: &Ty) -> Result<u128> {
        self.anonymous.borrow_mut().entry(def).or_insert_with(|| ty.clone());
        let key = (def, args);
        if let Some(&value) = self.values.borrow().get(&key) {
            return Ok(value);
        }
        let value = self.nested(def, || (self.evaluate)(self, def, &key.1))?;
        self.values.borrow_mut().insert(key, value);
        Ok(value)
    }

    pub(super) fn anonymous_type(&self, def: DefId) -> Ty {
        self.anonymous.borrow().get(&def).cloned().unwrap_or_else(Ty::usize)
    }

    fn memoized<T>(
        &self,
        def: DefId,
        memos: impl Fn(&Facts) -> &Vec<Memo<T>>,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<Rc<T>> {
        let facts = if def.is_core() { &self.core.facts } else { &self.facts[def.unit] };
        let memo = &memos(facts)[def.item.into_raw().into_u32() as usize];
        if let Some(known) = &*memo.borrow() {
            return known.clone();
        }
        let answer = self.nested(def, compute).map(Rc::new);
        // An error in `core` is not kept: it can only come of the user's nesting.
        if answer.is_ok() || !def.is_core() {
            *memo.borrow_mut() = Some(answer.clone());
        }
        answer
    }

    /// Runs a query that may, in invalid Rust, lead back to itself.
    pub fn nested<T>(&self, def: DefId, query: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.depth.get() == Self::MAX_DEPTH {
            let item = self.item(def);
            let message = format!("`{}` is defined in terms of itself, or through too many other items", item.name);
            return Err(Diagnostic::new(Topic::Mistake, item.span, message)
                .help(format!("keep chains of aliases and array lengths under {} items", Self::MAX_DEPTH / 2)));
        }
        self.depth.set(self.depth.get() + 1);
        let answer = query();
        self.depth.set(self.depth.get() - 1);
        answer
    }
}
