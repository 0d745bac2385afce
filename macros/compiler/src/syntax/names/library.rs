//! The names of `core`, and which of them a user's bare name is taken for.

use std::collections::{HashMap, HashSet};

use super::{Kind, Meaning, Namespace, TakenFor};
use crate::Name;
use crate::ast::ItemId;

/// std's prelude, and the names that people commonly `use`. All of `ops` and the float constants come on top.
const LISTED: &[(&str, &[&str])] = &[
    ("array", &["from_fn"]),
    ("atomic", &["Atomic"]),
    ("clone", &["Clone"]),
    ("cmp", &["Eq", "Ord", "Ordering", "PartialEq", "PartialOrd", "Reverse", "max", "min"]),
    ("convert", &["AsMut", "AsRef", "From", "Into", "TryFrom", "TryInto"]),
    ("default", &["Default"]),
    ("fmt", &["Debug", "Display"]),
    ("half", &["bf16", "f16"]),
    ("iter", &["DoubleEndedIterator", "ExactSizeIterator", "IntoIterator", "Iterator", "Product", "Sum", "zip"]),
    ("marker", &["Copy", "PhantomData", "Send", "Sized", "Sync"]),
    ("mem", &["align_of", "align_of_val", "drop", "replace", "size_of", "size_of_val", "swap"]),
    ("num", &["Wrapping"]),
    ("option", &["Option"]),
    ("result", &["Result"]),
];

/// oxcl's own traits. A user may well have a `Float` or a `Number`, so these need their path.
const OXCL_TRAITS: [(&str, &[&str]); 2] =
    [("atomic", &["AtomicNumber"]), ("num", &["Float", "FloatExt", "Integer", "IntegerExt", "Number"])];

const VARIANTS: [(&str, &str); 4] =
    [("Some", "option::Option"), ("None", "option::Option"), ("Ok", "result::Result"), ("Err", "result::Result")];

/// A path that starts with one of these is std's if `core` has all of it, and otherwise the user's.
const STD_MODULES: [&str; 12] =
    ["array", "cmp", "convert", "fmt", "half", "hint", "iter", "marker", "mem", "num", "ops", "slice"];

/// The module of `core` that holds the functions of oxcl's prelude.
const KERNEL: &str = "kernel";

#[derive(Default)]
pub struct Library {
    by_name: HashMap<Name, Vec<Entry>>,
    modules: HashSet<Name>,
    /// The full path of each item, by its index.
    paths: HashMap<ItemId, String>,
}

struct Entry {
    module: Name,
    item: ItemId,
    kind: Kind,
    public: bool,
}

impl Entry {
    fn meaning(&self) -> Meaning {
        Meaning::Core(self.item, self.kind.clone())
    }
}

impl Library {
    pub fn add_module(&mut self, path: Name) {
        self.modules.insert(path);
    }

    pub fn add(&mut self, module: Name, name: Name, item: ItemId, kind: Kind, public: bool) {
        self.paths.insert(item, format!("{module}::{name}"));
        self.by_name.entry(name).or_default().push(Entry { module, item, kind, public });
    }

    /// The item with a path such as `ops::Add`.
    pub fn item(&self, path: &str) -> Option<ItemId> {
        self.entry(path).map(|entry| entry.item)
    }

    pub fn path(&self, item: ItemId) -> Option<&str> {
        self.paths.get(&item).map(String::as_str)
    }

    /// The paths in std of the items with this name that kernels have.
    pub fn paths_in_std(&self, name: &str) -> Vec<String> {
        let is_oxcls = OXCL_TRAITS.iter().any(|(_, names)| names.contains(&name));
        let is_stds =
            |entry: &&Entry| entry.public && &*entry.module != "half" && STD_MODULES.contains(&&*entry.module);
        let entries = self.named(name).iter().filter(is_stds).filter(|_| !is_oxcls);
        entries.map(|entry| format!("std::{}::{name}", entry.module)).collect()
    }

    fn entry(&self, path: &str) -> Option<&Entry> {
        let (module, name) = path.rsplit_once("::")?;
        self.named(name).iter().find(|entry| *entry.module == *module)
    }

    fn named(&self, name: &str) -> &[Entry] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// An item or a module of `module`.
    pub(super) fn child(&self, module: &str, name: &str, namespace: Namespace, private: bool) -> Option<Meaning> {
        let fits = |entry: &&Entry| *entry.module == *module && entry.kind.is_in(namespace);
        if let Some(entry) = self.named(name).iter().find(fits) {
            return (entry.public || private).then(|| entry.meaning());
        }
        let path = if module.is_empty() { name.to_owned() } else { format!("{module}::{name}") };
        self.modules.get(&*path).filter(|_| namespace == Namespace::Type).cloned().map(Meaning::CoreModule)
    }

    /// A bare name in `module` of `core` itself: that module's, else the only one, else the listed one.
    pub(super) fn internal(&self, module: &str, name: &str, namespace: Namespace) -> Option<Meaning> {
        self.child(module, name, namespace, true).or_else(|| {
            let visible =
                |entry: &&Entry| entry.kind.is_in(namespace) && !matches!(&*entry.module, "intrinsics" | "wide");
            let mut found = self.named(name).iter().filter(visible);
            match (found.next(), found.next()) {
                _ if VARIANTS.iter().any(|row| row.0 == name) => self.listed(name, namespace),
                (Some(only), None) => Some(only.meaning()),
                _ => self.child("", name, namespace, true).or_else(|| self.listed(name, namespace)),
            }
        })
    }

    /// A name of oxcl's prelude.
    pub(super) fn prelude(&self, name: &str, namespace: Namespace) -> Option<Meaning> {
        match name {
            "group" | "subgroup" => self.child("", name, namespace, false),
            "Atomic" => self.child("atomic", name, namespace, false),
            _ => self.child(KERNEL, name, namespace, false),
        }
    }

    /// A name of the crate `oxcl` that is built in.
    pub(super) fn of_oxcl(&self, name: &str, namespace: Namespace) -> Option<Meaning> {
        let mut modules = OXCL_TRAITS.iter().filter(|(_, names)| names.contains(&name));
        modules
            .find_map(|(module, _)| self.child(module, name, namespace, false))
            .or_else(|| self.prelude(name, namespace))
    }

    /// What a user's bare name is taken for, if the unit does not declare it.
    pub(super) fn listed(&self, name: &str, namespace: Namespace) -> Option<Meaning> {
        if let Some((_, of)) = VARIANTS.iter().find(|row| row.0 == name) {
            return Some(Meaning::Member(Box::new(self.entry(of)?.meaning()), name.into()));
        }
        let is_listed = |entry: &&Entry| {
            let in_list = || LISTED.iter().any(|(module, names)| **module == *entry.module && names.contains(&name));
            entry.public && entry.kind.is_in(namespace) && (&*entry.module == "ops" || in_list())
        };
        let listed = self.named(name).iter().find(is_listed).map(Entry::meaning);
        listed.or_else(|| self.prelude(name, namespace)).or_else(|| self.float_const(name, namespace))
    }

    /// What `module::name` is taken for, if the unit does not declare `module`.
    pub(super) fn listed_in(&self, module: &str, name: &str, namespace: Namespace) -> Option<Meaning> {
        match module {
            "consts" => self.float_const(name, namespace),
            _ if STD_MODULES.contains(&module) => self.child(module, name, namespace, false),
            _ => None,
        }
    }

    /// Where a listed name came from.
    pub(super) fn taken_for(&self, listed: &Meaning) -> TakenFor {
        let path = |meaning: &Meaning| match meaning {
            Meaning::Core(item, _) => self.path(*item).unwrap_or_default(),
            _ => "",
        };
        TakenFor::Core(match listed {
            Meaning::FloatConst(_) => return TakenFor::FloatConst,
            Meaning::Member(of, _) => path(of).into(),
            Meaning::CoreModule(_) => KERNEL.into(),
            item => path(item).rsplit_once("::").map_or(KERNEL, |(module, _)| module).into(),
        })
    }

    fn float_const(&self, name: &str, namespace: Namespace) -> Option<Meaning> {
        let of = |module: &str| self.named(name).iter().find(|entry| *entry.module == *module).map(|entry| entry.item);
        let both = [of("f32::consts")?, of("f64::consts")?];
        (namespace == Namespace::Value).then_some(Meaning::FloatConst(both))
    }
}
