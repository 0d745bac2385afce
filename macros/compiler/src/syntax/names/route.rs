//! Paths without generic arguments.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote_spanned};

use super::is_capitalised;
use crate::Name;
use crate::syntax::name_of;

#[derive(Clone)]
pub struct Word {
    pub name: Name,
    pub ident: Ident,
}

impl Word {
    pub fn new(ident: &Ident) -> Self {
        Self { name: name_of(ident), ident: ident.clone() }
    }

    pub fn may_be_type(&self) -> bool {
        is_capitalised(&self.name)
    }

    /// `self` or `super`, in the place of this word.
    pub fn keyword(&self, keyword: &str) -> Self {
        Self { name: keyword.into(), ident: Ident::new(keyword, self.ident.span()) }
    }
}

#[derive(Clone, Default)]
pub struct Route {
    /// Starts with `::`.
    pub absolute: bool,
    pub words: Vec<Word>,
    /// Modules used with `*`, any of which may hold the first word.
    pub globs: Vec<Route>,
}

impl Route {
    pub fn of(word: Word) -> Self {
        Self { words: vec![word], ..Self::default() }
    }

    #[must_use]
    pub fn then(mut self, word: &Word) -> Self {
        self.words.push(word.clone());
        self
    }

    pub fn is(&self, names: &[&str]) -> bool {
        self.words.iter().map(|word| &*word.name).eq(names.iter().copied())
    }

    pub fn ends_in_type(&self) -> bool {
        self.words.last().is_some_and(Word::may_be_type)
    }

    pub fn names(&self) -> Vec<Name> {
        self.words.iter().map(|word| word.name.clone()).collect()
    }

    pub fn text(&self) -> String {
        self.names().join("::")
    }
}

impl ToTokens for Route {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        for (at, word) in self.words.iter().enumerate() {
            if at > 0 || self.absolute {
                tokens.extend(quote_spanned!(word.ident.span()=> ::));
            }
            word.ident.to_tokens(tokens);
        }
    }
}
