//! Chooses among the methods, associated functions and associated constants of one name.

use crate::ast::{DefId, ItemKind, Segment};
use crate::diagnostic::{Diagnostic, Result, Topic};
use crate::types::solve::Solver;
use crate::types::written::Reader;
use crate::types::{Head, Ty};

/// How strong a member's claim is. Lower wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Inherent,
    /// Of a trait that a bound gives this generic type.
    Bound,
    /// Of a trait of the user's, or of std's prelude.
    InScope,
    /// Of a trait such as `Add`, which is seen only after a `use` that a macro cannot see.
    IfImported,
}

impl Solver<'_> {
    /// The best of `candidates` for a receiver of this type or, if not `by_receiver`, for this `Self`.
    pub(super) fn pick(
        &mut self,
        candidates: &[DefId],
        ty: &Ty,
        by_receiver: bool,
        name: &Segment,
    ) -> Result<Option<(Rank, DefId)>> {
        let mut fitting = Vec::new();
        for &candidate in candidates {
            let Some(parent) = self.cx.parent(candidate) else { continue };
            let declaration = self.cx.declaration(if by_receiver { candidate } else { parent })?;
            let wanted = if by_receiver { &declaration.params[0] } else { &declaration.ty };
            if !wanted.is_abstract() && !ty.is_var() && wanted.head() != ty.head() {
                continue;
            }
            let mut rank = Rank::Inherent;
            let fits = self.could(|solver| {
                let args = solver.fresh_args(candidate);
                let wanted = solver.instantiate(wanted, &args)?;
                if !solver.table.unify(&wanted, ty) {
                    return Ok(false);
                }
                let subject = solver.instantiate(&solver.cx.declaration(parent)?.ty, &args)?;
                rank = solver.rank(candidate, parent, &solver.table.shallow(&subject))?;
                solver.require_for(parent, &args).map(|()| true)
            })?;
            if fits {
                fitting.push((rank, candidate));
            }
        }
        fitting.sort_by_key(|&(rank, _)| rank);
        match fitting[..] {
            [(rank, first), (same, second), ..] if rank == same && matches!(rank, Rank::Bound | Rank::InScope) => {
                Err(self.ambiguous(first, second, name))
            }
            _ => Ok(fitting.first().copied()),
        }
    }

    fn rank(&mut self, member: DefId, parent: DefId, subject: &Ty) -> Result<Rank> {
        let lang = self.cx.lang();
        // `core` writes the numbers' methods for any `T`, but rustc sees them only on a number whose type it knows.
        let is_concrete = self.owner.is_core() || !(subject.is_abstract() || subject.is_var());
        Ok(match self.cx.is_trait(parent) {
            false if is_concrete || !member.is_core() => Rank::Inherent,
            false => Rank::IfImported,
            true if subject.is_scalar() && lang.stands_for_inherent(parent, &self.cx.item(member).name) => {
                Rank::Inherent
            }
            true if subject.is_abstract() && self.is_bound_by(subject, parent)? => Rank::Bound,
            true if !parent.is_core() || lang.is_in_prelude(parent) => Rank::InScope,
            true => Rank::IfImported,
        })
    }

    fn ambiguous(&self, first: DefId, second: DefId, name: &Segment) -> Diagnostic {
        let [first, second] = [first, second].map(|def| &self.cx.item(self.cx.parent(def).unwrap_or(def)).name);
        Diagnostic::new(
            Topic::Name,
            name.span,
            format!("both `{first}` and `{second}` have a `{}` that fits here", name.name),
        )
        .help(format!("name the trait, as in `{first}::{}(…)`", name.name))
    }

    /// The generic arguments of a member: its parent's are inferred, and its own may be written.
    pub(super) fn member_args(&mut self, member: DefId, name: &Segment) -> Result<Vec<Ty>> {
        let inherited = self.cx.parent(member).map(|parent| self.fresh_args(parent)).unwrap_or_default();
        self.item_args(member, inherited, &name.args)
    }

    /// Completes the arguments of an item that is being used, and requires its bounds.
    pub(super) fn item_args(
        &mut self,
        def: DefId,
        inherited: Vec<Ty>,
        written: &[crate::ast::GenericArg],
    ) -> Result<Vec<Ty>> {
        let args =
            Reader::in_body(self.cx, self.owner, &mut self.table).args(def, inherited, written, true, self.span)?;
        let args = args.iter().map(|arg| self.normalize(arg)).collect::<Result<Vec<_>>>()?;
        self.require_for(def, &args)?;
        Ok(args)
    }

    pub(super) fn no_member(&self, ty: &Ty, name: &Segment, what: &str) -> Diagnostic {
        let error = Diagnostic::new(
            Topic::Method,
            name.span,
            format!("kernels know of no {what} `{}` for `{}`", name.name, self.show(ty)),
        );
        match ty.head() {
            _ if matches!(&*name.name, "collect" | "to_owned" | "to_string" | "to_vec" | "unzip") => error.help(
                "a device has no heap: loop over the items where they are, or fill an array, as `array::from_fn` does",
            ),
            Head::Adt(def)
                if self.cx.adt(def).is_some_and(|adt| adt.is_enum) && crate::syntax::is_camel_case(&name.name) =>
            {
                error.help(format!(
                    "after a `use` with `*` such a name is taken for a variant: write `self::{}`",
                    name.name
                ))
            }
            Head::Adt(def) if !def.is_core() && matches!(self.cx.item(def).kind, ItemKind::Adt(_)) => {
                error.help("put the type and its `impl` together in a `#[device] mod`")
            }
            _ => error.help(
                "`docs/builtins.md` lists what kernels have of std; for a method of your own trait, \
                 put the trait and its `impl` in a `#[device] mod`, and write its `use` inside this function",
            ),
        }
    }
}
