//! Finds `impl`s by trait and members by name, from the syntax alone.

use std::collections::HashMap;

use super::Head;
use crate::Name;
use crate::ast::{Base, DefId, ItemKind, Linked, Type, TypeKind, Unit};

#[derive(Default)]
pub struct Index {
    impls: HashMap<DefId, Vec<Impl>>,
    members: HashMap<Name, Vec<DefId>>,
}

pub struct Impl {
    pub def: DefId,
    /// The head of its `Self`, where that is plain to see. It rules out most `impl`s without unifying.
    pub head: Option<Head>,
}

impl Index {
    pub fn add(&mut self, number: usize, unit: &Unit, linked: Option<&Linked>) {
        for (item, contents) in unit.items.iter() {
            let def = DefId { unit: number, item };
            match &contents.kind {
                ItemKind::Impl { self_type, of_trait: Some(path), .. } => {
                    if let Some(of) = base_item(number, linked, &path.base) {
                        self.impls.entry(of).or_default().push(Impl { def, head: head(number, unit, self_type) });
                    }
                }
                ItemKind::Impl { members, .. } | ItemKind::Trait { members } => {
                    for &member in members {
                        let item = &unit.items[member];
                        if !matches!(item.kind, ItemKind::Type { .. }) {
                            self.members.entry(item.name.clone()).or_default().push(def.sibling(member));
                        }
                    }
                }
                _ => {}
            }
        }
    }

    pub fn impls(&self, of: DefId) -> &[Impl] {
        self.impls.get(&of).map_or(&[], Vec::as_slice)
    }

    pub fn members(&self, name: &str) -> &[DefId] {
        self.members.get(name).map_or(&[], Vec::as_slice)
    }
}

pub fn base_item(unit: usize, linked: Option<&Linked>, base: &Base) -> Option<DefId> {
    match *base {
        Base::Item(item) => Some(DefId { unit, item }),
        Base::Core(item) => Some(DefId::core(item)),
        Base::Import(import) => linked?.targets.get(import).copied(),
        _ => None,
    }
}

fn head(number: usize, unit: &Unit, ty: &Type) -> Option<Head> {
    match &ty.kind {
        TypeKind::Ref { mutable, .. } => Some(Head::Ref { mutable: *mutable }),
        TypeKind::Slice(_) => Some(Head::Slice),
        TypeKind::Array(..) => Some(Head::Array),
        TypeKind::Tuple(_) => Some(Head::Tuple),
        TypeKind::Path(path) if path.rest.is_empty() => {
            let item = match path.base {
                Base::Primitive(primitive) => return Some(Head::Primitive(primitive)),
                Base::Item(item) => item,
                Base::Core(item) if number == DefId::CORE => item,
                _ => return None,
            };
            matches!(unit.items[item].kind, ItemKind::Adt(_)).then_some(Head::Adt(DefId { unit: number, item }))
        }
        _ => None,
    }
}
