//! Constants are folded, and identities dropped: `x + 0`, `true and p`, `not not p`.

use std::cmp::Ordering;

use passmill_framework::List;

use super::Smart;
use crate::BinOp::{self, *};
use crate::any::{self, *};
use crate::{BitOp, Primitive, is_floating, type_of};

impl Smart {
    pub fn not(operand: Expr) -> Option<Expr> {
        match operand.view() {
            Bool(value) => Some(bool(!value)),
            Not(inner) => Some(inner),
            // Low IR compares Floats as targets do, where NaN is neither less nor greater.
            Binary(op, a, b) if op.is_comparison() && !is_floating(type_of(b)) => {
                Some(any::binary(op.negated()?, a, b))
            }
            _ => None,
        }
    }

    pub fn negate(operand: Expr) -> Option<Expr> {
        match operand.view() {
            Negate(inner) => Some(inner),
            Float(value) => Some(float(-value)),
            Double(value) => Some(double(-value)),
            _ => Some(wrapped(operand, integer(operand)?.wrapping_neg())),
        }
    }

    pub fn widen(operand: Expr) -> Option<Expr> {
        integer(operand).map(long)
    }

    pub fn builtin(primitive: Primitive, operands: List<Expr>) -> Option<Expr> {
        match (primitive, operands.get(0)?.view()) {
            (Primitive::DoubleOfLong, Long(value)) => Some(double(value as f64)),
            (Primitive::DoubleOfFloat, Float(value)) => Some(double(value.into())),
            (Primitive::FloatOfLong, Long(value)) => Some(float(value as f32)),
            (Primitive::IntOfLong, Long(value)) => Some(int(value as i32)),
            (Primitive::IntOfLong, Widen(value)) => Some(value),
            _ => None,
        }
    }

    pub fn binary(op: BinOp, left: Expr, right: Expr) -> Option<Expr> {
        match (op, left.view(), right.view()) {
            (And, Bool(true), _) | (Or, Bool(false), _) | (Eq, Bool(true), _) | (Ne, Bool(false), _) => {
                Some(right)
            }
            (And, _, Bool(true)) | (Or, _, Bool(false)) | (Eq, _, Bool(true)) | (Ne, _, Bool(false)) => {
                Some(left)
            }
            (And | Or, Bool(_), _) => Some(left),
            (And | Or, _, Bool(_)) => Some(right),
            (Eq | Ne, Bool(_), _) => Some(any::not(right)),
            (Eq | Ne, _, Bool(_)) => Some(any::not(left)),
            (And | Or, ..) => (left == right).then_some(left),
            (Eq | Ne, EnumCase(a, _), EnumCase(b, _)) => Some(bool((a == b) == (op == Eq))),
            (Eq | Ne, Str(a), Str(b)) => Some(bool((a == b) == (op == Eq))),
            (_, Cond(test, yes, no), Int(_))
                if op.is_comparison() && integer(yes).and(integer(no)).is_some() =>
            {
                Some(any::cond(test, any::binary(op, yes, right), any::binary(op, no, right)))
            }
            (Lt | Ge, _, Str(empty)) | (Gt | Le, Str(empty), _) if empty.as_str().is_empty() => {
                Some(bool(matches!(op, Ge | Le)))
            }
            (Gt | Le, _, Str(empty)) | (Lt | Ge, Str(empty), _) if empty.as_str().is_empty() => {
                Some(any::binary(if matches!(op, Ge | Le) { Eq } else { Ne }, left, right))
            }
            // C compilers warn of a test that the range of an Int decides.
            (_, Widen(_), Long(limit)) if op.is_comparison() && is_decided(op, limit) => {
                compared(op, 0.cmp(&limit))
            }
            (_, Long(limit), Widen(_)) if op.is_comparison() && is_decided(op.mirrored(), limit) => {
                compared(op, limit.cmp(&0))
            }
            (Add, _, Negate(amount)) => Some(any::binary(Sub, left, amount)),
            (Sub, _, Negate(amount)) if !is_floating(type_of(left)) => Some(any::binary(Add, left, amount)),
            (Add, _, Int(amount @ -0x7fff_ffff..0)) if integer(left).is_none() => {
                Some(any::binary(Sub, left, int(-amount)))
            }
            _ if op.is_comparison() && left == right && !is_floating(type_of(left)) => {
                compared(op, Ordering::Equal)
            }
            _ => arithmetic(op, left, right),
        }
    }

    pub fn unwrapped(op: BinOp, left: Expr, right: Expr) -> Option<Expr> {
        match (op, integer(left), integer(right)) {
            (Add, None, Some(amount @ -0x7fff_ffff..0)) => {
                Some(any::unwrapped(Sub, left, wrapped(right, -amount)))
            }
            _ => arithmetic(op, left, right),
        }
    }

    pub fn bits(op: BitOp, left: Expr, right: Expr) -> Option<Expr> {
        let width = if let Int(_) = left.view() { 32 } else { 64 };
        let folded = match (op, integer(left), integer(right)?) {
            (BitOp::Or | BitOp::Xor | BitOp::ShiftLeft | BitOp::ShiftRight, _, 0) => return Some(left),
            (BitOp::And, Some(a), b) => a & b,
            (BitOp::Or, Some(a), b) => a | b,
            (BitOp::Xor, Some(a), b) => a ^ b,
            (BitOp::ShiftLeft, Some(a), count) if (0..width).contains(&count) => a << count,
            (BitOp::ShiftRight, Some(a @ 0..), count) if (0..width).contains(&count) => a >> count,
            _ => return None,
        };
        Some(wrapped(left, folded))
    }

    pub fn cond(test: Expr, yes: Expr, no: Expr) -> Option<Expr> {
        match (test.view(), yes.view(), no.view()) {
            (Bool(chosen), ..) => Some(if chosen { yes } else { no }),
            (Not(opposite), ..) => Some(any::cond(opposite, no, yes)),
            (_, Bool(true), _) => Some(any::binary(Or, test, no)),
            (_, _, Bool(false)) => Some(any::binary(And, test, yes)),
            (_, Bool(false), _) => Some(any::binary(And, any::not(test), no)),
            (_, _, Bool(true)) => Some(any::binary(Or, any::not(test), yes)),
            _ => (yes == no).then_some(yes),
        }
    }
}

fn integer(expr: Expr) -> Option<i64> {
    match expr.view() {
        Int(value) => Some(value.into()),
        Long(value) => Some(value),
        _ => None,
    }
}

/// `value`, wrapped to the width of the literal `like`.
fn wrapped(like: Expr, value: i64) -> Expr {
    if let Int(_) = like.view() { int(value as i32) } else { long(value) }
}

fn arithmetic(op: BinOp, left: Expr, right: Expr) -> Option<Expr> {
    match (op, integer(left), integer(right)) {
        (Add, Some(a), Some(b)) => Some(wrapped(left, a.wrapping_add(b))),
        (Sub, Some(a), Some(b)) => Some(wrapped(left, a.wrapping_sub(b))),
        (Mul, Some(a), Some(b)) => Some(wrapped(left, a.wrapping_mul(b))),
        (Div, Some(a), Some(b @ 1..)) => Some(wrapped(left, a / b)),
        (Rem, Some(a), Some(b @ 1..)) => Some(wrapped(left, a % b)),
        (Rem, _, Some(1)) => Some(wrapped(right, 0)),
        (Add | Sub, _, Some(0)) | (Mul | Div, _, Some(1)) | (Mul | Div | Rem, Some(0), _) => Some(left),
        (Add, Some(0), _) | (Mul, Some(1), _) | (Mul, _, Some(0)) => Some(right),
        (_, Some(a), Some(b)) => compared(op, a.cmp(&b)),
        _ => None,
    }
}

fn compared(op: BinOp, order: Ordering) -> Option<Expr> {
    op.holds(order).map(bool)
}

/// Whether all Ints compare alike with the limit.
fn is_decided(op: BinOp, limit: i64) -> bool {
    let holds = |value: i32| op.holds(i64::from(value).cmp(&limit));
    i32::try_from(limit).is_err() || !matches!(op, Eq | Ne) && holds(i32::MIN) == holds(i32::MAX)
}
