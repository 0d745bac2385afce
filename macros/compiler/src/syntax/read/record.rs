//! Notes what the witnesses will need. Nothing is noted of `core`, or of code that the user did not write.

use super::Reader;
use crate::ast::{Base, ExprId, ItemId};
use crate::syntax::names::{Assumption, Meaning, Namespace, Route, ScopeId, TakenFor, Unresolved, Word};
use crate::syntax::{Node, Sites};

impl Reader<'_> {
    pub(super) fn record(&mut self, note: impl FnOnce(&mut Sites)) {
        if self.in_core.is_none() && !self.is_generated {
            note(&mut self.parsed.source.sites);
        }
    }

    /// Reads nodes that are no part of the item's tree.
    pub(super) fn generated<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let was = std::mem::replace(&mut self.is_generated, true);
        let result = read(self);
        self.is_generated = was;
        result
    }

    pub(super) fn record_item<T>(&mut self, node: &T, item: ItemId) {
        self.record(|sites| _ = sites.items.insert(Node::of(node), item));
    }

    pub(super) fn record_scope<T>(&mut self, node: &T, scope: ScopeId) {
        self.record(|sites| _ = sites.scopes.insert(Node::of(node), scope));
    }

    pub(super) fn record_expr<T>(&mut self, node: &T, expr: ExprId) -> ExprId {
        self.record(|sites| _ = sites.exprs.insert(Node::of(node), expr));
        expr
    }

    pub(super) fn record_spelling(&mut self, scope: ScopeId, route: Route, base: Base) {
        self.record(|sites| sites.spellings.entry(scope).or_default().push((route, base)));
    }

    pub(super) fn assume(&mut self, word: &Word, taken_for: TakenFor) {
        self.assume_all(vec![(self.scope, Assumption::new(word, taken_for))]);
    }

    pub(super) fn assume_all(&mut self, assumptions: Vec<(ScopeId, Assumption)>) {
        for (scope, assumption) in assumptions.into_iter().filter(|_| self.in_core.is_none()) {
            let known =
                self.parsed.source.sites.assumptions.entry(self.scopes.open_to_unknown_names(scope)).or_default();
            if !known.iter().any(|known| known.repeats(&assumption)) {
                known.push(assumption);
            }
        }
    }

    /// Resolves a path in the current scope, and notes what that assumed.
    pub(super) fn resolve(
        &mut self,
        route: &Route,
        namespace: Namespace,
        may_be_variant: bool,
    ) -> Result<(Meaning, usize), Unresolved> {
        let mut resolver = self.resolver();
        let is_known_type = || self.imported.contains_key(&(route.absolute, route.names(), Namespace::Type));
        resolver.guesses_variants = may_be_variant && route.ends_in_type() && !is_known_type();
        let resolved = resolver.resolve(self.scope, route, namespace);
        let assumed = resolver.assumed;
        self.assume_all(assumed);
        resolved
    }
}
