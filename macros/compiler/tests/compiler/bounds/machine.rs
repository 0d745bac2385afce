//! Runs one work-item of a program, over buffers of any length, and panics where C would have undefined behaviour.

use std::collections::BTreeMap;

use oxcl_compiler::eval;
use oxcl_compiler::ir::{
    Expr, ExprKind, Fault, FunctionId, Label, Piece, Program, Query, Stmt, StmtKind, TableValue, Ty, VarId,
};
use oxcl_compiler::span::Span;
use oxcl_interface::proof::Launch as _;

use super::{Argument, Launch};

/// How many statements and iterations an item may run.
const FUEL: u32 = 1500;

/// All that can be seen of an item's run.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    /// The last value stored in each element of each parameter.
    pub stores: BTreeMap<(usize, u64), u64>,
    /// Its place and the values in its message.
    pub fault: Option<(Span, Vec<u64>)>,
}

#[derive(Clone, Debug)]
enum Value {
    Undefined,
    Bits(u64),
    Parts(Vec<Value>),
    Pointer(Place),
}

#[derive(Clone, Debug)]
enum Place {
    /// A parameter and an index.
    Element(usize, u64),
    /// A cell and the way to a part of it.
    Private(usize, Vec<u64>),
}

enum Jump {
    Break(Label),
    Continue(Label),
    Return(Value),
    Fault,
    OutOfFuel,
}

pub struct Machine<'a> {
    program: &'a Program,
    launch: &'a Launch,
    unproved: u64,
    /// From 0, whatever the offset.
    item: [u64; 3],
    cells: Vec<Value>,
    /// Where the cells of the current function's variables start.
    frame: usize,
    fuel: u32,
    outcome: Outcome,
    /// For each parameter, one more than the greatest index that was used.
    pub needed: Vec<u64>,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program, launch: &'a Launch, unproved: u64) -> Self {
        let (cells, outcome, needed) = (Vec::new(), Outcome::default(), vec![0; launch.arguments.len()]);
        Self { program, launch, unproved, item: [0; 3], cells, frame: 0, fuel: 0, outcome, needed }
    }

    /// Gives nothing if the item needs more than `patience` times the usual fuel.
    pub fn run(&mut self, item: [u64; 3], patience: u32) -> Option<Outcome> {
        (self.item, self.fuel) = (item, FUEL * patience);
        self.cells.clear();
        let mut args = Vec::new();
        for (at, (param, argument)) in self.program.kernel.params.iter().zip(&self.launch.arguments).enumerate() {
            match argument {
                Argument::Value(bytes) => args.push(decode(&param.ty, bytes)),
                Argument::Slice(length) => args.extend([Value::Pointer(Place::Element(at, 0)), Value::Bits(*length)]),
            }
        }
        let ended = self.call(self.program.kernel.entry, args);
        let outcome = std::mem::take(&mut self.outcome);
        (!matches!(ended, Err(Jump::OutOfFuel))).then_some(outcome)
    }

    fn call(&mut self, id: FunctionId, args: Vec<Value>) -> Result<Value, Jump> {
        let function = &self.program.module.functions[id];
        let caller = std::mem::replace(&mut self.frame, self.cells.len());
        self.cells.extend(function.vars.values().map(|var| undefined(&var.ty)));
        function.params.iter().zip(args).for_each(|(&param, arg)| self.store(self.var(param), arg));
        let ended = self.block(&function.body);
        self.frame = caller;
        match ended {
            Ok(()) => Ok(Value::Undefined),
            Err(Jump::Return(value)) => Ok(value),
            Err(jump) => Err(jump),
        }
    }

    fn block(&mut self, block: &[Stmt]) -> Result<(), Jump> {
        self.fuel = self.fuel.checked_sub(block.len() as u32 + 1).ok_or(Jump::OutOfFuel)?;
        block.iter().try_for_each(|stmt| self.stmt(stmt))
    }

    fn stmt(&mut self, stmt: &Stmt) -> Result<(), Jump> {
        match &stmt.kind {
            StmtKind::Assign(place, value) => {
                let (value, place) = (self.value(value), self.place(place));
                self.store(place, value);
            }
            StmtKind::Call { result, function, args } => {
                let args = args.iter().map(|arg| self.value(arg)).collect();
                let value = self.call(*function, args)?;
                result.iter().for_each(|&var| self.store(self.var(var), value.clone()));
            }
            StmtKind::Check(condition, _) if self.bits(condition) == 1 => {}
            StmtKind::Check(_, fault) | StmtKind::Fault(fault) => return Err(self.fault(stmt.span, fault)),
            StmtKind::If(condition, then, otherwise) => {
                let arm = if self.bits(condition) == 1 { then } else { otherwise };
                self.block(arm)?;
            }
            StmtKind::Block(label, body) => drop(self.goes_on(*label, body)?),
            StmtKind::Loop(label, body) => while self.goes_on(*label, body)? {},
            StmtKind::For(each) => {
                let Ty::Int(int) = each.start.ty else { unreachable!() };
                for counter in
                    int.value(self.bits(&each.start))..int.value(self.bits(&each.end)) + i128::from(each.inclusive)
                {
                    self.store(self.var(each.counter), Value::Bits(counter as u64 & int.mask()));
                    if !self.goes_on(each.label, &each.body)? {
                        break;
                    }
                }
            }
            StmtKind::Break(label) => return Err(Jump::Break(*label)),
            StmtKind::Continue(label) => return Err(Jump::Continue(*label)),
            StmtKind::Return(value) => {
                return Err(Jump::Return(value.as_ref().map_or(Value::Undefined, |value| self.value(value))));
            }
            StmtKind::Effect { .. } | StmtKind::Reserve(_) | StmtKind::Print(_) => {
                unreachable!("no test kernel has one")
            }
        }
        Ok(())
    }

    /// Runs a body once, and says whether it did not break.
    fn goes_on(&mut self, label: Label, body: &[Stmt]) -> Result<bool, Jump> {
        match self.block(body) {
            Err(Jump::Break(target)) if target == label => Ok(false),
            Err(Jump::Continue(target)) if target == label => Ok(true),
            ended => ended.map(|()| true),
        }
    }

    fn fault(&mut self, span: Span, fault: &Fault) -> Jump {
        let values = fault.message.pieces.iter().filter_map(|piece| match piece {
            Piece::Value(value, _) => Some(self.bits(value)),
            Piece::Text(_) => None,
        });
        self.outcome.fault = Some((span, values.collect()));
        Jump::Fault
    }

    fn bits(&mut self, expr: &Expr) -> u64 {
        let Value::Bits(bits) = self.value(expr) else { panic!("an undefined value is looked at") };
        bits
    }

    fn value(&mut self, expr: &Expr) -> Value {
        match &expr.kind {
            ExprKind::Const(bits, _) => Value::Bits(*bits),
            ExprKind::Undefined => undefined(&expr.ty),
            ExprKind::Var(_) | ExprKind::Table(_) | ExprKind::Deref(_) | ExprKind::Field(..) | ExprKind::Index(..) => {
                let place = self.place(expr);
                self.load(place, &expr.ty)
            }
            ExprKind::AddressOf(place) => Value::Pointer(self.place(place)),
            ExprKind::Offset(pointer, by) => {
                let (mut place, by) = (self.pointer(pointer), self.bits(by));
                let at = match &mut place {
                    Place::Element(_, at) => at,
                    Place::Private(_, path) => path.last_mut().expect("a slice is part of an array"),
                };
                *at = at.saturating_add(by);
                Value::Pointer(place)
            }
            ExprKind::Aggregate(parts) => Value::Parts(parts.iter().map(|part| self.value(part)).collect()),
            ExprKind::Repeat(value) if let Ty::Array(_, len) = expr.ty => {
                Value::Parts(vec![self.value(value); len as usize])
            }
            ExprKind::And(a, b) => Value::Bits((self.bits(a) == 1 && self.bits(b) == 1).into()),
            ExprKind::Or(a, b) => Value::Bits((self.bits(a) == 1 || self.bits(b) == 1).into()),
            ExprKind::Select(condition, a, b) => {
                let arm = if self.bits(condition) == 1 { a } else { b };
                self.value(arm)
            }
            ExprKind::Query(query, axis) => Value::Bits(self.query(*query, *axis)),
            _ => {
                let mut folded = expr.clone();
                folded.operands_mut(&mut |operand| operand.kind = ExprKind::Const(self.bits(operand), None));
                Value::Bits(eval::fold(&folded).expect("no division faults, and no exact operation overflows"))
            }
        }
    }

    fn query(&self, query: Query, axis: usize) -> u64 {
        let (launch, item) = (self.launch, self.item);
        match query {
            Query::GlobalId => launch.offset[axis] + item[axis],
            Query::LocalId => item[axis] % launch.local[axis],
            Query::GroupId => item[axis] / launch.local[axis],
            Query::LocalSize => launch.local[axis],
            Query::NumGroups => launch.num_groups(axis),
            Query::WorkSize => launch.size[axis],
            Query::GlobalSize => launch.global_size(axis),
            Query::InRange => (0..3).all(|axis| item[axis] < launch.size[axis]).into(),
            Query::HasMatrixUnits | Query::HasWarpgroups => 0,
            Query::Opaque => 1,
            Query::SerialItems => item[0] % 2,
            Query::Proved => !self.unproved >> axis & 1,
            _ => unreachable!("no test kernel has sub-groups"),
        }
    }

    fn var(&self, var: VarId) -> Place {
        Place::Private(self.frame + var.into_raw().into_u32() as usize, Vec::new())
    }

    fn pointer(&mut self, expr: &Expr) -> Place {
        let Value::Pointer(place) = self.value(expr) else { panic!("an undefined pointer is used") };
        place
    }

    fn place(&mut self, expr: &Expr) -> Place {
        let (whole, part) = match &expr.kind {
            ExprKind::Var(var) => return self.var(*var),
            ExprKind::Deref(pointer) => return self.pointer(pointer),
            ExprKind::Field(of, field) => (self.place(of), *field as u64),
            ExprKind::Index(of, at) => (self.place(of), self.bits(at)),
            kind => {
                let table =
                    if let ExprKind::Table(id) = kind { Some(&self.program.module.tables[*id].value) } else { None };
                let value = self.value(if let Some(TableValue::Known(value)) = table { value } else { expr });
                self.cells.push(value);
                return Place::Private(self.cells.len() - 1, Vec::new());
            }
        };
        let Place::Private(cell, mut path) = whole else { unreachable!("test buffers hold numbers") };
        path.push(part);
        Place::Private(cell, path)
    }

    fn load(&mut self, place: Place, ty: &Ty) -> Value {
        match place {
            Place::Private(cell, path) => self.part(cell, &path).clone(),
            Place::Element(parameter, at) => {
                self.touch(parameter, at);
                let Ty::Int(int) = ty else { unreachable!("test buffers hold integers") };
                Value::Bits(self.outcome.stores.get(&(parameter, at)).copied().unwrap_or(initial(at) & int.mask()))
            }
        }
    }

    fn store(&mut self, place: Place, value: Value) {
        match (place, value) {
            (Place::Private(cell, path), value) => *self.part(cell, &path) = value,
            (Place::Element(parameter, at), value) => {
                self.touch(parameter, at);
                let Value::Bits(bits) = value else { panic!("an undefined value is stored") };
                self.outcome.stores.insert((parameter, at), bits);
            }
        }
    }

    fn touch(&mut self, parameter: usize, at: u64) {
        assert!(Some(at) < self.launch.length(parameter), "element {at} of parameter {parameter} is out of bounds");
        self.needed[parameter] = self.needed[parameter].max(at + 1);
    }

    fn part(&mut self, cell: usize, path: &[u64]) -> &mut Value {
        path.iter().fold(&mut self.cells[cell], |whole, &part| match whole {
            Value::Parts(parts) => &mut parts[part as usize],
            _ => unreachable!("only an array or a struct has parts"),
        })
    }
}

/// What a buffer holds before the launch: mostly small numbers, which pass as indices.
fn initial(at: u64) -> u64 {
    let mixed = (at ^ 5).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    if at % 11 == 7 { mixed } else { mixed >> 60 }
}

fn undefined(ty: &Ty) -> Value {
    match ty {
        Ty::Array(element, len) => Value::Parts(vec![undefined(element); *len as usize]),
        Ty::Struct(of) => Value::Parts(of.fields.iter().map(|field| undefined(&field.ty)).collect()),
        _ => Value::Undefined,
    }
}

fn decode(ty: &Ty, bytes: &[u8]) -> Value {
    if let Ty::Struct(of) = ty {
        let offsets = &of.layout.as_ref().expect("an argument has a layout").offsets;
        return Value::Parts(
            of.fields.iter().zip(offsets).map(|(field, &at)| decode(&field.ty, &bytes[at as usize..])).collect(),
        );
    }
    let (size, _) = ty.host_layout().expect("an argument has a layout");
    Value::Bits(bytes[..size as usize].iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte)))
}
