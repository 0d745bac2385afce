//! Notices items that use each other, before their macros wait for each other for ever.
//!
//! This remembers earlier expansions, and knows only names and files. So it gives a suspicion, which rustc then confirms.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use proc_macro2::Ident;

use super::bundle::UnitId;
use super::names::macro_name;
use super::path::MacroPath;

/// The items of one file by name, each with the bare names that it uses.
type Items = HashMap<String, (UnitId, Vec<String>)>;

/// A cycle, if all of `through` stand in the same module as the item.
pub struct Suspicion {
    pub import: usize,
    pub through: Vec<UnitId>,
}

pub fn suspect(id: UnitId, name: &Ident, imports: &[MacroPath]) -> Option<Suspicion> {
    static FILES: LazyLock<Mutex<HashMap<String, Items>>> = LazyLock::new(Mutex::default);

    let mut files = FILES.lock().expect("nothing panics under this lock");
    let (items, own) = (files.entry(name.span().file()).or_default(), macro_name(name).to_string());
    let bare = imports.iter().enumerate().filter(|(_, path)| path.module.is_empty());
    let bare: Vec<(usize, String)> = bare.map(|(import, path)| (import, path.name.to_string())).collect();
    items.insert(own.clone(), (id, bare.iter().map(|(_, name)| name.clone()).collect()));
    bare.iter().find_map(|(import, start)| Some(Suspicion { import: *import, through: route(items, start, &own)? }))
}

/// The items on a way from `start` to `end`, less `end`.
fn route(items: &Items, start: &str, end: &str) -> Option<Vec<UnitId>> {
    let (mut came_from, mut pending) = (HashMap::from([(start, None)]), vec![start]);
    while let Some(name) = pending.pop() {
        if name == end {
            return Some(
                std::iter::successors(came_from[end], |name| came_from[name]).map(|name| items[name].0).collect(),
            );
        }
        for next in items.get(name).iter().flat_map(|(_, uses)| uses) {
            came_from.entry(next).or_insert_with(|| {
                pending.push(next);
                Some(name)
            });
        }
    }
    None
}
