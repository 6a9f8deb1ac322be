//! Operators on scalars.

use passmill_ir::any::{self, Type};
use passmill_ir::{BinOp, BitOp};

use super::Outcome;
use super::Value::{self, *};
use super::fault::undefined;

#[inline]
pub(super) fn arithmetic(op: BinOp, a: &Value, b: &Value) -> Value {
    let wrapping = |a: i64, b: i64| match op {
        BinOp::Add => a.wrapping_add(b),
        BinOp::Sub => a.wrapping_sub(b),
        BinOp::Mul => a.wrapping_mul(b),
        BinOp::Div if b == 0 => 0,
        BinOp::Div => a.wrapping_div(b),
        _ if b == 0 => a,
        _ => a.wrapping_rem(b),
    };
    match (a, b) {
        (Int(a), Int(b)) => Int(wrapping((*a).into(), (*b).into()) as i32),
        (Long(a), Long(b)) => Long(wrapping(*a, *b)),
        (Float(a), Float(b)) => Value::of_float(match op {
            BinOp::Add => a + b,
            BinOp::Sub => a - b,
            BinOp::Mul => a * b,
            _ if *b == 0.0 => 0.0,
            _ => a / b,
        }),
        (Double(a), Double(b)) => Value::of_double(match op {
            BinOp::Add => a + b,
            BinOp::Sub => a - b,
            BinOp::Mul => a * b,
            _ if *b == 0.0 => 0.0,
            _ => a / b,
        }),
        _ => a.is_not(&format!("a number like {b:?}")),
    }
}

pub(super) fn negate(number: Value) -> Value {
    match number {
        Int(value) => Int(value.wrapping_neg()),
        Long(value) => Long(value.wrapping_neg()),
        Float(value) => Value::of_float(-value),
        Double(value) => Value::of_double(-value),
        _ => number.is_not("a number"),
    }
}

/// An integer's bits, and how many there are.
fn unsigned(integer: &Value) -> (u64, u64) {
    match integer {
        Int(value) => (value.cast_unsigned().into(), 32),
        Long(value) => (value.cast_unsigned(), 64),
        _ => integer.is_not("an integer"),
    }
}

pub(super) fn bits(op: BitOp, a: &Value, b: &Value) -> Outcome<Value> {
    let ((a, width), (b, _)) = (unsigned(a), unsigned(b));
    let result = match op {
        BitOp::And => a & b,
        BitOp::Or => a | b,
        BitOp::Xor => a ^ b,
        _ if b >= width => return undefined("shifts by more than the width"),
        BitOp::ShiftLeft => a << b,
        BitOp::ShiftRight => a >> b,
    };
    Ok(if width == 32 { Int(result as i32) } else { Long(result as i64) })
}

pub(super) fn trailing_zeros(integer: Value) -> Outcome<Value> {
    match unsigned(&integer) {
        (0, _) => undefined("counts the trailing zeros of 0"),
        (bits, _) => Ok(Int(bits.trailing_zeros() as i32)),
    }
}

pub(super) fn convert(value: Value, to: Type) -> Value {
    match value {
        _ if let any::NativeType(_) = to.view() => value,
        Long(bits) if matches!(to.view(), any::DoubleType) => {
            Value::of_double(f64::from_bits(bits.cast_unsigned()))
        }
        Double(value) => Long(value.to_bits().cast_signed()),
        Long(value) => Int(value as i32),
        Handle(_) => value,
        Enum(position) => Int(position as i32),
        Float(value) => Int(value.to_bits().cast_signed()),
        Int(bits) if matches!(to.view(), any::FloatType) => {
            Value::of_float(f32::from_bits(bits.cast_unsigned()))
        }
        Value::Parts(_) | Value::Collection(..) => Value::Str(format!("{value:?}").into()),
        _ => value.is_not(&format!("convertible to {to:?}")),
    }
}

/// Arithmetic on which a target with unbounded integers, whose quotients round down, agrees.
pub(super) fn unwrapped(op: BinOp, a: &Value, b: &Value) -> Outcome<Value> {
    let wide = |value: &Value| if let Long(value) = *value { i128::from(value) } else { value.int().into() };
    let exact = match op {
        BinOp::Add => Some(wide(a) + wide(b)),
        BinOp::Sub => Some(wide(a) - wide(b)),
        BinOp::Mul => Some(wide(a) * wide(b)),
        _ => (wide(b) > 0).then(|| wide(a).div_euclid(wide(b))),
    };
    let result = arithmetic(op, a, b);
    if exact == Some(wide(&result)) { Ok(result) } else { undefined("wraps where it must not") }
}

/// A String's code units.
pub(super) fn units(text: &Value) -> &[u8] {
    let Value::Str(text) = text else { unreachable!("the operand is a String") };
    text.as_bytes()
}
