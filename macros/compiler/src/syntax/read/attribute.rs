//! Attributes: oxcl's marks, those that matter to the compiler, and those that might change the code unseen.

use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Token};

use super::Reader;
use super::refusal::Refused;
use crate::ast::{Inline, Mark, Primitive, Repr};
use crate::diagnostic::Topic;
use crate::span::Span;

type Metas = Punctuated<Meta, Token![,]>;

/// Attributes that leave the meaning of the code alone.
const INERT: [&str; 19] = [
    "allow",
    "automatically_derived",
    "clippy",
    "cold",
    "deny",
    "deprecated",
    "diagnostic",
    "doc",
    "expect",
    "forbid",
    "inline",
    "must_use",
    "no_mangle",
    "non_exhaustive",
    "rust_analyzer",
    "rustfmt",
    "track_caller",
    "unsafe",
    "warn",
];

/// The derives that the compiler expands. It ignores the others.
pub const DERIVES: [&str; 7] = ["Clone", "Copy", "Default", "Eq", "Ord", "PartialEq", "PartialOrd"];

/// What an attribute stands on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// A struct or an enum, or a part of one. Any attribute may be a derive's helper there.
    Data,
    Item,
    /// A `let` or a parameter, which may have a mark.
    Variable,
    Other,
}

pub fn last_word(path: &syn::Path) -> String {
    path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

pub fn is_marked(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|attribute| attribute.path().segments.last().is_some_and(|last| last.ident == name))
}

fn arguments(meta: &Meta) -> Metas {
    meta.require_list().and_then(|list| list.parse_args_with(Metas::parse_terminated)).unwrap_or_default()
}

/// The arguments of all attributes with this name.
fn listed<'a>(attributes: &'a [Attribute], name: &'a str) -> impl Iterator<Item = Meta> + 'a {
    let named = attributes.iter().filter(move |attribute| attribute.path().is_ident(name));
    named.flat_map(|attribute| arguments(&attribute.meta))
}

pub fn derives(attributes: &[Attribute]) -> Vec<syn::Path> {
    listed(attributes, "derive").map(|meta| meta.path().clone()).collect()
}

/// Whether one of them is `#[cfg(test)]`.
pub fn is_for_tests(attributes: &[Attribute]) -> bool {
    listed(attributes, "cfg").any(|condition| condition.path().is_ident("test"))
}

pub fn inline(attributes: &[Attribute]) -> Option<Inline> {
    listed(attributes, "inline").find_map(|meta| match &*last_word(meta.path()) {
        "always" => Some(Inline::Always),
        "never" => Some(Inline::Never),
        _ => None,
    })
}

fn is_inert(meta: &Meta, place: Place) -> bool {
    let first = meta.path().segments.first().map(|segment| segment.ident.to_string()).unwrap_or_default();
    match &*first {
        "cfg" | "repr" | "default" => false,
        "cfg_attr" => arguments(meta).iter().skip(1).all(|meta| is_inert(meta, place)),
        "derive" => arguments(meta).iter().all(|derive| !DERIVES.contains(&&*last_word(derive.path()))),
        name => place == Place::Data || INERT.contains(&name),
    }
}

impl Reader<'_> {
    /// Refuses the attributes that do not belong, and returns the mark, if there is one.
    pub(super) fn attributes(&mut self, attributes: &[Attribute], place: Place) -> Option<(Mark, Span)> {
        let mut found = None;
        for attribute in attributes {
            let name = last_word(attribute.path());
            let mark = match (&*name, place) {
                ("global", _) => Mark::Global,
                ("constant", _) => Mark::Constant,
                ("local", _) => Mark::Local,
                ("private", _) => Mark::Private,
                ("each", _) => Mark::Each,
                ("device", Place::Item | Place::Data) | ("derive" | "repr" | "default", Place::Data) => continue,
                _ => {
                    self.other_attribute(attribute, &name, place);
                    continue;
                }
            };
            if place != Place::Variable {
                let help = "an address space goes on a kernel's parameter, or `#[local]` on a `let`";
                self.error(Topic::AddressSpace, attribute, &format!("`#[{name}]` cannot stand here"), help);
            } else if found.is_some() {
                self.error(Topic::AddressSpace, attribute, "this variable already has a mark", "keep one of them");
            } else {
                found = Some((mark, self.between(attribute.pound_token.span, attribute.bracket_token.span.close())));
            }
        }
        found
    }

    fn other_attribute(&mut self, attribute: &Attribute, name: &str, place: Place) {
        if matches!(name, "host" | "kernel" | "device") {
            let help = "`#[host]` and `#[kernel]` go on an item inside a marked module";
            self.error(Topic::Unsupported, attribute, &format!("`#[{name}]` cannot stand here"), help);
        } else if is_inert(&attribute.meta, place) {
        } else if matches!(name, "cfg" | "cfg_attr") {
            self.refuse(attribute, Refused::Cfg);
        } else {
            let message = format!("device code cannot use `#[{name}]`: oxcl cannot see what it does to the code");
            let help = "put it above `#[kernel]` or `#[device]`, so that it is expanded first, or remove it";
            self.error(Topic::Unsupported, attribute, &message, help);
        }
    }

    pub(super) fn repr(&mut self, attributes: &[Attribute]) -> Repr {
        let mut repr = Repr::default();
        for meta in listed(attributes, "repr") {
            let name = last_word(meta.path());
            match (&*name, Primitive::named(&name)) {
                ("C" | "transparent", _) => repr.c = true,
                ("Rust", _) => {}
                ("packed", _) => {
                    self.refuse(&meta, Refused::Packed);
                    return Repr::default();
                }
                ("align", _) => {
                    let literal = meta.require_list().and_then(syn::MetaList::parse_args::<syn::LitInt>);
                    match literal.and_then(|literal| literal.base10_parse::<u64>()) {
                        Ok(align) if align.is_power_of_two() && align <= 1 << 29 => {
                            repr.align = repr.align.max(Some(align))
                        }
                        _ => self.mistake(&meta, "an alignment is a power of two"),
                    }
                }
                (_, Some(Primitive::Int(int))) => repr.int = Some(int),
                _ => self.mistake(&meta, "unknown representation"),
            }
        }
        repr
    }
}
