//! Takes operators that give an answer for every scalar, and leaves those that every target has.
//!
//! ```text
//! a / b    =>   divideInt(a, b), which is 0 if b is
//! x < y    =>   lessFloat(x, y), for which NaN is above all else
//! ```

use passmill_framework::{pass, rewrite};
use passmill_ir::BinOp::{self, *};
use passmill_ir::build::*;
use passmill_ir::lowering::scalar_ops::{self, *};
use passmill_ir::{BitOp, type_of};

use crate::lower::helpers::{Helpers, with_helpers};
use crate::lower::scalar_codes::{canonical_bits, position};
use crate::lower::type_names::aliases;

pass! {
    /// Guards division, orders Floats, Doubles, Bools and enums, and hashes numbers.
    pub fn make_operators_total: scalar_ops, with ref aliases = aliases, sharing {
        before Function { body, .. } => with_helpers(this, aliases, |helpers| total(body, helpers)),
    }
}

fn total(body: Stmt, helpers: &Helpers<Item>) -> Stmt {
    rewrite!(body, scalar_ops {
        Binary(op @ (Div | Rem), a, b) if !is_safe_divisor(b) => divide(op, a, b, helpers),
        Binary(op, a, b) if op.is_comparison() => match type_of(b).view() {
            FloatType | DoubleType => Some(compare_floats(op, a, b, helpers)),
            BoolType | EnumType(_) if !matches!(op, Eq | Ne) => Some(binary(op, position(a), position(b))),
            _ => None,
        },
        HashOf(value) => match type_of(value).view() {
            LongType => Some(value),
            IntType => Some(widen(value)),
            BoolType | EnumType(_) => Some(widen(position(value))),
            FloatType => Some(widen(canonical_bits(value, helpers))),
            DoubleType => Some(hash_double(value, helpers)),
            _ => None,
        },
    })
}

/// Round Doubles differ only in their high bits, so those are folded into the low ones.
fn hash_double(value: Expr, helpers: &Helpers<Item>) -> Expr {
    helpers.call(("foldedHash", &[double_type()]), [("value", value)], long_type(), |[value]| {
        binding("bits", canonical_bits(value, helpers), |all| {
            return_(Some(bits(BitOp::Xor, all, bits(BitOp::ShiftRight, all, int(32)))))
        })
    })
}

fn is_safe_divisor(divisor: Expr) -> bool {
    match divisor.view() {
        Int(value) => !matches!(value, 0 | -1),
        Long(value) => !matches!(value, 0 | -1),
        Float(value) => value != 0.0,
        Double(value) => value != 0.0,
        NamedConstant(_, value) => is_safe_divisor(value),
        _ => false,
    }
}

fn divide(op: BinOp, a: Expr, b: Expr, helpers: &Helpers<Item>) -> Expr {
    let ty = type_of(b);
    let verb = if op == Div { "divide" } else { "remainder" };
    helpers.call((verb, &[ty]), [("a", a), ("b", b)], ty, |[a, b]| {
        let (by_zero, by_minus_one) = if op == Div { (zero(ty), negate(a)) } else { (a, zero(ty)) };
        // The least integer over -1 overflows, which traps on most machines.
        let quotient = match ty.view() {
            IntType => cond(b.op(Eq, int(-1)), by_minus_one, a.op(op, b)),
            LongType => cond(b.op(Eq, long(-1)), by_minus_one, a.op(op, b)),
            _ => a.op(op, b),
        };
        return_(Some(cond(b.op(Eq, zero(ty)), by_zero, quotient)))
    })
}

fn compare_floats(op: BinOp, a: Expr, b: Expr, helpers: &Helpers<Item>) -> Expr {
    let is_number = |value: Expr| match value.view() {
        Float(value) => !value.is_nan(),
        Double(value) => !value.is_nan(),
        _ => false,
    };
    let is_nan = |value: Expr| value.op(Ne, value);
    let test = |verb, a, b, body: &dyn Fn(Expr, Expr) -> Expr| {
        helpers.call((verb, &[type_of(a)]), [("a", a), ("b", b)], bool_type(), |[a, b]| {
            return_(Some(body(a, b)))
        })
    };
    let equal = || test("equal", a, b, &|a, b| a.op(Eq, b).op(Or, is_nan(a).op(And, is_nan(b))));
    let less = |a, b| test("less", a, b, &|a, b| a.op(Lt, b).op(Or, is_nan(b).op(And, a.op(Eq, a))));
    match op {
        Gt if is_number(b) => not(a.op(Le, b)),
        Ge if is_number(b) => not(a.op(Lt, b)),
        _ if is_number(b) => a.op(op, b),
        _ if is_number(a) => compare_floats(op.mirrored(), b, a, helpers),
        Eq => equal(),
        Ne => not(equal()),
        Lt => less(a, b),
        Gt => less(b, a),
        Le => not(less(b, a)),
        _ => not(less(a, b)),
    }
}
