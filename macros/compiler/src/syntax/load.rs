//! Links the marked items of one file without rustc, for tests, fuzzers and the `show` example.

use std::collections::HashMap;

use la_arena::ArenaMap;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::names::{Meaning, Namespace, Resolver, Route, Word};
use super::tokens::{attribute_name, is_punct, nesting};
use super::{Parsed, Role, core, name_of, parse};
use crate::Name;
use crate::ast::{DefId, Import, Linked};
use crate::diagnostic::{Diagnostic, Topic};
use crate::span::Spans;

pub struct Loaded {
    pub units: Vec<Linked>,
    pub kernels: Vec<DefId>,
}

/// Reads every `#[kernel]` and `#[device]` item of a file, at any depth.
///
/// The `use` declarations between them are not followed: an import is the marked item that its path's end names.
pub fn load(text: &str, spans: &mut Spans) -> Result<Loaded, Vec<Diagnostic>> {
    let tokens: TokenStream = text.parse().map_err(|error: proc_macro2::LexError| {
        vec![Diagnostic::new(Topic::Mistake, spans.add(error.span(), error.span()), error.to_string())]
    })?;
    let mut marked = Vec::new();
    find_marked(tokens, 0, &mut marked);
    let mut kernels = Vec::new();
    let mut units: Vec<Parsed> = Vec::new();
    for (role, item) in marked {
        let is_kernel = matches!(role, Role::Kernel(_));
        let parsed = parse(role, item, spans);
        kernels.extend(parsed.root.filter(|_| is_kernel).map(|item| DefId { unit: units.len(), item }));
        units.push(parsed);
    }
    let mut errors: Vec<Diagnostic> = units.iter_mut().flat_map(|parsed| parsed.errors.drain(..)).collect();
    let mut exported: HashMap<Name, Vec<usize>> = HashMap::new();
    for (unit, parsed) in units.iter().enumerate() {
        for export in parsed.exports.iter().filter(|_| kernels.iter().all(|kernel| kernel.unit != unit)) {
            exported.entry(name_of(&export.ident)).or_default().push(unit);
        }
    }
    let mut all_targets = Vec::new();
    for parsed in &units {
        let mut targets = ArenaMap::new();
        for (id, import) in parsed.unit.imports.iter() {
            match by_path(&units, import).or_else(|| by_name(&units, &exported, &import.path)) {
                Some(target) => drop(targets.insert(id, target)),
                None => {
                    let message = format!("`{}` is not marked `#[device]`", import.path.join("::"));
                    errors.push(Diagnostic::new(Topic::Unmarked, import.span, message));
                }
            }
        }
        all_targets.push(targets);
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let units = units.into_iter().zip(all_targets).map(|(parsed, targets)| Linked { unit: parsed.unit, targets });
    Ok(Loaded { units: units.collect(), kernels })
}

/// The item that the longest end of the path leads to, starting from a marked item's own name.
fn by_path(units: &[Parsed], import: &Import) -> Option<DefId> {
    let path = &import.path;
    let word =
        |name: &Name| Word { name: name.clone(), ident: proc_macro2::Ident::new("_", proc_macro2::Span::call_site()) };
    (0..path.len()).find_map(|start| {
        let route = Route { words: path[start..].iter().map(word).collect(), ..Route::default() };
        units.iter().enumerate().find_map(|(unit, parsed)| {
            let scopes = &parsed.source.scopes;
            let mut resolver = Resolver::new(scopes, &core::get().library, None);
            [Namespace::Value, Namespace::Type].into_iter().skip(import.is_type.into()).find_map(|namespace| {
                match resolver.resolve_whole(scopes.outside, &route, namespace) {
                    Ok(Meaning::Item(item, _)) if parsed.instances.is_empty() => Some(DefId { unit, item }),
                    _ => None,
                }
            })
        })
    })
}

/// An item of a marked module that has the last name of `path`.
fn by_name(units: &[Parsed], exported: &HashMap<Name, Vec<usize>>, path: &[Name]) -> Option<DefId> {
    let name = path.last()?;
    let unit = *exported.get(name)?.first()?;
    let export = units[unit].exports.iter().find(|export| name_of(&export.ident) == *name)?;
    Some(DefId { unit, item: export.item })
}

fn find_marked(tokens: TokenStream, depth: usize, found: &mut Vec<(Role, TokenStream)>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut at = 0;
    while at < tokens.len() && depth <= nesting::LEVELS {
        let start = at;
        at += 1;
        let TokenTree::Group(group) = &tokens[start] else { continue };
        let role = match attribute_name(group).filter(|_| is_punct(tokens[..start].last(), "#")).as_deref() {
            Some("device") => Role::Device,
            Some("kernel") => Role::Kernel(match group.stream().into_iter().last() {
                Some(TokenTree::Group(options)) => options.stream(),
                _ => TokenStream::new(),
            }),
            _ => {
                find_marked(group.stream(), depth + 1, found);
                continue;
            }
        };
        let item = &tokens[at..at + item_length(&tokens[at..])];
        at += item.len();
        found.push((role, item.iter().cloned().collect()));
        let mut inside = Vec::new();
        find_marked(item.iter().cloned().collect(), depth + 1, &mut inside);
        found.extend(inside.into_iter().filter(|(role, _)| matches!(role, Role::Kernel(_))));
    }
}

/// An item ends at a semicolon or, unless it is a constant, at its braces.
fn item_length(tokens: &[TokenTree]) -> usize {
    let mut keywords = tokens.iter().filter_map(|token| match token {
        TokenTree::Ident(word) if word != "pub" => Some(word),
        _ => None,
    });
    let is_constant = keywords.next().is_some_and(|word| word == "const" || word == "static")
        && keywords.next().is_some_and(|word| word != "fn" && word != "unsafe");
    let ends = |at: usize| match &tokens[at] {
        TokenTree::Group(group) => {
            group.delimiter() == Delimiter::Brace && !is_constant && !is_punct(tokens.get(at + 1), ",>")
        }
        token => is_punct(Some(token), ";"),
    };
    (0..tokens.len()).find(|&at| ends(at)).map_or(tokens.len(), |end| end + 1)
}
