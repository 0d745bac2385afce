//! The compiler's own `core`: read once for each thread, and each body only when it is first needed.
//!
//! Its text is a part of the compiler, so an error in it is a bug that the tests find, and here a panic.

mod files;
pub(super) mod outline;

use super::name_of;
use super::names::{Library, Scopes};
use super::read::{Declared, Deferred, Reader, describe};
use crate::Name;
use crate::ast::{Body, ItemId, Unit};
use crate::diagnostic::Diagnostic;
use crate::span::Spans;

pub use files::FILES;

/// It holds no tokens, which would not outlive the macro call that made them.
pub struct Core {
    pub unit: Unit,
    pub(super) library: Library,
}

impl Core {
    /// The item with a path such as `ops::Add`.
    pub fn item(&self, path: &str) -> Option<ItemId> {
        self.library.item(path)
    }

    /// What a bare name may stand for after a `use` of std.
    pub fn paths_in_std(&self, name: &str) -> Vec<String> {
        self.library.paths_in_std(name)
    }

    /// The path of an item that is no member of another.
    pub fn path(&self, item: ItemId) -> Option<&str> {
        self.library.path(item)
    }
}

pub fn get() -> &'static Core {
    thread_local!(static CORE: &'static Core = Box::leak(Box::new(read())));
    CORE.with(|core| *core)
}

fn read() -> Core {
    let mut outlined = Vec::new();
    let mut items = Vec::new();
    let mut library = Library::default();
    for (file, text) in FILES {
        let parsed = syn::parse_str(&outline::cut(text, &mut outlined));
        let parsed: syn::File =
            parsed.unwrap_or_else(|error| panic!("core/{file}.rs: {error}, at {:?}", error.span().source_text()));
        flatten(file.split('/').next().unwrap_or(file).into(), parsed.items, &mut items, &mut library);
    }

    let (mut spans, unnamed) = (Spans::default(), Library::default());
    let mut reader = Reader::new(&mut spans, &unnamed);
    reader.in_core = Some("".into());
    let scope = Scopes::default().outside;
    let mut declared = Vec::new();
    for (module, item) in &items {
        let id = describe(item).map(|(ident, vis, kind)| {
            let id = reader.reserve(&name_of(ident), ident.span());
            library.add(module.clone(), name_of(ident), id, kind, matches!(vis, syn::Visibility::Public(_)));
            id
        });
        declared.push((module, Declared { item, id, scope }));
    }

    let parsed = reader.parsed;
    let mut reader = Reader::new(&mut spans, &library);
    (reader.parsed, reader.outlined) = (parsed, outlined);
    let mut errors = Vec::new();
    for (module, declared) in declared {
        reader.in_core = Some(module.clone());
        reader.define(&declared);
        errors.extend(reader.parsed.errors.drain(..).map(|error| format!("in `{module}`: {}", error.message)));
    }
    assert!(errors.is_empty(), "errors in core:\n{}", errors.join("\n"));
    Core { unit: reader.parsed.unit, library }
}

/// Lists the items of a module and of those inside it. Every name is in scope anyway, so `use` is dropped.
fn flatten(module: Name, items: Vec<syn::Item>, into: &mut Vec<(Name, syn::Item)>, library: &mut Library) {
    library.add_module(module.clone());
    for item in items {
        match item {
            syn::Item::Mod(syn::ItemMod { ident, content: Some((_, items)), .. }) => {
                flatten(format!("{module}::{ident}").into(), items, into, library);
            }
            syn::Item::Use(_) => {}
            item => into.push((module.clone(), item)),
        }
    }
}

pub(super) fn read_body(deferred: Deferred) -> Body {
    let text = deferred.text;
    let function = syn::parse_str(text).unwrap_or_else(|error| panic!("error in core: {error}, in {text}"));
    let mut spans = Spans::default();
    let mut reader = Reader::new(&mut spans, &get().library);
    let body = reader.deferred_body(deferred, &function);
    if let Some(Diagnostic { message, .. }) = reader.parsed.errors.first() {
        panic!("error in core: {message}, in {text}");
    }
    assert!(reader.parsed.unit.items.is_empty(), "in core an array's length is a literal or a name: {text}");
    body
}
