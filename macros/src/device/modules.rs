//! The modules inside a marked module, and adding items to them.

use std::collections::BTreeMap;

use oxcl_compiler::syntax::{is_host, refill};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};

/// The names from the marked module down. None at all is the scope around the marked item.
pub type ModulePath = Vec<Ident>;

/// Items to add to the end of modules.
#[derive(Default)]
pub struct Additions(BTreeMap<ModulePath, TokenStream>);

impl Additions {
    pub fn add(&mut self, module: &[Ident], items: TokenStream) {
        self.0.entry(module.to_vec()).or_default().extend(items);
    }

    pub fn apply(mut self, item: TokenStream) -> TokenStream {
        self.apply_in(&mut Vec::new(), item)
    }

    fn apply_in(&mut self, path: &mut ModulePath, items: TokenStream) -> TokenStream {
        let mut tokens: Vec<TokenTree> = items.into_iter().collect();
        for at in 2..tokens.len() {
            if let [TokenTree::Ident(keyword), TokenTree::Ident(name), TokenTree::Group(body)] = &tokens[at - 2..=at]
                && keyword == "mod"
                && body.delimiter() == Delimiter::Brace
            {
                path.push(name.clone());
                tokens[at] = refill(body, self.apply_in(path, body.stream()));
                path.pop();
            }
        }
        tokens.into_iter().chain(self.0.remove(path).unwrap_or_default()).collect()
    }
}

/// Calls `visit` on `item` and, if it is a module, on all the device items in it, each with the module that it stands in.
pub fn walk<'a>(item: &'a syn::Item, path: &mut ModulePath, visit: &mut impl FnMut(&'a syn::Item, &[Ident])) {
    visit(item, path);
    if let syn::Item::Mod(syn::ItemMod { ident, content: Some((_, items)), .. }) = item {
        path.push(ident.clone());
        let is_host_module = |item: &syn::Item| matches!(item, syn::Item::Mod(_)) && is_host(item);
        items.iter().filter(|item| !is_host_module(item)).for_each(|item| walk(item, path, visit));
        path.pop();
    }
}
