//! Takes Lists of several, `with`, and the functions of numbers. Leaves what each is short for.
//!
//! ```text
//! [a, b]   =>   [a] + [b]
//! abs(x)   =>   x < 0 ? -x : x
//! ```

use passmill_framework::{List, fresh, pass};
use passmill_ir::BinOp::*;
use passmill_ir::build::{Operand, assemble, letting};
use passmill_ir::desugaring::longhand::{self, *};
use passmill_ir::desugaring::spanless;
use passmill_ir::{Keyword, Kind, NumberFunction, Primitive, direct_parts, optional, type_of};

use crate::desugar::build::copies::reusing;
use crate::desugar::build::rows::for_each_element;

pass! {
    /// Writes out List literals, `with`, `abs`, `avg`, and `min` and `max` of two.
    pub fn expand_shorthands: spanless -> longhand {
        ListOf(elements) => collect(Kind::List, union(&elements.to_vec())),
        Updated(record, fields) => letting(fresh("old"), record, |record| with_fields(record, fields)),
        OnNumbers(function, operands) => match (function, &operands.to_vec()[..]) {
            (NumberFunction::Abs, &[x]) => letting(fresh("x"), x, |x| cond(x.op(Lt, zero(type_of(x))), negate(x), x)),
            (_, &[a, b]) => letting(fresh("a"), a, |a| letting(fresh("b"), b, |b| {
                cond(b.op(if function == NumberFunction::Min { Lt } else { Gt }, a), b, a)
            })),
            (_, numbers) => reusing(numbers[0], average),
        },
    }
}

/// Balanced, so that a long List does not nest deeply.
fn union(elements: &[Expr]) -> Rows {
    let (first, second) = elements.split_at(elements.len() / 2);
    if first.is_empty() { one(second[0]) } else { both(union(first), union(second)) }
}

fn with_fields(record: Expr, fields: List<FieldValue>) -> Expr {
    let given = |old: Expr| {
        fields.iter().map(FieldValue::view).find(|FieldValue(name, _)| get_field(record, *name) == old)
    };
    let parts = direct_parts(record).into_iter().flatten();
    assemble(record, parts.map(|old| given(old).map_or(old, |FieldValue(_, new)| new)))
}

/// Of no numbers, that is 0 / 0, which is the default.
fn average(numbers: Expr) -> Expr {
    let widened = |number: Expr| match type_of(number).view() {
        IntType => widen(number),
        FloatType => builtin(Primitive::DoubleOfFloat, [number]),
        _ => number,
    };
    let as_double = |number: Expr| {
        if type_of(number) == long_type() { builtin(Primitive::DoubleOfLong, [number]) } else { number }
    };
    let total = as_double(sum(for_each_element(numbers, |number| one(widened(number)))));
    letting(fresh("count"), prefix(Keyword::Len, numbers), |count| {
        optional(count.op(Ne, int(0)), total.op(Div, as_double(widen(count))))
    })
}
