//! The first pass over the items of a module or a block: their names, since any of them may use any other.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Attribute, Item, UseTree, Visibility};

use super::Reader;
use super::attribute::{self, Place, is_marked};
use crate::ast::{self, Base, ItemId, ItemKind, Shape};
use crate::diagnostic::Topic;
use crate::syntax::names::{Kind, Meaning, Namespace, Route, ScopeId, ScopeKind, Word, is_camel_case};
use crate::syntax::{Export, Role, name_of};

/// An item that has its name and has yet to be read.
pub struct Declared<'s> {
    pub item: &'s Item,
    pub id: Option<ItemId>,
    pub scope: ScopeId,
}

#[derive(Default)]
struct Declarations<'s> {
    items: Vec<Declared<'s>>,
    uses: Vec<(ScopeId, Route, Word)>,
    globs: Vec<(ScopeId, Route, bool)>,
    /// The words in what is not device code.
    host_words: HashSet<String>,
    /// From the marked module down to the one being declared.
    module: Vec<Ident>,
}

pub fn shape(fields: &syn::Fields) -> Shape {
    match fields {
        syn::Fields::Named(_) => Shape::Named,
        syn::Fields::Unnamed(_) => Shape::Tuple,
        syn::Fields::Unit => Shape::Unit,
    }
}

/// The name, visibility and kind of an item that a path can end in.
pub fn describe(item: &Item) -> Option<(&Ident, &Visibility, Kind)> {
    Some(match item {
        Item::Const(item) => (&item.ident, &item.vis, Kind::Constant),
        Item::Static(item) => (&item.ident, &item.vis, Kind::Constant),
        Item::Fn(item) => (&item.sig.ident, &item.vis, Kind::Function),
        Item::Struct(item) => (&item.ident, &item.vis, Kind::Struct(shape(&item.fields))),
        Item::Enum(item) => {
            (&item.ident, &item.vis, Kind::Enum(item.variants.iter().map(|variant| name_of(&variant.ident)).collect()))
        }
        Item::Trait(item) => (&item.ident, &item.vis, Kind::Trait),
        Item::Type(item) => (&item.ident, &item.vis, Kind::Alias),
        _ => return None,
    })
}

pub fn attributes_of(item: &Item) -> &[Attribute] {
    match item {
        Item::Const(item) => &item.attrs,
        Item::Enum(item) => &item.attrs,
        Item::ExternCrate(item) => &item.attrs,
        Item::Fn(item) => &item.attrs,
        Item::ForeignMod(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        Item::Macro(item) => &item.attrs,
        Item::Mod(item) => &item.attrs,
        Item::Static(item) => &item.attrs,
        Item::Struct(item) => &item.attrs,
        Item::Trait(item) => &item.attrs,
        Item::Type(item) => &item.attrs,
        Item::Union(item) => &item.attrs,
        Item::Use(item) => &item.attrs,
        _ => &[],
    }
}

/// Whether an item inside a marked one is left to rustc. `const _` is an assertion, which nothing can name.
pub fn is_host(item: &Item) -> bool {
    let attributes = attributes_of(item);
    is_marked(attributes, "host")
        || is_marked(attributes, "kernel")
        || matches!(item, Item::Const(constant) if constant.ident == "_")
        || matches!(item, Item::Mod(_)) && attribute::is_for_tests(attributes)
}

fn is_public(vis: &Visibility) -> bool {
    match vis {
        Visibility::Public(_) => true,
        Visibility::Restricted(restricted) => !restricted.path.is_ident("self"),
        Visibility::Inherited => false,
    }
}

impl Reader<'_> {
    pub(super) fn marked_item(&mut self, role: Role, item: &Item) {
        match (&role, item) {
            (Role::Kernel(_), Item::Fn(_)) => {}
            (Role::Kernel(_), _) => {
                let help = "mark what a kernel uses with `#[device]`";
                return self.error(Topic::Unsupported, &Head(item), "only a function can be a kernel", help);
            }
            (Role::Device, Item::Impl(block)) => {
                let message = "an `impl` block cannot be marked by itself: a kernel would have no name to find it by";
                let help = "put the type and its `impl` blocks in one `#[device] mod`";
                return self.error(Topic::Unsupported, &block.impl_token, message, help);
            }
            (Role::Device, Item::Use(declaration)) => {
                let help = "mark the item itself; a `use` carries the mark along";
                return self.error(Topic::Unsupported, &declaration.use_token, "a `use` needs no mark", help);
            }
            (Role::Device, _) => {}
        }
        let mut declarations = Declarations::default();
        self.declare(item, &mut declarations);
        self.parsed.root =
            declarations.items.first().filter(|_| !matches!(item, Item::Mod(_))).and_then(|root| root.id);
        match (role, item, self.parsed.root) {
            (Role::Kernel(options), Item::Fn(function), Some(id)) => self.kernel(id, function, options),
            _ => self.define_all(declarations),
        }
    }

    /// Reads the items of a block into the current scope.
    pub(super) fn nested_items<'s>(&mut self, items: impl Iterator<Item = &'s Item>) {
        let mut declarations = Declarations::default();
        for item in items {
            self.declare_nested(item, &mut declarations);
        }
        self.define_all(declarations);
    }

    /// Gives an item its place in the unit. Until it is defined it is an empty trait.
    pub(in crate::syntax) fn reserve(&mut self, name: &str, at: proc_macro2::Span) -> ItemId {
        let span = self.at(at);
        let kind = ItemKind::Trait { members: Vec::new() };
        self.parsed.unit.items.alloc(ast::Item {
            name: name.into(),
            span,
            parent: None,
            generics: Default::default(),
            kind,
        })
    }

    fn declare_nested<'s>(&mut self, item: &'s Item, into: &mut Declarations<'s>) {
        if !is_host(item) {
            return self.declare(item, into);
        }
        collect_words(item.to_token_stream(), &mut into.host_words);
        let (ident, vis, kind) = match (item, describe(item)) {
            (Item::Mod(module), _) => (&module.ident, &module.vis, Kind::Alias),
            (_, Some(described)) => described,
            _ => return,
        };
        self.declare_name(ident, vis, &kind, &Meaning::Host);
    }

    fn declare<'s>(&mut self, item: &'s Item, into: &mut Declarations<'s>) {
        let mut id = None;
        if let Some((ident, vis, kind)) = describe(item) {
            let item = self.reserve(&name_of(ident), ident.span());
            self.declare_name(ident, vis, &kind, &Meaning::Item(item, kind.clone()));
            if !self.scopes.is_in_block(self.scope) && ident != "_" {
                self.parsed.exports.push(Export {
                    module: into.module.clone(),
                    ident: ident.clone(),
                    vis: vis.clone(),
                    item,
                });
            }
            self.record_item(ident, item);
            if kind.is_in(Namespace::Type) {
                self.record_spelling(self.scope, Route::of(Word::new(ident)), Base::Item(item));
            }
            id = Some(item);
        }
        match item {
            Item::Mod(module) => return self.declare_module(module, into),
            Item::Use(declaration) => {
                self.attributes(&declaration.attrs, Place::Item);
                let route = Route { absolute: declaration.leading_colon.is_some(), ..Route::default() };
                return self.declare_use(&declaration.tree, route, is_public(&declaration.vis), into);
            }
            Item::Struct(_) | Item::Enum(_) => {
                into.host_words.extend(attribute::derives(attributes_of(item)).iter().map(attribute::last_word));
            }
            Item::Impl(block) => {
                for member in block.items.iter().filter(|member| super::item::is_host_member(member)) {
                    collect_words(member.to_token_stream(), &mut into.host_words);
                }
            }
            _ => {}
        }
        into.items.push(Declared { item, id, scope: self.scope });
    }

    fn declare_name(&mut self, ident: &Ident, vis: &Visibility, kind: &Kind, meaning: &Meaning) {
        for namespace in [Namespace::Type, Namespace::Value] {
            if kind.is_in(namespace) {
                self.scopes.declare(self.scope, name_of(ident), is_public(vis), meaning.clone(), namespace);
            }
        }
    }

    fn declare_module<'s>(&mut self, module: &'s syn::ItemMod, into: &mut Declarations<'s>) {
        self.attributes(&module.attrs, Place::Item);
        let Some((_, items)) = &module.content else {
            let help = "write its items between braces, or mark each of them in its own file";
            return self.error(
                Topic::Unsupported,
                &module.ident,
                "oxcl cannot see into a module in another file",
                help,
            );
        };
        let (outer, inner) = (self.scope, self.scopes.add(ScopeKind::Module, self.scope));
        self.declare_name(&module.ident, &module.vis, &Kind::Alias, &Meaning::Module(inner));
        self.record_scope(module, inner);
        self.scope = inner;
        into.module.push(module.ident.clone());
        for item in items {
            self.declare_nested(item, into);
        }
        into.module.pop();
        self.scope = outer;
    }

    fn declare_use(&mut self, tree: &UseTree, route: Route, public: bool, into: &mut Declarations) {
        let (last, rename) = match tree {
            UseTree::Path(path) => {
                return self.declare_use(&path.tree, route.then(&Word::new(&path.ident)), public, into);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.declare_use(tree, route.clone(), public, into));
            }
            UseTree::Glob(_) if route.words.is_empty() => return self.mistake(tree, "this `use` has no path"),
            UseTree::Glob(_) => return into.globs.push((self.scope, route, public)),
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(Word::new(&rename.rename))),
        };
        let route = if last == "self" && !route.words.is_empty() { route } else { route.then(&Word::new(last)) };
        let word = rename.unwrap_or_else(|| route.words[route.words.len() - 1].clone());
        self.scopes.declare_use(self.scope, word.name.clone(), public, route.clone());
        into.uses.push((self.scope, route, word));
    }

    fn define_all(&mut self, declarations: Declarations) {
        self.open_globs(declarations.globs);
        for (scope, route, word) in &declarations.uses {
            if !declarations.host_words.contains(&*word.name) {
                self.import_for_its_methods(*scope, route);
            }
        }
        for declared in &declarations.items {
            self.define(declared);
        }
    }

    /// One glob may lead through another, so those that fail are tried again for as long as that helps.
    fn open_globs(&mut self, mut globs: Vec<(ScopeId, Route, bool)>) {
        let mut before = usize::MAX;
        while globs.len() < before {
            before = globs.len();
            globs.retain(|(scope, route, public)| {
                let mut resolver = self.resolver();
                let Ok(of) = resolver.resolve_whole(*scope, route, Namespace::Type) else { return true };
                self.assume_all(resolver.assumed);
                self.scopes.declare_glob(*scope, *public, of);
                false
            });
        }
    }

    /// A `use` of a type or a trait brings its methods, even if no path names it.
    fn import_for_its_methods(&mut self, scope: ScopeId, written: &Route) {
        if let Ok(Meaning::Outside(route)) = self.resolver().resolve_whole(scope, written, Namespace::Type)
            && let Some(last) = route.words.last().filter(|last| is_camel_case(&last.name))
        {
            let span = self.at(last.ident.span());
            let import = self.import(&route, Namespace::Type, span);
            self.record_spelling(scope, written.clone(), Base::Import(import));
        }
    }
}

fn collect_words(tokens: TokenStream, words: &mut HashSet<String>) {
    for token in tokens {
        match token {
            TokenTree::Ident(word) => drop(words.insert(name_of(&word).to_string())),
            TokenTree::Group(group) => collect_words(group.stream(), words),
            _ => {}
        }
    }
}

/// The name of an item, or all of it if it has none, as the place of an error.
struct Head<'s>(&'s Item);

impl ToTokens for Head<'_> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match describe(self.0) {
            Some((ident, ..)) => ident.to_tokens(tokens),
            None => self.0.to_tokens(tokens),
        }
    }
}
