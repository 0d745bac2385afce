//! The variables in scope.

use std::collections::HashMap;

use crate::Name;
use crate::ast::BindingId;
use crate::syntax::names::ScopeId;

/// A variable, and the scope of items that it was declared in.
type Variable = (BindingId, ScopeId);

#[derive(Default)]
pub struct Variables {
    visible: HashMap<Name, Variable>,
    /// Each declaration in scope, with the variable that it hid.
    declared: Vec<(Name, Option<Variable>)>,
}

impl Variables {
    pub fn find(&self, name: &Name) -> Option<Variable> {
        self.visible.get(name).copied()
    }

    pub fn declare(&mut self, name: Name, variable: Variable) {
        let hidden = self.visible.insert(name.clone(), variable);
        self.declared.push((name, hidden));
    }

    /// What to pass to [`Self::leave`] at the end of a scope.
    pub fn enter(&self) -> usize {
        self.declared.len()
    }

    pub fn leave(&mut self, entered: usize) {
        for (name, hidden) in self.declared.drain(entered..).rev() {
            match hidden {
                Some(hidden) => self.visible.insert(name, hidden),
                None => self.visible.remove(&name),
            };
        }
    }
}
