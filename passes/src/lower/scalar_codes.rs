//! An integer for a scalar, which is equal just for equal values.

use passmill_ir::BinOp::*;
use passmill_ir::any::generic::*;
use passmill_ir::any::{self, ExprView::EnumCase, TypeView::*};
use passmill_ir::build::*;
use passmill_ir::{BitOp, type_of};

use super::helpers::{Definition, Helpers};

/// That of a Bool or an enum's case.
pub fn position<E: Operand>(value: E) -> E {
    let widened = any::of(value);
    match (widened.view(), type_of(widened).view()) {
        (EnumCase(case, _), EnumType(cases)) => {
            int(cases.iter().take_while(|&other| other != case).count() as i32)
        }
        (_, BoolType) => cond(value, int(1), int(0)),
        _ => convert(value, int_type()),
    }
}

/// A Float's or a Double's bits. Both zeros have the same, and every NaN has those of one NaN.
pub fn canonical_bits<I: Definition, E: Operand<Lang = I::Lang>>(value: E, helpers: &Helpers<I>) -> E {
    let (ty, unsigned, infinity): (_, E, E) = match any::of(type_of(value)).view() {
        FloatType => (int_type(), int(i32::MAX), int(f32::INFINITY.to_bits().cast_signed())),
        _ => (long_type(), long(i64::MAX), long(f64::INFINITY.to_bits().cast_signed())),
    };
    helpers.call(("hash", &[type_of(value)]), [("value", value)], ty, |[value]| {
        binding("bits", convert(value, ty), |all| {
            binding("magnitude", bits(BitOp::And, all, unsigned), |magnitude| {
                let of_number = cond(magnitude.op(Eq, zero(ty)), zero(ty), all);
                return_(Some(cond(magnitude.op(Gt, infinity), unsigned, of_number)))
            })
        })
    })
}
