//! The variables in scope.

use std::collections::HashMap;

use crate::Name;
use crate::ast::BindingId;
use crate::syntax::names::{ScopeId, Word};
use crate::syntax::{Hygiene, VariableEvent};

#[derive(Default)]
pub struct Variables {
    /// The latest of each name, as an index into `declared`.
    visible: HashMap<Name, usize>,
    declared: Vec<Variable>,
    pub events: Vec<VariableEvent>,
}

struct Variable {
    word: Word,
    binding: BindingId,
    /// The scope of items that it was declared in.
    scope: ScopeId,
    hides: Option<usize>,
}

impl Variables {
    /// The latest variable of this name, preferring those that the same macro wrote.
    pub fn find(&self, word: &Word) -> Option<(BindingId, ScopeId)> {
        let latest = &self.declared[*self.visible.get(&word.name)?];
        let mut found = latest;
        if latest.hides.is_some() {
            let hygiene = Hygiene::of(word.ident.span());
            let mut namesakes = std::iter::successors(Some(latest), |variable| Some(&self.declared[variable.hides?]));
            found = namesakes.find(|variable| Hygiene::of(variable.word.ident.span()) == hygiene).unwrap_or(latest);
        }
        Some((found.binding, found.scope))
    }

    pub fn declare(&mut self, word: Word, binding: BindingId, scope: ScopeId) {
        self.events.push(VariableEvent::Declare(word.ident.clone(), binding));
        let hides = self.visible.insert(word.name.clone(), self.declared.len());
        self.declared.push(Variable { word, binding, scope, hides });
    }

    /// What to pass to [`Self::leave`] at the end of a scope.
    pub fn enter(&mut self) -> usize {
        self.events.push(VariableEvent::Enter);
        self.declared.len()
    }

    pub fn leave(&mut self, entered: usize) {
        self.events.push(VariableEvent::Leave);
        for Variable { word, hides, .. } in self.declared.drain(entered..).rev() {
            match hides {
                Some(hidden) => self.visible.insert(word.name, hidden),
                None => self.visible.remove(&word.name),
            };
        }
    }
}
