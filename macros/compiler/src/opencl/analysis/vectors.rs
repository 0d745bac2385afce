//! Which assignments of arrays move whole vectors to or from a buffer, and which of those need no test of their alignment.

use std::collections::HashMap;

use crate::ir::places::space_of;
use crate::ir::{
    self, Expr, ExprKind, Extent, FunctionId, KernelParam, NodeId, ParamKind, Program, Space, StmtKind, Ty, Usage,
    VarId,
};

const VECTOR_BYTES: u64 = oxcl_interface::VECTOR_BYTES as u64;
/// The most vectors in one move. A longer array is copied by a loop.
const MAX_VECTORS: u64 = 16;

/// An assignment that moves whole vectors.
#[derive(Clone, Copy)]
pub struct VectorMove {
    /// The size of each vector.
    pub bytes: u64,
    /// Whether the assigned place is in a buffer. If it is not, the value is.
    pub is_store: bool,
    /// Whether the side in the buffer is known to be aligned. If it is not, the C tests its address.
    pub is_aligned: bool,
    /// Whether the value is known to be aligned, so that it is read as vectors and not by `vload`.
    pub is_value_aligned: bool,
}

/// The moves of one function, by the ids of their places.
pub type VectorMoves = HashMap<NodeId, VectorMove>;

/// Finds the moves of function `id`. `body` is the function that has the kernel's parameters: the entry, or the helper
/// that runs one item of a coarse text.
pub fn find(program: &Program, id: FunctionId, body: FunctionId, usage: &Usage) -> VectorMoves {
    let buffers = if id == body { buffers(program, body, usage) } else { Vec::new() };
    let mut moves = VectorMoves::new();
    ir::walk(&program.module.functions[id].body, &mut |stmt| {
        let StmtKind::Assign(place, value) = &stmt.kind else { return };
        let is_in_buffer = |side: &Expr| side.is_place() && space_of(side) == Space::Global;
        if let Some(bytes) = vector_bytes(value).filter(|_| is_in_buffer(place) || is_in_buffer(value)) {
            let (is_store, is_value_aligned) = (is_in_buffer(place), is_element(value, &buffers));
            let is_aligned = if is_store { is_element(place, &buffers) } else { is_value_aligned };
            // Half a vector is not worth a test of its address.
            if is_aligned || bytes == VECTOR_BYTES {
                moves.insert(place.id, VectorMove { bytes, is_store, is_aligned, is_value_aligned });
            }
        }
    });
    moves
}

/// The size of a value's vectors, if it is an array of numbers that fills a few or half of one, and is either in memory or listed.
fn vector_bytes(value: &Expr) -> Option<u64> {
    let is_numbers =
        matches!(&value.ty, Ty::Array(element, 2..) if matches!(**element, Ty::Int(_) | Ty::F32 | Ty::F64));
    let size = (is_numbers && (value.is_place() || matches!(value.kind, ExprKind::Aggregate(_))))
        .then(|| value.ty.device_size())?;
    let bytes = size.min(VECTOR_BYTES);
    (bytes >= VECTOR_BYTES / 2 && bytes.is_power_of_two() && size.is_multiple_of(bytes) && size <= bytes * MAX_VECTORS)
        .then_some(bytes)
}

/// The parameters of `body` that always point at an element of one of the kernel's buffers.
fn buffers(program: &Program, body: FunctionId, usage: &Usage) -> Vec<VarId> {
    let (mut found, mut at) = (Vec::new(), 0);
    let is_passed = |param: &KernelParam| body == program.kernel.entry || !param.ty.is_empty();
    for (param, vars) in program.entry_params().filter(|(param, _)| is_passed(param)) {
        let pointer = program.module.functions[body].params[at];
        if matches!(param.kind, ParamKind::Memory { space: Space::Global, extent: Extent::Slice | Extent::Each, .. })
            && usage.is_fixed(pointer)
        {
            found.push(pointer);
        }
        at += vars.len();
    }
    found
}

/// Whether an array of whole vectors is an element of one of the `buffers`, or a row of one. It is then as aligned as the first.
fn is_element(array: &Expr, buffers: &[VarId]) -> bool {
    let mut pointer = match &array.kind {
        ExprKind::Index(rows, _) => return is_element(rows, buffers),
        ExprKind::Deref(pointer) => &**pointer,
        _ => return false,
    };
    while let ExprKind::Offset(from, _) = &pointer.kind {
        pointer = from;
    }
    pointer.as_var().is_some_and(|var| buffers.contains(&var)) && space_of(array) == Space::Global
}
