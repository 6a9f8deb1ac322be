//! Takes functions of Strings and numbers that give an answer for every operand, and leaves those that every target has.
//!
//! ```text
//! Long(x)    =>   truncateToLong(x), which saturates
//! s[a:b]     =>   sliceString(s, a, b), which clamps
//! ```

use passmill_framework::pass;
use passmill_ir::BinOp::*;
use passmill_ir::build::*;
use passmill_ir::lowering::scalar_ops::{self, *};
use passmill_ir::{BitOp, Primitive};

use crate::lower::helpers::{Helpers, helped};
use crate::lower::type_names::aliases;

pass! {
    /// Clamps slices and conversions, and spells out the primitives that no target has.
    pub fn expand_primitives: scalar_ops, with ref aliases = aliases, sharing, giving [Item] {
        Builtin(primitive, operands) => helped(aliases, |helpers| {
            expanded(primitive, &operands.to_vec(), helpers).unwrap_or_else(|| builtin(primitive, operands))
        }),
    }
}

fn expanded(primitive: Primitive, operands: &[Expr], helpers: &Helpers<Item>) -> Option<Expr> {
    Some(match (primitive, operands) {
        (Primitive::Substring, &[text, from, to]) if !are_in_order(from, to) => {
            slice(text, from, to, helpers)
        }
        (Primitive::AfterPrefix, &[prefix]) => after_prefix(prefix, helpers),
        (Primitive::FloatOfLong, &[number]) => nearest_float(number, helpers),
        (Primitive::IntOfLong, &[number]) => convert(number, int_type()),
        (Primitive::IntOfDouble, &[number]) => truncated(number, int_type(), helpers),
        (Primitive::LongOfDouble, &[number]) => truncated(number, long_type(), helpers),
        _ => return None,
    })
}

fn are_in_order(from: Expr, to: Expr) -> bool {
    matches!((from.view(), to.view()), (Int(from @ 0..), Int(to)) if from <= to)
}

fn slice(text: Expr, from: Expr, to: Expr, helpers: &Helpers<Item>) -> Expr {
    let arguments = [("text", text), ("from", from), ("to", to)];
    helpers.call(("slice", &[string_type()]), arguments, string_type(), |[text, from, to]| {
        binding("start", cond(from.op(Lt, int(0)), int(0), from), |start| {
            let end = cond(to.op(Lt, start), start, to);
            return_(Some(builtin(Primitive::Substring, [text, start, end])))
        })
    })
}

fn after_prefix(prefix: Expr, helpers: &Helpers<Item>) -> Expr {
    const LAST: i32 = char::MAX as i32;
    const SURROGATES: std::ops::Range<i32> = 0xd800..0xe000;
    helpers.call(("after", &[string_type()]), [("prefix", prefix)], string_type(), |[prefix]| {
        binding("points", builtin(Primitive::CodePoints, [prefix]), |points| {
            declaring("last", length(points).plus(-1), |last| {
                let is_last = last.op(Ge, int(0)).op(And, element(points, last).op(Eq, int(LAST)));
                let raised = binding("next", element(points, last).plus(1), |next| {
                    let next = cond(next.op(Eq, int(SURROGATES.start)), int(SURROGATES.end), next);
                    let kept = builtin(Primitive::Substring, [prefix, int(0), last]);
                    return_(Some(builtin(Primitive::Concat, [kept, builtin(Primitive::Character, [next])])))
                });
                let none = provided(last.op(Lt, int(0)), return_(Some(zero(string_type()))));
                block([while_(is_last, increase(last, -1)), none, raised])
            })
        })
    })
}

/// The bits that a Double lacks leave a mark in its last, so that rounding twice does no harm.
fn nearest_float(number: Expr, helpers: &Helpers<Item>) -> Expr {
    const EXACT: i64 = 1 << f64::MANTISSA_DIGITS;
    const DROPPED: i64 = 0x7ff;
    let by_double = |number| builtin(Primitive::FloatOfDouble, [builtin(Primitive::DoubleOfLong, [number])]);
    if let Widen(_) = number.view() {
        return by_double(number);
    }
    helpers.call(("nearestFloatTo", &[long_type()]), [("number", number)], float_type(), |[number]| {
        let fits = number.op(Gt, long(-EXACT)).op(And, number.op(Lt, long(EXACT)));
        let is_exact = fits.op(Or, bits(BitOp::And, number, long(DROPPED)).op(Eq, long(0)));
        let marked = bits(BitOp::Or, bits(BitOp::And, number, long(!DROPPED)), long(DROPPED + 1));
        return_(Some(by_double(cond(is_exact, number, marked))))
    })
}

/// No test here holds of NaN, in the spec's order or in a target's.
fn truncated(number: Expr, ty: Type, helpers: &Helpers<Item>) -> Expr {
    helpers.call(("truncateTo", &[ty]), [("number", number)], ty, |[number]| {
        let whole = builtin(Primitive::LongOfDouble, [number]);
        let (limit, least, whole, greatest) = match ty.view() {
            IntType => (-f64::from(i32::MIN), int(i32::MIN), convert(whole, ty), int(i32::MAX)),
            _ => (-(i64::MIN as f64), long(i64::MIN), whole, long(i64::MAX)),
        };
        block([
            provided(number.op(Le, double(-limit)), return_(Some(least))),
            provided(number.op(Lt, double(limit)), return_(Some(whole))),
            return_(Some(cond(number.op(Le, double(f64::INFINITY)), greatest, zero(ty)))),
        ])
    })
}
