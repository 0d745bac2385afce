//! How each type lies in the host device's memory, and how it is spelled in a Rust variable.

use crate::ir::{Expr, ExprKind, Struct, Ty};

/// A value of more bytes never goes on the stack. It stays in memory, and a pointer to it stands for it.
const MAX_ON_STACK: u64 = 512;

/// The size and the alignment.
fn layout(ty: &Ty) -> (u64, u64) {
    match ty {
        Ty::Array(element, len) => {
            let (size, align) = layout(element);
            (size.saturating_mul(*len), align)
        }
        Ty::Struct(of) if of.layout.is_none() => {
            let (mut size, mut align) = (0u64, 1);
            for field in &of.fields {
                let (its_size, its_align) = layout(&field.ty);
                (size, align) = (size.next_multiple_of(its_align).saturating_add(its_size), align.max(its_align));
            }
            (size.next_multiple_of(align), align)
        }
        // A pointer is an index of a memory, and an offset in it.
        _ => ty.host_layout().unwrap_or((16, 8)),
    }
}

pub fn size(ty: &Ty) -> u64 {
    layout(ty).0
}

pub fn is_big(ty: &Ty) -> bool {
    matches!(ty, Ty::Array(..) | Ty::Struct(_)) && size(ty) > MAX_ON_STACK && !ty.is_empty()
}

/// Each field's offset and type.
pub fn fields(of: &Struct) -> Vec<(u64, &Ty)> {
    let mut end = 0u64;
    let place = |(index, field): (usize, &'_ crate::ir::Field)| match &of.layout {
        Some(layout) => layout.offsets[index],
        None => {
            let (size, align) = layout(&field.ty);
            end = end.next_multiple_of(align) + size;
            end - size
        }
    };
    of.fields.iter().enumerate().map(place).zip(of.fields.iter().map(|field| &field.ty)).collect()
}

pub fn has_padding(ty: &Ty) -> bool {
    match ty {
        Ty::Array(element, _) => has_padding(element),
        Ty::Struct(of) => {
            of.fields.iter().any(|field| has_padding(&field.ty))
                || of.fields.iter().map(|field| size(&field.ty)).sum::<u64>() != size(ty)
        }
        _ => false,
    }
}

/// The size of the smallest number in a type, of which every offset in it is a multiple.
pub fn smallest_number(ty: &Ty) -> u64 {
    match ty {
        Ty::Array(element, _) => smallest_number(element),
        Ty::Struct(of) => of.fields.iter().map(|field| smallest_number(&field.ty)).min().unwrap_or(8),
        _ => size(ty),
    }
}

/// A struct is a tuple, so that no type needs declaring.
pub fn spell(ty: &Ty) -> String {
    match ty {
        Ty::Bool => "bool".into(),
        Ty::Int(int) => format!("{}{}", if int.signed { 'i' } else { 'u' }, int.bits),
        Ty::F32 => "f32".into(),
        Ty::F64 => "f64".into(),
        _ if ty.is_empty() => "()".into(),
        Ty::Array(element, len) if !is_big(ty) => format!("[{}; {len}]", spell(element)),
        Ty::Struct(of) if !is_big(ty) => tuple(of.fields.iter().map(|field| spell(&field.ty))),
        _ => "__rt::Pointer<'a>".into(),
    }
}

/// Some value of a type, for a variable that has none yet.
pub fn blank(ty: &Ty) -> String {
    match ty {
        Ty::Bool => "false".into(),
        Ty::Int(_) => format!("0{}", spell(ty)),
        Ty::F32 | Ty::F64 => format!("(0u8 as {})", spell(ty)),
        _ if ty.is_empty() => "()".into(),
        Ty::Array(element, len) if !is_big(ty) => format!("[{}; {len}]", blank(element)),
        Ty::Struct(of) if !is_big(ty) => tuple(of.fields.iter().map(|field| blank(&field.ty))),
        _ => "__rt::Pointer::NOWHERE".into(),
    }
}

pub fn tuple(parts: impl Iterator<Item = String>) -> String {
    format!("({})", parts.map(|part| part + ", ").collect::<String>())
}

/// The bytes of a table.
pub fn encode(value: &Expr) -> Vec<u8> {
    let mut bytes = vec![0; size(&value.ty) as usize];
    encode_into(value, &mut bytes);
    bytes
}

fn encode_into(value: &Expr, bytes: &mut [u8]) {
    match (&value.kind, &value.ty) {
        _ if bytes.is_empty() => {}
        (ExprKind::Const(bits, _), _) => bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]),
        (ExprKind::Aggregate(parts), Ty::Struct(of)) => {
            for (part, (offset, ty)) in parts.iter().zip(fields(of)) {
                encode_into(part, &mut bytes[offset as usize..][..size(ty) as usize]);
            }
        }
        (ExprKind::Aggregate(parts), _) => {
            let elements = bytes.chunks_mut(bytes.len() / parts.len());
            parts.iter().zip(elements).for_each(|(part, bytes)| encode_into(part, bytes));
        }
        (ExprKind::Repeat(element), _) => {
            let element = encode(element);
            bytes.copy_from_slice(&element.repeat(bytes.len() / element.len()));
        }
        _ => {}
    }
}
