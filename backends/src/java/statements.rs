//! Writes, and loops over lists of primitives.

use passmill_framework::emit::Pattern;
use passmill_ir::low::*;
use passmill_ir::{BinOp, direct_parts, given_parts, type_of};

use super::types;
use crate::emitter::Emitter;

/// A handle holds the fields of its `val` itself, so a new `val` that differs in one is a write of that one.
pub fn assign_to(e: &mut Emitter, place: Expr, value: Expr) {
    let (spelling, operands) = match place.view() {
        Element(xs, at) if let CollectionType(..) = type_of(xs).view() => {
            ("$0.set($1, $2);", vec![xs, at, value])
        }
        Deref(handle, ty) if types::has_fields(ty) => match changed_parts(place, value)[..] {
            [(part, value)] => write(part, value),
            _ => ("$0.assign($1);", vec![handle, value]),
        },
        _ => write(place, value),
    };
    let line = Pattern::statement(spelling).fill(|hole| e.expr(operands[hole as usize - '0' as usize]));
    e.line(line);
}

fn write(place: Expr, value: Expr) -> (&'static str, Vec<Expr>) {
    match value.view() {
        Binary(BinOp::Add, old, more) | Unwrapped(BinOp::Add, old, more) if old == place => {
            ("$0 += $1;", vec![place, more])
        }
        Binary(BinOp::Sub, old, less) | Unwrapped(BinOp::Sub, old, less) if old == place => {
            ("$0 -= $1;", vec![place, less])
        }
        _ => ("$0 = $1;", vec![place, value]),
    }
}

fn changed_parts(place: Expr, value: Expr) -> Vec<(Expr, Expr)> {
    let pairs = direct_parts(place).into_iter().flatten().zip(given_parts(value).into_iter().flatten());
    pairs.filter(|(old, new)| old != new).collect()
}
