//! The interpreter's memory. A value is a row of cells, one for each scalar or pointer in it, so that a pointer to an
//! array is also one to its first element.

use std::cell::RefCell;
use std::rc::Rc;

use crate::ir::{TableId, Ty};

#[derive(Clone)]
pub enum Cell {
    Undefined,
    Bits(u64),
    Pointer(Address),
}

#[derive(Clone)]
pub struct Address {
    pub object: Rc<Object>,
    pub offset: usize,
}

/// A variable or a table. It lives for as long as anything points to it.
pub struct Object {
    pub ty: Ty,
    pub cells: RefCell<Vec<Cell>>,
    /// The table that holds the same, once there is one.
    pub table: std::cell::Cell<Option<TableId>>,
}

impl Object {
    pub fn new(ty: &Ty, cells: Vec<Cell>, table: Option<TableId>) -> Rc<Self> {
        Rc::new(Self { ty: ty.clone(), cells: cells.into(), table: table.into() })
    }
}

/// How many cells a value takes.
pub fn size(ty: &Ty) -> usize {
    match ty {
        Ty::Array(element, len) => size(element).saturating_mul(*len as usize),
        Ty::Struct(of) => field_offset(ty, of.fields.len()),
        _ => 1,
    }
}

pub fn field_offset(ty: &Ty, field: usize) -> usize {
    (0..field).fold(0, |offset: usize, before| offset.saturating_add(size(ty.part(before))))
}
