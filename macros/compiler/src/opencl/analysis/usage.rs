//! How each variable of a function is used.

use la_arena::ArenaMap;

use super::places::{Touch, space_of, stmt_touches};
use crate::ir::{self, Expr, Function, Space, StmtKind, VarId};

#[derive(Clone, Copy, Default)]
pub struct Uses {
    pub loads: u32,
    /// To all of it or to a part, by its name.
    pub stores: u32,
    /// Whether its address is taken, so that it may change without being named.
    pub addressed: bool,
}

pub struct Usage(ArenaMap<VarId, Uses>);

impl Usage {
    pub fn of(function: &Function) -> Self {
        let mut vars: ArenaMap<VarId, Uses> = ArenaMap::with_capacity(function.vars.len());
        ir::walk(&function.body, &mut |stmt| {
            stmt_touches(stmt, &mut |place, how| {
                let Some(var) = place.root().as_var() else { return };
                let uses = vars.entry(var).or_default();
                match how {
                    Touch::Load => uses.loads += 1,
                    Touch::Store => uses.stores += 1,
                    Touch::Address => uses.addressed = true,
                }
            });
            if let Some(var) = stmt.assigned().filter(|_| !matches!(stmt.kind, StmtKind::Assign(..))) {
                vars.entry(var).or_default().stores += 1;
            }
        });
        Self(vars)
    }

    pub fn get(&self, var: VarId) -> Uses {
        self.0.get(var).copied().unwrap_or_default()
    }

    /// Whether a parameter keeps its argument throughout.
    pub fn is_fixed(&self, param: VarId) -> bool {
        let uses = self.get(param);
        uses.stores == 0 && !uses.addressed
    }

    /// Whether a store through a pointer, or to local memory, could change this place.
    pub fn is_exposed(&self, place: &Expr) -> bool {
        match place.root().as_var() {
            Some(var) => self.get(var).addressed,
            None => space_of(place) != Space::Constant,
        }
    }
}
