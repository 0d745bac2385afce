//! How values lie in the device's memory.

use crate::ir::{Expr, ExprKind, Layout, Struct, Ty};

/// The widest that a device's pointer can be.
const POINTER_BYTES: u64 = 8;

pub fn size_of(ty: &Ty) -> u64 {
    size_and_align(ty).0
}

pub fn size_and_align(ty: &Ty) -> (u64, u64) {
    match ty {
        Ty::Array(element, len) => {
            let (size, align) = size_and_align(element);
            (size.saturating_mul(*len), align)
        }
        Ty::Struct(of) if of.layout.is_none() => {
            let Layout { size, align, .. } = of_struct(of);
            (size, align)
        }
        _ => ty.host_layout().unwrap_or((POINTER_BYTES, POINTER_BYTES)),
    }
}

/// The host's layout if it is known, and otherwise C's own.
pub fn of_struct(of: &Struct) -> Layout {
    if let Some(layout) = &of.layout {
        return layout.clone();
    }
    let mut layout = Layout { size: 0, align: 1, offsets: Vec::new() };
    for field in &of.fields {
        let (size, align) = if field.ty.is_empty() { (0, 1) } else { size_and_align(&field.ty) };
        let offset = round_up(layout.size, align);
        layout.offsets.push(offset);
        layout.size = offset.saturating_add(size);
        layout.align = layout.align.max(align);
    }
    layout.size = round_up(layout.size, layout.align);
    layout
}

pub fn round_up(size: u64, align: u64) -> u64 {
    size.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}

/// The value of a table, little-endian, with zeros for padding.
pub fn bytes_of(value: &Expr) -> Vec<u8> {
    let mut bytes = vec![0; size_of(&value.ty) as usize];
    encode(value, &mut bytes);
    bytes
}

fn encode(value: &Expr, bytes: &mut [u8]) {
    if value.ty.is_empty() {
        return;
    }
    match (&value.kind, &value.ty) {
        (ExprKind::Const(bits, _), _) => bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]),
        (ExprKind::Aggregate(parts), Ty::Struct(of)) => {
            for (part, offset) in parts.iter().zip(of_struct(of).offsets).filter(|(part, _)| !part.ty.is_empty()) {
                encode(part, &mut bytes[offset as usize..][..size_of(&part.ty) as usize]);
            }
        }
        (ExprKind::Aggregate(parts), _) => {
            let chunks = bytes.chunks_mut(bytes.len() / parts.len());
            parts.iter().zip(chunks).for_each(|(part, chunk)| encode(part, chunk));
        }
        (ExprKind::Repeat(part), _) => {
            let element = bytes_of(part);
            bytes.chunks_mut(element.len()).for_each(|chunk| chunk.copy_from_slice(&element));
        }
        _ => {}
    }
}

/// Whether the type, or a field or element of it at any depth, passes the test.
pub fn holds(ty: &Ty, test: fn(&Ty) -> bool) -> bool {
    test(ty)
        || match ty {
            Ty::Array(element, _) => holds(element, test),
            Ty::Struct(of) => of.fields.iter().any(|field| holds(&field.ty, test)),
            _ => false,
        }
}

pub fn is_array(ty: &Ty) -> bool {
    matches!(ty, Ty::Array(..))
}

pub fn is_pointer(ty: &Ty) -> bool {
    matches!(ty, Ty::Pointer(_))
}

/// Whether a value can be written as an initialiser.
pub fn fits_in_braces(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Aggregate(parts) => parts.iter().all(fits_in_braces),
        ExprKind::Repeat(part) => is_zero(part),
        ExprKind::Undefined => true,
        _ => !is_array(&value.ty),
    }
}

pub fn is_zero(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Const(bits, _) => *bits == 0,
        ExprKind::Aggregate(parts) => parts.iter().all(is_zero),
        ExprKind::Repeat(part) => is_zero(part),
        kind => matches!(kind, ExprKind::Undefined),
    }
}
