//! One function: its header, and the variables in it.

use std::collections::HashMap;

use la_arena::ArenaMap;

use super::Analyses;
use super::c_expr::CExpr;
use super::lines::Lines;
use super::translation_unit::TranslationUnit;
use crate::ir::{Function, FunctionId, Label, LocalMemoryId, Stmt, Ty, Usage, VarId};
use crate::opencl::analysis::declarations::Declarations;
use crate::opencl::analysis::nested_calls::{self, NestedCalls};
use crate::opencl::analysis::pointers::Holder;
use crate::opencl::analysis::vectors::{self, VectorMoves};
use crate::opencl::analysis::{control_flow, signed_ids};
use crate::opencl::layout::{MAX_CLEARED_BYTES, is_array};

/// Writes one function. The other files of this folder add its methods.
pub struct FunctionWriter<'a, 'u> {
    pub unit: &'u mut TranslationUnit<'a>,
    pub analyses: &'a Analyses<'a>,
    pub id: FunctionId,
    pub function: &'a Function,
    pub usage: &'a Usage,
    pub declarations: Declarations,
    pub nested: NestedCalls<'a>,
    pub vector_moves: VectorMoves,
    /// Whether an id gets a mask that changes nothing, but shows the driver that it is not negative.
    pub masks_ids: bool,
    pub lines: Lines,
    names: ArenaMap<VarId, String>,
    pub local_memory: ArenaMap<LocalMemoryId, String>,
    /// The variable whose declaration is the assignment that is being written.
    initialising: Option<VarId>,
    /// The loop that C's `break` and `continue` would act on.
    pub innermost: Option<Label>,
    /// The names of the places that a `goto` has gone to: after a statement (`false`), or at the end of an iteration.
    pub goto_labels: HashMap<(Label, bool), String>,
}

impl<'a, 'u> FunctionWriter<'a, 'u> {
    pub fn new(unit: &'u mut TranslationUnit<'a>, id: FunctionId) -> Self {
        let (analyses, function) = (unit.analyses, &unit.program.module.functions[id]);
        let (program, usage) = (unit.program, &analyses.usage[id]);
        let body = analyses.coarse.map_or(program.kernel.entry, |coarse| coarse.function);
        unit.namer.start_function(function.vars.values().filter(|var| var.declared).map(|var| &*var.name));
        Self {
            unit,
            analyses,
            id,
            function,
            usage,
            declarations: Declarations::of(function),
            nested: nested_calls::find(function, usage, &analyses.summaries),
            vector_moves: vectors::find(program, id, body, usage),
            masks_ids: program.kernel.small_ids.is_some() && signed_ids::are_tested(function),
            lines: Lines { text: String::new(), depth: 1 },
            names: ArenaMap::default(),
            local_memory: ArenaMap::default(),
            initialising: None,
            innermost: None,
            goto_labels: HashMap::new(),
        }
    }

    pub fn finish(mut self) -> String {
        if !self.analyses.interface.facts.cooperative && control_flow::leaves_nested_loops(&self.function.body) {
            self.lines.line(&format!("{}();", self.unit.support.no_lifetimes()));
        }
        let header = if self.id == self.unit.program.kernel.entry {
            let header = self.start_kernel();
            match self.analyses.coarse {
                Some(coarse) => self.run_items(coarse),
                None => self.body(None, &self.function.body),
            }
            header
        } else {
            let params = self.function.params.iter().map(|&param| self.declare(param, "")).collect();
            self.body(None, &self.function.body);
            self.helper_header(params)
        };
        self.unit.namer.close_scope(0);
        format!("{header}{}\n}}\n", self.lines.text.trim_end()).replace("{\n\n}", "{\n}")
    }

    fn helper_header(&mut self, mut params: Vec<String>) -> String {
        let unit = &mut *self.unit;
        let signature = &unit.functions[self.id];
        if signature.takes_work {
            let ty = if self.analyses.coarse.is_some() { unit.support.item_type() } else { unit.support.work_type() };
            params.push(format!("{ty} {}", unit.item));
        }
        if signature.takes_fault {
            params.push(format!("__global {} *{}", unit.support.fault_type(), unit.fault));
        }
        let declarator =
            format!("{}({})", signature.name, if params.is_empty() { "void".into() } else { params.join(", ") });
        let declaration = match &self.function.result {
            Some(ty) => self.declare_holder(ty, Holder::Result(self.id), &declarator),
            None => format!("void {declarator}"),
        };
        let mut lines = Lines::default();
        // In a function that is not inlined, a `printf` crashes PoCL 3.1, and a question about sub-groups crashes Rusticl.
        let effects = self.analyses.summaries.function(self.id);
        let runs_an_item = self.analyses.coarse.is_some_and(|coarse| coarse.function == self.id);
        if effects.prints.or(effects.subgroup_query).is_some() || runs_an_item {
            lines.line("__attribute__((always_inline))");
        }
        lines.line(&format!("static {declaration} {{"));
        lines.text
    }

    pub fn work(&mut self) -> CExpr {
        self.unit.functions[self.id].takes_work = true;
        CExpr::atom(&self.unit.item)
    }

    pub fn fault(&mut self) -> CExpr {
        self.unit.functions[self.id].takes_fault = true;
        CExpr::atom(&self.unit.fault)
    }

    pub fn name(&self, var: VarId) -> CExpr {
        CExpr::atom(&self.names[var])
    }

    /// Brings a variable into scope, and returns its name.
    pub fn give_name(&mut self, var: VarId, hint: &str) -> String {
        let name = self.unit.namer.variable(hint, self.function.vars[var].declared);
        self.names.insert(var, name.clone());
        name
    }

    /// Has each use of a variable written as this atom, and not as its name.
    pub fn respell(&mut self, var: VarId, atom: String) {
        self.names.insert(var, atom);
    }

    /// Brings a variable into scope, and returns its declaration. `qualifier` is for the variable itself.
    pub fn declare(&mut self, var: VarId, qualifier: &str) -> String {
        let about = &self.function.vars[var];
        let name = self.give_name(var, &about.name);
        if crate::opencl::layout::is_pointer(about.ty.innermost()) {
            self.declare_holder(&about.ty, Holder::Var(self.id, var), &format!("{qualifier}{name}"))
        } else {
            format!("{qualifier}{}", self.unit.declare(&about.ty, &name))
        }
    }

    fn declare_holder(&mut self, ty: &Ty, holder: Holder, declarator: &str) -> String {
        match ty {
            Ty::Pointer(_) => self.unit.declare_pointer(ty, self.analyses.pointers.is_writable(&holder), declarator),
            _ => self.unit.declare(ty, declarator),
        }
    }

    /// Declares the variables whose scope starts here, but for one that the statement can declare as it assigns it.
    pub fn declare_before(&mut self, stmt: &Stmt, initialises: Option<VarId>) {
        for var in self.declarations.before(stmt).to_vec() {
            let (ty, is_maybe_unset) = (&self.function.vars[var].ty, self.declarations.is_maybe_unset(var));
            if self.nested.contains_idx(var) {
                continue;
            }
            if Some(var) == initialises && !is_maybe_unset {
                self.initialising = Some(var);
                continue;
            }
            let value = match ty {
                _ if !is_maybe_unset || is_array(ty) || ty.device_size() > MAX_CLEARED_BYTES => "",
                Ty::Struct(_) => " = {0}",
                Ty::Bool => " = false",
                _ => " = 0",
            };
            let declaration = self.declare(var, "");
            self.lines.line(&format!("{declaration}{value};"));
        }
    }

    pub fn is_initialising(&self, var: Option<VarId>) -> bool {
        var.is_some() && var == self.initialising
    }

    /// Writes `var = value`, as a declaration if it is the variable's first assignment.
    pub fn set(&mut self, var: VarId, value: &str) {
        let target = if self.initialising.take() == Some(var) {
            let uses = self.usage.get(var);
            self.declare(var, if uses.writes == 1 && !uses.escapes { "const " } else { "" })
        } else {
            self.name(var).text
        };
        self.lines.line(&format!("{target} = {value};"));
    }
}
